#include "support/random/tiling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace kernport::test {
namespace {

int multiple_from(int number, int unit) { return (number + unit - 1) / unit * unit; }

// One axis of a tile, whose halos leave a block to be stored.
struct Side {
  int unit;  // cells of one item
  int halo;
  int items = 0;

  int block() const { return items * unit - 2 * halo; }
  void hold(int cells) { items = multiple_from(2 * halo + cells, unit) / unit; }
  std::int64_t extent(Dice& dice, int multiple_of) const {
    int cells = multiple_from(2 * halo + 2 * block() + dice.between(1, block()), multiple_of);
    if (cells % block() == 0) cells += multiple_of;
    return cells;
  }
};

// Rows of items then lie within a subgroup, and the group has whole subgroups.
void lay_out_for_shuffles(const SweepToTile& sweep, Side& rows, Side& columns) {
  if (columns.items > sweep.subgroup_size) return;
  columns.items =
      sweep.rank < 3 ? sweep.subgroup_size : int(std::bit_ceil(unsigned(columns.items)));
  rows.items = multiple_from(rows.items, sweep.subgroup_size / columns.items);
}

}  // namespace

Tiling random_tiling(Dice& dice, const SweepToTile& sweep) {
  const int halo = sweep.depth * sweep.reach;
  int room = sweep.most_item_cells;
  const auto unroll = [&](std::initializer_list<int> counts) {
    const int count = std::min(dice.pick(counts), room);
    room /= count;
    return count;
  };
  const int lanes = sweep.has_groups ? unroll({1, 2, 3, 4, 4}) : dice.pick({1, 4, 8, 16});
  const int tile_rows = sweep.rank == 3 ? unroll({1, 2, 2, 3}) : 1;
  const int tile_planes = sweep.rank > 1 ? unroll({1, 2, 2, 3}) : 1;

  Side planes{1, halo};
  Side rows{tile_rows, halo};
  Side columns{lanes, multiple_from(halo, lanes)};
  planes.hold(dice.between(2, sweep.rank == 3 ? 4 : 11));
  rows.hold(dice.between(2, 5));
  columns.hold(dice.between(3, sweep.rank == 3 ? 8 : 40));
  if (dice.one_in(2) && sweep.has_groups) lay_out_for_shuffles(sweep, rows, columns);

  const auto group = [&](const Side& side) { return sweep.has_groups ? side.items : side.block(); };
  Tiling tiling;
  tiling.schedule = fmt::format("fuse={},fused.lanes={},fused.prefetch={}", sweep.depth, lanes,
                                dice.between(0, 2) * (sweep.has_groups ? 1 : 512));
  tiling.schedule += fmt::format(",fused.stream={}", dice.between(0, 1));
  tiling.schedule += fmt::format(",fused.split={}", dice.between(0, 1));
  if (sweep.rank == 3) {
    tiling.schedule += fmt::format(",fused.group={}x{},fused.tile={}x{}", group(rows),
                                   group(columns), tile_planes, tile_rows);
  } else {
    tiling.schedule += fmt::format(",fused.group={}", group(columns));
    if (sweep.rank == 2) tiling.schedule += fmt::format(",fused.tile={}", tile_planes);
  }
  if (sweep.rank > 1) {
    tiling.schedule += fmt::format(",fused.march={}", planes.block());
    tiling.shape.push_back(planes.extent(dice, 1));
  }
  if (sweep.rank == 3) tiling.shape.push_back(rows.extent(dice, 1));
  tiling.shape.push_back(columns.extent(dice, dice.pick({1, lanes})));
  return tiling;
}

}  // namespace kernport::test
