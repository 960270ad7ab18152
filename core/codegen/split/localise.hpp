// Rewrites a program to run on one member's local grid, with the meaning that it has on the whole.
//
// Indices, extents and random numbers become those of the whole grid, and reductions and stores to
// replicated arrays keep to the member's own cells. Where the member lies is held by parameters, so
// members share their compiled code.
#pragma once

#include "codegen/split/partition.hpp"

namespace kernport::codegen {

// What a member says of a cell that a scalar statement reads, as an i32.
enum class Claim : std::uint8_t {
  not_mine,
  mine,
  too_far,  // beyond the member's edge, so far that the rule folds it into another's cells
};

// Runs before a scalar statement. It publishes each probed value, and after those each Claim. The
// statement then reads the values, which the host must have taken from their owners.
struct Prober {
  int kernel = 0;
  int first_total = 0;
};

struct LocalProgram {
  Program program;  // with more parameters, totals and kernels after those that it had
  std::map<int, Prober> probers;  // by kernel
};

// `margins` is by kernel: how far beyond the member's own cells it runs.
LocalProgram localise(const Program& program, std::span<const Needs> needs,
                      std::span<const Depth> margins, const Partition& partition,
                      const LocalGrid& local);

}  // namespace kernport::codegen
