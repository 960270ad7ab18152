// Boundary rules for values that are held in registers or rings, where no address can be folded.
// A read beyond the edge lands at a fixed offset for each distance that its cell has from the edge,
// so it becomes a choice among a few ordinary reads.
#pragma once

#include "codegen/ir/program.hpp"

namespace kernport::codegen {

struct Landing {
  int distance = 0;  // of the reading cell from the edge: 0 for the outermost
  int offset = 0;    // at which it reads instead
  bool flipped = false;
  int slopes = 0;  // both as in Fold
};

// A periodic read finds its cell where it is, since a sweep's halo wraps around.
constexpr bool lands_on_the_grid(Rule::Kind rule) {
  return rule != Rule::none && rule != Rule::periodic && rule != Rule::constant;
}

// Empty for the other rules.
std::vector<Landing> landings_of(Rule::Kind rule, int offset, std::int64_t extent);

}  // namespace kernport::codegen
