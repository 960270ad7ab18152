#include "codegen/fuse/occupancy.hpp"

#include <algorithm>

namespace kernport::codegen {
namespace {

// A multiprocessor of the H100. Its warps draw on four separate register files.
constexpr int register_file = 1 << 16;
constexpr int most_registers = 248;
constexpr int warp_items = 32;
constexpr int most_warps = 64;
constexpr int most_groups = 32;

// With no barrier to stop it, a compiler spreads the rounds of a pass over each other.
int registers_for_overlap(const TimeLoop& loop, const Sweep& sweep, int carried) {
  return loop.program.rank == 2
             ? carried / 6 + 2 * static_cast<int>(sweep.holdings.deliveries.size())
             : 0;
}

int registers_for_control(const TimeLoop& loop, const Sweep& sweep) {
  const Schedule& schedule = sweep.fusion.schedule;
  const int accesses = schedule.tile[loop.axes.y] * schedule.lanes / sweep.access_lanes;
  const int addresses = 2 * accesses + 4 * std::max(accesses - 4, 0);
  const bool branches =
      !std::ranges::all_of(loop.kernels, [&](int kernel) { return loop.covers_bulk(kernel); });
  return addresses + (loop.has_edges() ? 16 : 14) + (branches ? 48 : 0);
}

}  // namespace

int count_registers(const TimeLoop& loop, const Sweep& sweep) {
  const Schedule& schedule = sweep.fusion.schedule;
  std::vector<int> fresh(sweep.chain.stages.size() + 1);  // by stage
  int carried = 0;
  for (const auto& [cell, tenure] : sweep.holdings.cells) {
    const Level& level = sweep.chain.levels[cell.level];
    const bool is_own = cell.y >= 0 && cell.y < schedule.tile[loop.axes.y] && cell.x >= 0 &&
                        cell.x < schedule.lanes;
    carried += words_of(loop, level) * (tenure.last_age - tenure.first_age);
    fresh[is_own ? level.stage : tenure.stage] += words_of(loop, level);
  }
  return carried + std::ranges::max(fresh) + registers_for_overlap(loop, sweep, carried) +
         registers_for_control(loop, sweep);
}

int registers_available(const Sweep& sweep) {
  return std::min(most_registers, register_file / sweep.items());
}

std::int64_t blocks_at_once(const FusedTask& task, const Sweep& sweep, int registers) {
  if (!task.has_groups()) return task.machine.compute_units;
  const auto granted = static_cast<int>(divide_up(std::min(registers, most_registers), 8)) * 8;
  const int warps = std::min(register_file / 4 / (warp_items * granted) * 4, most_warps);
  const int shared = std::max(task.machine.shared_bytes, task.machine.carved_bytes);
  const int groups = std::min({warps / static_cast<int>(divide_up(sweep.items(), warp_items)),
                               shared / std::max(sweep.shared_bytes, 1), most_groups});
  return std::int64_t{task.machine.compute_units} *
         std::max({groups, sweep.fusion.schedule.resident, 1});
}

double rounds_in_all(const TimeLoop& loop, const Sweep& sweep, std::int64_t march,
                     std::int64_t at_once) {
  const Shape counts = count_blocks(loop, sweep, march);
  const std::int64_t blocks = counts[0] * counts[1] * counts[2];
  const int pass = sweep.fusion.schedule.tile[loop.axes.z];
  return static_cast<double>(divide_up(blocks, at_once)) *
         static_cast<double>(divide_up(march + sweep.extra_planes(loop.axes), pass) * pass);
}

// Long blocks spend the least on starting up, but the last of them must not run alone.
std::int64_t choose_march(const TimeLoop& loop, const Sweep& sweep, std::int64_t at_once) {
  const std::int64_t planes = loop.shape[loop.axes.z];
  if (sweep.fusion.march > 0) return std::min<std::int64_t>(sweep.fusion.march, planes);
  const Shape counts = count_blocks(loop, sweep, planes);
  const std::int64_t columns = counts[0] * counts[1] * counts[2];
  std::int64_t best = planes;
  for (std::int64_t waves = 1; waves <= 8; ++waves) {
    const std::int64_t march =
        divide_up(planes, std::max<std::int64_t>(waves * at_once / columns, 1));
    if (rounds_in_all(loop, sweep, march, at_once) < rounds_in_all(loop, sweep, best, at_once))
      best = march;
  }
  return best;
}

}  // namespace kernport::codegen
