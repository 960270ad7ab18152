// What a step costs, plain or fused. The figures only rank schedules and weigh compile time: they
// are fitted to an H100 and to an x86 server's cores, and a run checks them against the clock.
#pragma once

#include "codegen/fuse/occupancy.hpp"

namespace kernport::codegen {

struct Estimate {
  double seconds = 0;     // for one step
  double bytes = 0;       // to and from memory, for one cell and step
  double operations = 0;  // likewise, halos included
  int registers = 0;      // 32-bit ones, for a work item
  std::int64_t code_size = 0;
};

Estimate estimate_plain(const TimeLoop& loop, const Machine& machine, const Dialect& dialect);
Estimate estimate(const FusedTask& task, const Sweep& sweep);

double seconds_to_compile(const Estimate& estimate);

}  // namespace kernport::codegen
