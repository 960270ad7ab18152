// A vector of cells that is shifted along its row reaches part of the aligned vector in which the
// cells lie, and spills over its end. In place, the rest of that vector belongs to other cells.
#pragma once

#include <algorithm>
#include <vector>

namespace kernport::codegen {

// Some lanes of an aligned vector, which are an aligned vector themselves.
struct Piece {
  int first = 0;
  int lanes = 1;
};

// The fewest that cover the part.
inline std::vector<Piece> pieces_of(int lanes, int shift) {
  std::vector<Piece> pieces;
  const int stop = lanes + std::min(shift, 0);
  for (int first = std::max(shift, 0); first < stop; first += pieces.back().lanes) {
    int size = lanes;
    while (first % size != 0 || first + size > stop) size /= 2;
    pieces.push_back({first, size});
  }
  return pieces;
}

constexpr bool spills_over(int lane, int lanes, int shift) {
  return lane + shift < 0 || lane + shift >= lanes;
}

}  // namespace kernport::codegen
