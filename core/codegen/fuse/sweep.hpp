// A fused sweep: a chain of steps, and how its cells are dealt out to a device.
#pragma once

#include "codegen/fuse/holdings.hpp"
#include "codegen/fuse/ring_plan.hpp"
#include "codegen/schedule/choose.hpp"

namespace kernport::codegen {

// What is true of every array that a sweep may meet.
struct ArrayFacts {
  bool is_small = false;    // 32 bits can index it
  bool contiguous = false;  // these two as in Plan
  bool alike = false;
  int aligned_lanes = 1;  // these two as in Layout
  bool padded = false;
};

ArrayFacts facts_of(const TimeLoop& loop, std::span<const Layout> layouts);

// All that decides a fused sweep's code, but for its schedule.
struct FusedTask {
  const TimeLoop& loop;
  ArrayFacts arrays;
  const Dialect& dialect;
  const Machine& machine;
  int most_steps = max_fused_steps;  // for which a split grid has ghost layers

  bool has_groups() const { return dialect.model() == Dialect::Model::groups; }
};

struct Sweep {
  Fusion fusion;
  Chain chain;
  // Cells that one group or thread stores, along y and x. Along z that is an argument.
  PerAxis<int> block = {1, 1, 1, 1};
  PerAxis<Reach> halo{};  // that it computes around them
  int access_lanes = 1;   // cells that one access to an array moves

  // With groups.
  Holdings holdings = {};
  int shared_bytes = 0;

  // With loops.
  RingPlan rings = {};
  bool has_closed_rows = false;  // each is a whole periodic one, so its halo is a copy of its ends
  std::int64_t row_pitch = 0;
  std::int64_t plane_pitch = 0;

  // For one group.
  std::int64_t scratch_cells(Type type) const { return rings.planes.at(type) * plane_pitch; }
  std::int64_t scratch_bytes() const;
  int items() const {
    const PerAxis<int>& group = fusion.schedule.group;
    return group[0] * group[1] * group[2];
  }
  // Planes that a block marches through besides its own.
  int extra_planes(const Axes& axes) const;
};

// Says why, if the schedule cannot work.
[[nodiscard]] Result<Sweep> make_sweep(const FusedTask& task, const Fusion& fusion, Chain chain);
[[nodiscard]] Result<Sweep> make_sweep(const FusedTask& task, const Fusion& fusion);

// How many blocks of `march` planes cover the grid along each axis.
Shape count_blocks(const TimeLoop& loop, const Sweep& sweep, std::int64_t march);

// The front's first and last plane, counted from a block's first and last.
Reach front_reach(const Chain& chain, const Axes& axes);

}  // namespace kernport::codegen
