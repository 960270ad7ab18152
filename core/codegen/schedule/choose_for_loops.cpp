// Blocks for the threads of a CPU.
#include "codegen/schedule/choices.hpp"

namespace kernport::codegen {
namespace {

constexpr int prefetch_bytes = 3072;

// A block is marched along its slower axes, so the planes that a stencil reads again must stay in
// the core's own cache. Sizes are powers of two, so that similar shapes share their code.
PerAxis<int> default_block(const Task& task, const Machine& machine, int lanes) {
  constexpr int blocks_per_thread = 8;
  if (cell_count(task) <= few_cells) return {few_cells, few_cells, few_cells, few_cells};
  const int last = last_axis(task);
  const int march = std::max(0, last - 2);
  const Reach reach = task.footprint.reach[march];
  const std::int64_t live_bytes =
      std::max(task.footprint.bytes / 2, 1) * std::int64_t{reach.low + reach.high + 1};
  const std::int64_t share = std::max(
      few_cells, cell_count(task) / (std::int64_t{machine.compute_units} * blocks_per_thread));

  PerAxis<int> block = {1, 1, 1, 1};
  // Streams are not read again, and are fetched best in long runs.
  std::int64_t plane_cells =
      task.footprint.has_many_streams ? share : machine.local_cache_bytes / 2 / live_bytes;
  std::int64_t cells = share;
  // A running sum drifts once it dwarfs its terms, so each lane of a block gets few of them.
  constexpr std::int64_t terms = 2048;
  if (task.footprint.sums_floats)
    cells = std::min(cells, terms * (cells_along(task, last) < 8 * lanes ? 1 : lanes));
  for (int axis = last; axis >= 0; --axis) {
    const std::int64_t room = axis > march ? std::min(cells, plane_cells) : cells;
    const std::int64_t extent = cells_along(task, axis);
    block[axis] = power_of_two_below(room >= extent ? 2 * extent - 1 : room);
    cells /= std::min<std::int64_t>(block[axis], extent);
    plane_cells /= std::min<std::int64_t>(block[axis], extent);
  }
  return block;
}

}  // namespace

void schedule_loops(const Task& task, const Machine& machine, const ScheduleParts& request,
                    Schedule& schedule) {
  const int last = last_axis(task);
  schedule.group = default_block(task, machine, schedule.lanes);
  overlay(request.group, last, schedule.group);
  schedule.group[last] =
      static_cast<int>(divide_up(schedule.group[last], schedule.lanes)) * schedule.lanes;
  // Arrays that outgrow the cache would only be fetched into it to be overwritten. And of the rows
  // that a stencil reads at once, a processor's own prefetcher keeps up with few.
  const bool outgrows = outgrows_cache(task, machine);
  schedule.stream = outgrows;
  schedule.prefetch = request.prefetch.value_or(outgrows ? prefetch_bytes : 0);
}

}  // namespace kernport::codegen
