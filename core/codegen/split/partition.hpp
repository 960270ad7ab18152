// Cuts the main grid into one box for each member of a team.
#pragma once

#include "codegen/split/needs.hpp"

namespace kernport::codegen {

struct Partition {
  Shape whole = {1, 1, 1, 1};
  PerAxis<int> parts = {1, 1, 1, 1};  // members are numbered over them in C order
  PerAxis<bool> wraps{};              // the first and the last part are neighbours
  Depth ghosts{};                     // on each side where a part has a neighbour

  bool splits(int axis) const { return parts[axis] > 1; }
  // Parts differ by one cell at most, and the thicker come first.
  std::int64_t thinnest(int axis) const { return whole[axis] / parts[axis]; }
  std::int64_t thickest(int axis) const { return divide_up(whole[axis], parts[axis]); }
  PerAxis<int> place_of(int member) const;
  // In the whole grid.
  Box box_of(int member) const;
  // `way` is -1, 0 or 1 along each axis.
  std::optional<int> neighbour_of(int member, const PerAxis<int>& way) const;
};

// The grid that one member holds: its own cells, and ghost layers.
struct LocalGrid {
  Shape shape = {1, 1, 1, 1};
  Shape origin{};  // the index in the whole grid of its cell 0. Negative where ghosts wrap
  Box own{};
};

LocalGrid local_grid_of(const Partition& partition, int member);

// The parts with the fewest ghost cells, as yet with no ghosts. An axis in `wanted` that is not 0
// gets so many. Says what stands in the way, if there are none.
[[nodiscard]] Result<Partition> choose_parts(const Survey& survey, int rank, const Shape& shape,
                                             int members, const PerAxis<int>& wanted);

// The most ghost layers that the parts can fill along an axis.
std::int64_t most_ghosts(const Survey& survey, const Partition& partition, int axis);

}  // namespace kernport::codegen
