// The two halves of choose_schedule, one for each execution model, and what they share.
#pragma once

#include <algorithm>
#include <bit>

#include "codegen/schedule/choose.hpp"

namespace kernport::codegen {

// Each completes a schedule whose lanes are chosen.
void schedule_groups(const Task& task, const Machine& machine, const ScheduleParts& request,
                     Schedule& schedule);
void schedule_loops(const Task& task, const Machine& machine, const ScheduleParts& request,
                    Schedule& schedule);

// Past this much code for one work item, unrolling costs more compile time than it can win back.
inline constexpr int unrolled_operations = 6000;
// All boxes up to this size share one schedule, and so their code.
inline constexpr std::int64_t few_cells = 1 << 15;

inline int last_axis(const Task& task) { return task.program.rank - 1; }
inline bool has_groups(const Task& task) { return task.dialect.model() == Dialect::Model::groups; }
inline std::int64_t cells_along(const Task& task, int axis) {
  return std::max<std::int64_t>(task.geometry.box[axis].count(), 1);
}

inline std::int64_t cell_count(const Task& task) {
  std::int64_t cells = 1;
  for (int axis = 0; axis < task.program.rank; ++axis) cells *= cells_along(task, axis);
  return cells;
}

inline bool outgrows_cache(const Task& task, const Machine& machine) {
  return cell_count(task) > machine.cache_bytes / std::max(task.footprint.bytes, 1);
}

inline int power_of_two_below(std::int64_t number) {
  return static_cast<int>(
      std::bit_floor(static_cast<std::uint64_t>(std::clamp<std::int64_t>(number, 1, 1 << 24))));
}

// Copies a list that ends at axis `last`.
inline void overlay(const std::vector<int>& named, int last, PerAxis<int>& sizes) {
  if (named.empty()) return;
  sizes.fill(1);
  for (auto size = named.rbegin(); size != named.rend() && last >= 0; ++size) sizes[last--] = *size;
}

}  // namespace kernport::codegen
