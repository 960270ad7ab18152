// A fused schedule with small blocks, and a shape that spans several of them.
#pragma once

#include <string>

#include "support/random/dice.hpp"
#include "support/reference/shape.hpp"

namespace kernport::test {

struct SweepToTile {
  int rank;
  int depth;
  int reach;            // of one step, at most
  bool has_groups;      // as all devices but `cpu`
  int subgroup_size;    // half of the groups are laid out for its shuffles
  int most_item_cells;  // that a work item unrolls, which is what compiling costs
};

struct Tiling {
  std::string schedule;
  Shape shape;  // along each axis: blocks at both edges, one clear of them, and a remainder
};

Tiling random_tiling(Dice& dice, const SweepToTile& sweep);

}  // namespace kernport::test
