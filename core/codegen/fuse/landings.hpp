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

// Empty for a rule that reads no other cell of the grid: none, periodic and constant.
std::vector<Landing> landings_of(Rule::Kind rule, int offset, std::int64_t extent);

}  // namespace kernport::codegen
