#include "codegen/fuse/sweep.hpp"

#include <algorithm>
#include <numeric>

#include "codegen/ir/function.hpp"
#include "support/fail.hpp"

namespace kernport::codegen {
namespace {

constexpr std::int64_t most_scratch_bytes = 256 << 20;

int round_up_to(int number, int unit) { return static_cast<int>(divide_up(number, unit)) * unit; }

int widest_cell(const TimeLoop& loop) {
  int widest = 1;
  for (const int field : loop.fields())
    widest = std::max(widest, size_of(loop.program.fields[field].type));
  return widest;
}

std::int64_t count_shared_bytes(const TimeLoop& loop, const Sweep& sweep) {
  std::int64_t total = 0;
  for (const Parcel& parcel : sweep.holdings.parcels) {
    const int cell = size_of(held_type(loop.program, sweep.chain.levels[parcel.level]));
    const int bytes = static_cast<int>(parcel.xs.size()) * cell * sweep.items();
    total +=
        round_up_to(parcel.timing == Parcel::alternating ? 2 * bytes : bytes, shared_alignment);
  }
  return total;
}

// The halo is made of whole accesses, so half as wide ones may save a column of tiles.
int choose_access_lanes(const FusedTask& task, const Sweep& sweep) {
  if (!task.arrays.contiguous) return 1;
  const Schedule& schedule = sweep.fusion.schedule;
  const int x = task.loop.axes.x;
  const int vector_lanes = std::max(task.dialect.vector_bytes() / widest_cell(task.loop), 1);
  const int widest = std::gcd(schedule.lanes, std::min(task.arrays.aligned_lanes, vector_lanes));
  const auto columns = [&](int lanes) {
    const int own = schedule.group[x] * schedule.lanes - round_up_to(sweep.halo[x].low, lanes) -
                    round_up_to(sweep.halo[x].high, lanes);
    return static_cast<double>(divide_up(task.loop.shape[x], std::max(own, 1)));
  };

  return widest > 2 && columns(widest / 2) < 0.95 * columns(widest) ? widest / 2 : widest;
}

// A group computes a tile of fixed size, and stores what the halo leaves of it.
Result<> arrange_items(const FusedTask& task, Sweep& sweep) {
  const Schedule& schedule = sweep.fusion.schedule;
  const auto [z, y, x] = task.loop.axes;
  sweep.access_lanes = choose_access_lanes(task, sweep);
  sweep.halo[x] = {round_up_to(sweep.halo[x].low, sweep.access_lanes),
                   round_up_to(sweep.halo[x].high, sweep.access_lanes)};
  for (const int axis : {y, x}) {
    const int side = schedule.group[axis] * (axis == x ? schedule.lanes : schedule.tile[axis]);
    sweep.block[axis] = side - sweep.halo[axis].low - sweep.halo[axis].high;
    if (sweep.block[axis] <= 0)
      return refuse("they need a halo of {} cells along axis {}, and a group holds only {}",
                    side - sweep.block[axis], axis, side);
  }
  if (sweep.items() > task.machine.max_group_items)
    return refuse("their group has {} items, and the device takes {}", sweep.items(),
                  task.machine.max_group_items);

  const int subgroup = task.dialect.subgroup_size();
  const bool shuffles =
      subgroup > 1 && subgroup % schedule.group[x] == 0 && sweep.items() % subgroup == 0;
  sweep.holdings =
      find_holdings(task.loop, sweep.chain,
                    {schedule.tile[y], schedule.lanes, shuffles, task.dialect.vector_bytes()});
  const int most = std::max(task.machine.shared_bytes, task.machine.carved_bytes);
  if (count_shared_bytes(task.loop, sweep) > most) add_midway_barrier(sweep.holdings);
  const std::int64_t bytes = count_shared_bytes(task.loop, sweep);
  if (bytes > most)
    return refuse("they need more than the {} bytes of shared memory that a group has", most);
  sweep.shared_bytes = static_cast<int>(bytes);
  return {};
}

// A thread computes each stage on the block and that stage's own margin.
Result<> arrange_rings(const FusedTask& task, Sweep& sweep) {
  const Schedule& schedule = sweep.fusion.schedule;
  const auto [z, y, x] = task.loop.axes;
  const int lanes = sweep.access_lanes = schedule.lanes;
  sweep.block[y] = schedule.group[y];
  sweep.block[x] = round_up_to(schedule.group[x], lanes);

  int sideways = 0;
  for (const Stage& stage : sweep.chain.stages)
    for (const Tap& tap : stage.taps) sideways = std::max(sideways, std::abs(tap.offset[x]));
  const std::int64_t length = task.loop.shape[x];
  sweep.has_closed_rows = task.loop.wraps[x] && sweep.block[x] >= length && length % lanes == 0 &&
                          sideways > 0 && sideways <= lanes;
  if (sweep.has_closed_rows) sweep.halo[x] = {};
  // Margins end on whole vectors, whose spare lanes read further still.
  const auto padded = [&](int halo) {
    return round_up_to(halo, lanes) + round_up_to(sideways, lanes);
  };
  sweep.halo[x] = {padded(sweep.halo[x].low), padded(sweep.halo[x].high)};
  // Rows an odd number of vectors apart do not compete for the sets of a cache.
  sweep.row_pitch = (std::int64_t{sweep.block[x]} + sweep.halo[x].low + sweep.halo[x].high) | lanes;
  sweep.plane_pitch =
      sweep.row_pitch *
      ((sweep.block[y] + sweep.halo[y].low + sweep.halo[y].high + schedule.tile[y] - 1) | 1);

  sweep.rings = share_rings(task.loop, sweep.chain, schedule.tile[z]);
  for (const auto& [type, planes] : sweep.rings.planes)
    if (sweep.plane_pitch > most_scratch_bytes / size_of(type) / planes)
      return refuse("they need more than {} MiB of scratch memory for each thread",
                    most_scratch_bytes >> 20);
  return {};
}

}  // namespace

ArrayFacts facts_of(const TimeLoop& loop, std::span<const Layout> layouts) {
  // The last block overshoots the grid, and wrapping adds an extent to that.
  constexpr std::int64_t limit = (std::int64_t{1} << 31) - (1 << 26);
  ArrayFacts facts{*std::ranges::max_element(loop.shape) < limit / 2, true, true, max_lanes, true};
  for (const Layout& layout : layouts) {
    const Layout& first = layouts.front();
    facts.is_small &= layout.buffer_elements < limit;
    facts.contiguous &= layout.strides[loop.axes.x] == 1;
    facts.alike &= layout.offset == first.offset && layout.strides == first.strides &&
                   layout.component_stride == first.component_stride;
    facts.aligned_lanes = std::min(facts.aligned_lanes, layout.aligned_lanes);
    facts.padded &= layout.padded;
  }
  return facts;
}

std::int64_t Sweep::scratch_bytes() const {
  std::int64_t bytes = 0;
  for (const auto& [type, planes] : rings.planes) bytes += scratch_cells(type) * size_of(type);
  return bytes;
}

int Sweep::extra_planes(const Axes& axes) const {
  const Reach reach = front_reach(chain, axes);
  return reach.low + reach.high;
}

Result<Sweep> make_sweep(const FusedTask& task, const Fusion& fusion, Chain chain) {
  Sweep sweep{fusion, std::move(chain)};
  sweep.halo = sweep.chain.halo;
  KERNPORT_TRY(task.has_groups() ? arrange_items(task, sweep) : arrange_rings(task, sweep));
  return sweep;
}

Result<Sweep> make_sweep(const FusedTask& task, const Fusion& fusion) {
  const int prefetch = task.has_groups() ? fusion.schedule.prefetch : 0;
  return make_sweep(task, fusion, make_chain(task.loop, fusion.steps, prefetch));
}

Shape count_blocks(const TimeLoop& loop, const Sweep& sweep, std::int64_t march) {
  Shape blocks = {1, 1, 1, 1};
  for (int axis = 0; axis < max_fused_rank; ++axis)
    blocks[axis] = divide_up(loop.shape[axis], axis == loop.axes.z ? march : sweep.block[axis]);
  return blocks;
}

Reach front_reach(const Chain& chain, const Axes& axes) {
  Reach reach;
  for (const Stage& stage : chain.stages) {
    reach.include(stage.lag - stage.margin[axes.z].low);
    reach.include(stage.lag + stage.margin[axes.z].high);
  }
  return reach;
}

}  // namespace kernport::codegen
