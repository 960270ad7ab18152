// Whether arrays share memory.
#pragma once

#include "grid/storage/array.hpp"

namespace kernport::grid {

// Each cell of one is the same cell of the other.
bool are_identical(const Array& a, const Array& b);

// Exact, so that interleaved views count as apart, unless their strides are too tangled to settle.
bool may_overlap(const Grid& grid_of_a, const Array& a, const Grid& grid_of_b, const Array& b);
inline bool may_overlap(const Grid& grid, const Array& a, const Array& b) {
  return may_overlap(grid, a, grid, b);
}

// Whether two cells of the array may be one, as with a stride of zero.
bool may_overlap_itself(const Grid& grid, const Array& array);

}  // namespace kernport::grid
