// Works out the shapes of a program's grids.
#pragma once

#include <map>

#include "codegen/schedule/geometry.hpp"

namespace kernport::codegen {

// By grid: the simulation's shape, and each other that data has decided.
using GivenShapes = std::map<int, Shape>;

// In the grid's own axes. None while it waits for data. Refuses one that is empty or overflows.
[[nodiscard]] Result<std::optional<Shape>> shape_of(const Program& program, int grid,
                                                    const GivenShapes& given);

// How many axes of one cell a kernel sees before the grid's own.
inline int leading_axes(const Program& program, int grid) {
  return std::max(program.rank - program.grids[grid].rank, 0);
}

}  // namespace kernport::codegen
