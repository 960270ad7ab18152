// Writes one of a kernel's stores for one vector of cells: to those cells' places, and no others.
#pragma once

#include "codegen/lower/tile.hpp"

namespace kernport::codegen {

// What the items to either side do for a store that is shifted along the row.
struct Neighbours {
  Value takes;  // one stores what spills over this item's vector
  Value gives;  // the other's spill fills it, and comes in the same lanes of `given`
  Value given;
};

class StoreWriter {
 public:
  // `cell` is the first of the vector.
  StoreWriter(const Frame& frame, const Store& store, const Tile& tile, const Point& cell);

  void store(Value vector, const Coverage& coverage) const;
  void store(Value vector, const Coverage& coverage, const Neighbours& neighbours) const;

 private:
  struct Landing {
    Value coordinate;
    Value on_grid;
  };

  Landing landing(int axis, Value coordinate) const;
  Value index_of(Value x) const;
  void store_shifted(Value vector, Value covered, const Neighbours& neighbours) const;
  void store_lane(Value vector, int lane, Value wanted) const;

  const Frame& frame_;
  const Store& store_;
  const Tile& tile_;
  Value x_;
  int shift_;
  Value row_;  // its start in the buffer
  Value row_on_grid_;
};

}  // namespace kernport::codegen
