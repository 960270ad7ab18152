// Chooses a schedule from what a kernel touches and what the device has, never from its text.
#pragma once

#include "codegen/dialect.hpp"
#include "codegen/schedule/footprint.hpp"
#include "codegen/schedule/geometry.hpp"
#include "codegen/schedule/schedule.hpp"

namespace kernport::codegen {

// The defaults stand in where there is no device.
struct Machine {
  std::int64_t cache_bytes = std::int64_t{32} << 20;
  std::int64_t local_cache_bytes = std::int64_t{1} << 20;
  int compute_units = 8;
  int max_group_items = 1024;
  int shared_bytes = 32 << 10;  // that a group may declare
  int carved_bytes = 0;         // that it may have if the launch gives them
  bool is_gpu = true;
};

// All that decides a kernel's code.
struct Task {
  const Program& program;
  const Kernel& kernel;
  const Footprint& footprint;
  const Geometry& geometry;
  const Dialect& dialect;
};

// Follows the request as far as the arrays and the device allow, and chooses the rest.
Schedule choose_schedule(const Task& task, const Machine& machine, const ScheduleParts& request);

}  // namespace kernport::codegen
