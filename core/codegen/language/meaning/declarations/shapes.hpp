// Grids: the shapes that fields and arrays have, as expressions of the simulation's own.
#pragma once

#include <span>

#include "codegen/language/meaning/context.hpp"

namespace kernport::codegen::language {

// Each extent is an i64 in the program's `extents`, or none where the data decides. Gives the
// grid's number.
int add_grid(Program& program, std::string name, std::span<const std::optional<Expr>> extents);
// The grid of one axis that has a cell for each place along axis 0 of this one.
int rows_of(Program& program, int grid);

constexpr std::uint64_t length_payload(int grid, int axis) {
  return static_cast<std::uint64_t>(grid) * max_rank + axis;
}

inline int rank_of(const Program& program, const Field& field) {
  return program.grids[field.grid].rank;
}

// A grid that has its number and its rank, and whose extents are still text.
struct WrittenGrid {
  int grid = 0;
  const syntax::Extents* extents = nullptr;
};

// Once every field and grid has its name, since an extent may name any of them.
Result<> translate_extents(Context& context, std::span<const WrittenGrid> grids);

}  // namespace kernport::codegen::language
