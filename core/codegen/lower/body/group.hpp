// One group of a kernel that names its own, in what the two execution models have in common.
#pragma once

#include "codegen/lower/body/steps.hpp"
#include "codegen/lower/reduction.hpp"

namespace kernport::codegen {

struct Item {
  Value number;  // an i32, as are its coordinates
  Point local;
};

class Group {
 public:
  // Declares its shared arrays: as private ones, if one thread runs all the items.
  Group(const Frame& frame, Value block);

  int items() const { return items_of(frame_.schedule().group); }
  Homes& homes() { return homes_; }

  // Zeroes those that need it, every `stride`th cell from `first`. Says whether there were any.
  bool zero_shared_arrays(Value first, int stride) const;
  // Values that know where the item is, and nothing else yet.
  Evaluation enter(const Item& item) const;
  // Gives them all that the item reads around its cell: zeros, if it lies past the grid.
  void read_cell(const Item& item, Evaluation& values) const;
  // The kernel's stores and reductions, unless the item lies past the grid.
  void finish_cell(const Item& item, Evaluation& values, Accumulators& accumulators) const;

 private:
  Cells cell_of(const Item& item) const;
  Value is_inside(const Item& item) const;

  const Frame& frame_;
  Point place_;
  Homes homes_;
  std::vector<std::pair<Expr, GroupCoordinate>> coordinates_;
};

// The place in its subgroup, as an i32, of the item that a shuffle takes its value from.
Value sender_of(const Step& shuffle, Evaluation& values);

// Each work item runs the body for its own cell.
void group_with_items(const Frame& frame, Value block, Accumulators& accumulators);

// One thread runs it for all of them, from barrier to barrier.
void group_with_loops(const Frame& frame, Value block, Accumulators& accumulators);

}  // namespace kernport::codegen
