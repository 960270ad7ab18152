// A program's `step` block on one grid: all that fusing its steps needs to know of it.
#pragma once

#include "codegen/schedule/footprint.hpp"
#include "codegen/schedule/geometry.hpp"

namespace kernport::codegen {

// A fused sweep marches along z, and has its rows along x. Where the grid has fewer than three
// axes, the missing ones are those past its rank, whose extent is 1.
struct Axes {
  int z = 0;
  int y = 1;
  int x = 2;
};

inline constexpr int max_fused_rank = 3;

// What the next step does with the cells that a component holds now.
enum class Fate : std::uint8_t {
  kept,         // reads them, or leaves some that once changed
  rim_kept,     // overwrites all but a rim that no step ever writes
  overwritten,  // all of them, unread
};

struct TimeLoop {
  const Program& program;
  Shape shape;
  Axes axes;
  std::vector<int> kernels;              // those of the step that cover any cell
  std::vector<Footprint> footprints;     // by kernel, for those
  std::vector<Box> boxes;                // by kernel, for all of the step
  std::vector<std::vector<Fate>> fates;  // by field and component
  PerAxis<bool> wraps{};                 // some read is periodic along the axis
  PerAxis<Reach> ruled_reach{};          // of reads that meet any other rule
  PerAxis<bool> rimmed{};                // some kernel covers the bulk, but not all of the axis
  double code_size = 0;  // of one step for one cell, with all the choices of its rules

  bool covers(int kernel, int axis) const { return boxes[kernel][axis].count() == shape[axis]; }
  bool covers_all(int kernel) const;
  // Whether most tiles lie wholly inside its box.
  bool covers_bulk(int kernel) const;
  // Whether cells near the ends of the axis are computed differently from the rest.
  bool has_edges(int axis) const;
  bool has_edges() const { return has_edges(0) || has_edges(1) || has_edges(2); }
  // A sweep drops reductions, and what the next step overwrites. Then a plain step must follow.
  bool needs_plain_step() const;
  // The fields that the step reads, writes or swaps.
  std::vector<int> fields() const;
  // Whether it writes or swaps this one.
  bool changes(int field) const;
};

// Says why, if these steps cannot be fused.
[[nodiscard]] Result<TimeLoop> analyse_time_loop(const Program& program, const Shape& shape);

}  // namespace kernport::codegen
