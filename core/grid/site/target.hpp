// What the generator is told about a compiler and a device.
#pragma once

#include <kernport/runtime.hpp>

#include "codegen/schedule/choose.hpp"

namespace kernport::grid {

struct Target {
  codegen::Dialect dialect;
  codegen::Machine machine;
  codegen::ScheduleRequest request;
};

// `schedule` may be null.
[[nodiscard]] Result<Target> make_target(const Compiler& compiler, const char* schedule);
[[nodiscard]] Result<Target> make_target(const Device& device, const char* schedule);

}  // namespace kernport::grid
