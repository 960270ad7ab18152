// The rings of planes in which a thread keeps the levels of its block.
#pragma once

#include "codegen/lower/fused/frame.hpp"

namespace kernport::codegen {

class Rings {
 public:
  // As they stand after so many rounds.
  Rings(const SweepFrame& frame, const PerAxis<Interval>& own, Value rounds_done)
      : frame_(frame), own_(own), rounds_done_(rounds_done) {}

  // Both reach `distance` from the cell, along z in rounds from the present one.
  Value load(int level, const Point& cell, const PerAxis<int>& distance, int lanes) const;
  void store(int level, const Point& cell, const PerAxis<int>& distance, Value value) const;

 private:
  SymbolId buffer(int level) const;
  Value index(int level, const Point& cell, const PerAxis<int>& distance) const;

  const SweepFrame& frame_;
  const PerAxis<Interval>& own_;
  Value rounds_done_;
};

// Reads the rings in a loop along x. Where a vector is a whole cache line, every shifted load would
// straddle two, so the loop carries each row's vectors along and cuts the shifted ones from them.
class RowWindows {
 public:
  RowWindows(const SweepFrame& frame, const Rings& rings) : frame_(frame), rings_(rings) {}

  // Before the loop, whose first tile begins at `first`. Without it, all reads are loads.
  void open(const Stage& stage, const Point& first);

  void enter(const Point& origin);
  Value read(int level, const PerAxis<int>& distance) const;
  void leave() const;

 private:
  struct Window {
    std::array<SymbolId, 2> variables;
    std::array<Value, 3> vectors;  // left, own and right
  };

  const SweepFrame& frame_;
  const Rings& rings_;
  Point origin_;
  std::map<Tap, Window> windows_;  // by level and row
};

}  // namespace kernport::codegen
