#include "codegen/fuse/estimate.hpp"

#include <algorithm>
#include <cmath>

namespace kernport::codegen {
namespace {

constexpr double round_overhead = 24;     // operations for addresses and the loop
constexpr double idle_items = 112;        // latency costs a multiprocessor as much as so many more
constexpr double plain_efficiency = 0.5;  // its loads and addresses take the rest
constexpr double edge_share = 0.2;  // of the choices that rules may need, those that a cell makes

double bytes_per_second(const Machine& machine) {
  return machine.is_gpu
             ? machine.compute_units * 22.5e9
             : std::min(machine.compute_units * 16e9, 60e9 + machine.compute_units * 3e9);
}

// Of 32-bit lanes, in one compute unit.
double operations_per_second(const Machine& machine, const Dialect& dialect) {
  return machine.is_gpu ? 128 * 2e9 : std::max(dialect.vector_bytes() / 4, 1) * 3e9;
}

double launch_seconds(const Machine& machine) { return machine.is_gpu ? 2e-6 : 4e-6; }

double cells_of(const Shape& shape) {
  return 1.0 * double(shape[0]) * double(shape[1]) * double(shape[2]);
}

// Two limits that are near each other both hold a sweep back.
double blend(double a, double b) { return std::cbrt(a * a * a + b * b * b); }

struct Work {
  double operations = 0;  // for one cell of the whole chain
  double slots = 0;       // the same in 32-bit lanes, with what moves the operands
  double loaded = 0;      // bytes
  double stored = 0;
  std::int64_t code_size = 0;
};

// The share of the grid on which the stage computes anything.
double share_of(const TimeLoop& loop, int kernel) { return loop.covers_bulk(kernel) ? 1 : 0.25; }

Work work_of(const FusedTask& task, const Sweep& sweep) {
  const TimeLoop& loop = task.loop;
  Work work;
  for (const Stage& stage : sweep.chain.stages) {
    int words = 1;
    for (const int result : stage.results) {
      const Level& level = sweep.chain.levels[result];
      const int size = size_of(loop.program.fields[level.array].type);
      words = std::max(words, words_of(loop, level));
      if (!stage.kernel && !level.rim_of) work.loaded += size;
      if (level.stored) work.stored += size;
    }
    const auto operations =
        static_cast<double>(stage.operations) * (stage.kernel ? share_of(loop, *stage.kernel) : 0);
    const auto moves = static_cast<double>(stage.accesses.size() + 2 * stage.results.size());
    const double at_edges =
        std::min(edge_share * static_cast<double>(stage.choices), 1 + operations / 16);
    work.operations += operations;
    work.slots +=
        words * (task.has_groups() ? operations + at_edges : std::max(operations, moves * 0.7));
    work.code_size +=
        (stage.operations + std::ssize(stage.results)) * (loop.has_edges() ? 2 : 1) + stage.choices;
  }
  return work;
}

// What one item spends in a round on other items' cells.
double exchange_slots(const TimeLoop& loop, const Sweep& sweep) {
  double slots = sweep.holdings.parcels.empty() ? 0 : 16;
  for (const HeldCell& cell : sweep.holdings.shuffled)
    slots += 2 * words_of(loop, sweep.chain.levels[cell.level]);
  for (const Delivery& delivery : sweep.holdings.deliveries) {
    const Parcel& parcel = sweep.holdings.parcels[delivery.parcel];
    slots += 4 + 1.5 * words_of(loop, sweep.chain.levels[parcel.level]) *
                     static_cast<double>(parcel.xs.size());
  }
  return slots;
}

// What a multiprocessor spends, idle time included, when each of its items does one operation.
double issue_slots(const FusedTask& task, const Sweep& sweep, std::int64_t at_once, int registers) {
  const int units = task.machine.compute_units;
  const double items = std::ceil(sweep.items() / 32.0) * 32 * static_cast<double>(at_once) / units;
  const double spilled = std::max(registers - registers_available(sweep), 0);
  // A lone group has nothing to do while it waits at a barrier, and short rounds meet many.
  const std::vector<Parcel>& parcels = sweep.holdings.parcels;
  const bool waits =
      task.loop.program.rank < 3
          ? !parcels.empty()
          : at_once == units && std::ranges::count(parcels, Parcel::at_once, &Parcel::timing) > 0;
  // Rows of one cache line waste much of what their halo fetches.
  const bool is_narrow = sweep.fusion.schedule.group[task.loop.axes.x] < 16;
  return (items + idle_items) * (waits ? 1.15 : 1) * (is_narrow ? 1.08 : 1) * (1 + spilled / 40);
}

// Rings that outgrow a core's own cache are fetched ever more from the shared one.
double ring_slowdown(const Machine& machine, const Sweep& sweep) {
  const std::int64_t bytes = sweep.scratch_bytes();
  if (bytes > machine.local_cache_bytes + machine.cache_bytes / machine.compute_units / 4)
    return 1.6;
  const double caches = static_cast<double>(bytes) / static_cast<double>(machine.local_cache_bytes);
  return 1 + 0.05 * std::max(caches - 1, 0.0);
}

}  // namespace

Estimate estimate_plain(const TimeLoop& loop, const Machine& machine, const Dialect& dialect) {
  Estimate plain;
  const double cells = cells_of(loop.shape);
  for (const auto& item : loop.program.step) {
    const auto* call = std::get_if<Call>(&item);
    if (call == nullptr || std::ranges::count(loop.kernels, call->kernel) == 0) continue;
    const Footprint& footprint = loop.footprints[call->kernel];
    const Box& box = loop.boxes[call->kernel];
    const double share = cells_of({box[0].count(), box[1].count(), box[2].count()}) / cells;
    const bool is_cached = cells * footprint.bytes < 0.6 * static_cast<double>(machine.cache_bytes);
    plain.bytes += share * footprint.bytes;
    plain.operations += share * footprint.operations;
    plain.seconds += launch_seconds(machine) +
                     share * cells *
                         blend(footprint.bytes / bytes_per_second(machine) / (is_cached ? 2 : 1),
                               footprint.operations * footprint.widest / 4.0 / plain_efficiency /
                                   machine.compute_units / operations_per_second(machine, dialect));
  }
  return plain;
}

Estimate estimate(const FusedTask& task, const Sweep& sweep) {
  const TimeLoop& loop = task.loop;
  const Schedule& schedule = sweep.fusion.schedule;
  const int z = loop.axes.z;
  const int y = loop.axes.y;
  const int x = loop.axes.x;
  const Work work = work_of(task, sweep);
  const int item_cells = schedule.tile[y] * (task.has_groups() ? schedule.lanes : 1);
  Estimate result{.registers = task.has_groups() ? count_registers(loop, sweep) : 0,
                  .code_size = work.code_size * (task.has_groups() ? item_cells : 4 * item_cells) *
                               schedule.tile[z]};

  const std::int64_t at_once = blocks_at_once(task, sweep, result.registers);
  const std::int64_t march = choose_march(loop, sweep, at_once);
  const Shape counts = count_blocks(loop, sweep, march);
  const auto side = [&](int axis, double halo_share) {
    const Reach halo = task.has_groups() ? sweep.halo[axis] : sweep.chain.halo[axis];
    const auto own =
        task.has_groups() ? sweep.block[axis] : divide_up(loop.shape[axis], counts[axis]);
    return static_cast<double>(own) + (halo.low + halo.high) * halo_share;
  };
  const auto spread = [&](double halo_share) {
    return cells_of(counts) * side(y, halo_share) * side(x, halo_share) *
           (static_cast<double>(march) + sweep.extra_planes(loop.axes) * halo_share) /
           cells_of(loop.shape);
  };

  // Of all blocks that share a compute unit. A row's ends cost a thread about four vectors.
  const double round_slots =
      task.has_groups()
          ? issue_slots(task, sweep, at_once, result.registers) *
                (work.slots * item_cells + exchange_slots(loop, sweep) + round_overhead)
          : work.slots * side(y, 0.5) * (side(x, 0.5) + 4 * schedule.lanes) *
                ring_slowdown(task.machine, sweep);
  const double computing = rounds_in_all(loop, sweep, march, at_once) * round_slots /
                           operations_per_second(task.machine, task.dialect);
  const double bytes = work.loaded * spread(task.has_groups() ? 0.4 : 1) + work.stored;
  const double moving = bytes * cells_of(loop.shape) / bytes_per_second(task.machine);

  const int steps = sweep.fusion.steps;
  result.seconds = (2 * launch_seconds(task.machine) +
                    (task.has_groups() ? blend(computing, moving) : computing + 0.7 * moving)) /
                   steps;
  result.bytes = bytes / steps;
  result.operations = work.operations * spread(task.has_groups() ? 1 : 0.5) / steps;
  return result;
}

double seconds_to_compile(const Estimate& estimate) {
  return 0.15 + 1e-4 * static_cast<double>(estimate.code_size);
}

}  // namespace kernport::codegen
