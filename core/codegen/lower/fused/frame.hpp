// One fused sweep that is being lowered: its blocks, its coordinates and its arrays.
//
// A block and its halo may hang over the grid. Along an axis with a periodic rule such cells are
// those of the far side. Along any other they hold nothing that a cell of the grid reads.
#pragma once

#include "codegen/fuse/sweep.hpp"
#include "codegen/lower/interval.hpp"
#include "codegen/lower/signature.hpp"

namespace kernport::codegen {

class SweepFrame : public Signature {
 public:
  SweepFrame(const FusedTask& task, const Sweep& sweep, Writer& writer);

  const FusedTask& task() const { return task_; }
  const TimeLoop& loop() const { return task_.loop; }
  const Axes& axes() const { return task_.loop.axes; }
  const Sweep& sweep() const { return sweep_; }
  const Chain& chain() const { return sweep_.chain; }
  const Schedule& schedule() const { return sweep_.fusion.schedule; }

  // The cells that the block stores.
  PerAxis<Interval> own_cells(Value block) const;
  Interval box(int kernel, int axis) const;
  // Cells that meet no rule, and that every kernel covers which covers the bulk of the grid.
  Interval interior(int axis) const;

  // Which cell of the grid stands at this coordinate, or the coordinate if none does.
  Value place(int axis, Value coordinate) const;
  // The same, but always on the grid.
  Value address(int axis, Value coordinate) const;

  // Both take a cell of the grid, and deal in held types.
  Value load(const Level& level, const Point& cell, int lanes) const;
  void store(const Level& level, const Point& cell, Value held) const;
  void store_if(Value wanted, const Level& level, const Point& cell, Value held) const;
  void prefetch(const Level& level, const Point& cell) const;
  // A load that wastes no bandwidth where it is not needed, and then gives anything.
  Value load_if(Value needed, const Level& level, const Point& cell, int lanes) const;

 private:
  SymbolId buffer_of(int array, Symbol::Kind kind) const;
  Value index_of(int array, int component, Point cell) const;

  const FusedTask& task_;
  const Sweep& sweep_;
};

// Each writes the body of the sweep in one execution model.
void march_with_items(const SweepFrame& frame);
void march_with_loops(const SweepFrame& frame);

}  // namespace kernport::codegen
