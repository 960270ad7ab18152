// A schedule, and the few facts about the grid that generated code may rely on. Everything else
// about shapes and arrays is an argument, so runs with equal plans share their code.
#pragma once

#include "codegen/schedule/choose.hpp"

namespace kernport::codegen {

inline constexpr int any_remainder = -1;

// What 32-bit indices promise of each axis: its cells, and its groups if the kernel names them.
inline constexpr std::int64_t most_narrow_cells = (1 << 30) - (1 << 15);
inline constexpr std::int64_t most_narrow_groups = 1 << 20;

struct Plan {
  Schedule schedule;
  Type index = Type::i64;
  PerAxis<std::int64_t> steps = {1, 1, 1, 1};
  PerAxis<bool> far{};           // reads may overshoot the grid by its whole extent
  bool contiguous = false;       // every stride along the last axis is 1
  bool alike = false;            // all fields have one offset and one set of strides
  bool aliased = false;          // as in Geometry
  bool zero_row = false;         // reads that give constant(0) go to that of their Layout
  bool partial_tiles = false;    // the box ends inside a tile
  bool steps_back = false;       // such a tile moves back into the box, over the one before
  bool partial_vectors = false;  // some lanes must be left out
  bool whole_rows = false;       // of stores along the row: one thread has all the places of a row
  int remainder = 0;             // cells of a row past its last whole vector, or any_remainder

  auto operator<=>(const Plan&) const = default;
};

Plan make_plan(const Task& task, const Schedule& schedule);

// How many blocks, each the work of one group, cover the box along each axis.
Shape count_blocks(const Plan& plan, const Box& box, int rank, Dialect::Model model);

}  // namespace kernport::codegen
