// Stores that are shifted along the row, as whole aligned vectors: each work item hands the cells
// that spill over its vector to its neighbour, by shuffle. Only at the ends of a subgroup and of a
// row does an item store its own cells in pieces.
//
// All items of a subgroup must shuffle, those outside the box too. So a tile leaves its values in
// variables, and they are stored after it.
#pragma once

#include "codegen/lower/store_writer.hpp"

namespace kernport::codegen {

class Handover {
 public:
  // Declares the variables, for those stores that the dialect and the schedule allow it.
  explicit Handover(const Frame& frame);

  // Keeps the value of the kernel's store `which`, if that is one of them.
  bool keep(std::size_t which, Value vector) const;
  // All items of the group must get here. `in_box` are those that have computed the tile.
  void store(const Tile& tile, Value in_box) const;

 private:
  Value has_neighbour(const Tile& tile, int side) const;
  Value receive(Value vector, int shift) const;

  const Frame& frame_;
  std::map<std::size_t, SymbolId> kept_;
};

}  // namespace kernport::codegen
