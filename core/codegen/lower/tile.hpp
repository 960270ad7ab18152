// A tile: a few rows of one vector each, computed in straight-line code so that they share reads.
#pragma once

#include "codegen/lower/evaluate.hpp"
#include "codegen/lower/frame.hpp"

namespace kernport::codegen {

class Handover;

struct Tile {
  // How cells to the left and right of the tile's own are read.
  enum Sideways : std::uint8_t {
    unaligned,  // by vectors, in an inner tile
    scalars,    // one by one
    aligned,    // by aligned vectors where that pays; the tile's own may hang over the box
  };

  Point origin;
  PerAxis<int> rows = {1, 1, 1, 1};  // all of them lie in the box
  int lanes = 1;
  Sideways sideways = scalars;
  bool is_inner =
      false;  // it lies in the box, and no vector that it reads or stores leaves the grid
  const Handover* handover = nullptr;  // which makes some of its stores, later
};

// Which lanes of a tile lie in the box.
struct Coverage {
  Value all;
  Value each;
};

Coverage coverage_of(const Frame& frame, const Tile& tile);

class Accumulators;

void write_tile(const Frame& frame, const Tile& tile, Accumulators& accumulators);

// The kernel's reductions and stores, for one vector of cells.
void write_results(const Frame& frame, const Tile& tile, const Cells& cells, Evaluation& values,
                   Accumulators& accumulators);

}  // namespace kernport::codegen
