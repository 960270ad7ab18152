// The reads of one tile, with their boundary rules.
//
// Rules cost a tile almost nothing, because they are applied to its coordinates and not to its
// reads: each row and column that may lie beyond an edge is folded back once. Along the last axis,
// a shifted vector is cut from the row's own vector and those beside it. Where an array has a row
// of zeros, constant(0) too is only an address.
//
// What the kernel stores at an offset is read at exactly the tile's own places, since other items
// may be storing to those beside them.
#pragma once

#include "codegen/lower/boundary.hpp"
#include "codegen/lower/rule_values.hpp"
#include "codegen/lower/tile.hpp"

namespace kernport::codegen {

class Reads {
 public:
  Reads(const Frame& frame, const Tile& tile);

  // The vector of a source at this distance from the tile's origin.
  Value at(int source_index, const PerAxis<int>& distance) const;

 private:
  struct Change {
    Fold fold;
    int axis;
    bool high;
  };

  struct Row {
    const Source& source;
    Reach reach;
    bool is_stored;  // at an offset
    Point place;     // on the grid, but for the last axis
    Value start;
    bool has_zero_row;
    std::vector<Change> changes;  // by the rules of the other axes, in order
  };

  Row row_at(int source_index, const PerAxis<int>& distance) const;
  Edge edge(const Source& source, int axis, bool high) const;
  Value load(const Row& row, Value x, Value column, int lanes) const;
  Value load_at(const Row& row, Value x, int lanes) const;
  Value is_outside(const Row& row, int place) const;
  Value cell(const Row& row, int place) const;
  Value ruled_cell(const Row& row, const Edge& side, Value x, Value outside) const;
  Value own_places(const Row& row, int shift) const;
  Value own_place(const Row& row, int lane, int shift) const;
  bool may_need_rule(const Row& row, int place) const;
  Value vector(const Row& row, int which) const;
  bool wraps_inside_a_vector(const Row& row) const;
  Value wrapped_vector(const Row& row, int which) const;

  const Frame& frame_;
  const Tile& tile_;
  int last_;
  Value x_;
  std::vector<Reach> sideways_reach_;  // by source
  std::vector<bool> is_stored_;
  RuleValues rule_values_;
};

}  // namespace kernport::codegen
