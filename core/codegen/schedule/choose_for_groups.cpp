// Tiles and groups for GPUs. The sizes are those that did best on an H100.
#include "codegen/schedule/choices.hpp"

namespace kernport::codegen {
namespace {

constexpr std::int64_t most_tile_bytes = 1024;
constexpr int group_items = 256;  // the most that every GPU takes, whatever the kernel

int width_along(const Task& task, int axis) {
  return axis < 0 ? 0 : task.footprint.reach[axis].low + task.footprint.reach[axis].high;
}

// Whether it reads more rows than a star of its size.
bool has_corners(const Task& task) {
  const int last = last_axis(task);
  return task.footprint.most_rows > width_along(task, last - 2) + width_along(task, last - 1) + 1;
}

// Each row of such a stencil also holds a cell to either side, in two registers each.
bool is_register_bound(const Task& task) { return has_corners(task) && task.footprint.widest == 8; }

int bytes_of_tile(const Task& task, const Schedule& schedule) {
  return schedule.tile[0] * schedule.tile[1] * schedule.tile[2] * schedule.lanes *
         task.footprint.bytes;
}

// Rows of one tile share their reads through registers. The more rows a cell reads, the larger
// the tile that it takes to hide them.
PerAxis<int> ideal_tile(const Task& task, int lanes) {
  const int last = last_axis(task);
  const int planes = width_along(task, last - 2);
  const int rows = width_along(task, last - 1);

  PerAxis<int> tile = {1, 1, 1, 1};
  // Rows that end inside a vector need registers for their last cells. Wide cells give up rows.
  const int deep = task.geometry.shape[last] % lanes == 0 || task.footprint.widest == 8 ? 8 : 4;
  if (planes > 0) tile[last - 2] = planes > 2 ? deep : has_corners(task) ? 2 : 4;
  if (has_corners(task)) tile[last - 1] = is_register_bound(task) ? 2 : 4;
  if (rows > 2) tile[last - 1] = planes == 0 ? 8 : 4;
  return tile;
}

// Registers, code size, and enough work items to fill the device all bound the tile.
PerAxis<int> default_tile(const Task& task, const Machine& machine, int lanes) {
  const Footprint& footprint = task.footprint;
  if (footprint.code_size > large_code || !task.kernel.body.empty() || footprint.has_many_streams)
    return {1, 1, 1, 1};
  // What no neighbour reads is held for a row or two, and not through the tile.
  const int held_bytes = footprint.bytes - footprint.lone_bytes / 2;
  const std::int64_t most_rows =
      std::min({most_tile_bytes / std::max(held_bytes * lanes, 1),
                std::int64_t{unrolled_operations} / std::max(footprint.operations * lanes, 1),
                cell_count(task) / (std::int64_t{lanes} * machine.compute_units * 1024)});
  const int last = last_axis(task);
  PerAxis<int> tile = ideal_tile(task, lanes);
  while (tile[0] * tile[1] * tile[2] > std::max<std::int64_t>(most_rows, 1))
    (last > 0 && tile[last - 1] > 2 ? tile[last - 1] : *std::ranges::max_element(tile)) /= 2;
  return tile;
}

// The width near `wanted` that leaves the fewest work items of a row idle.
int fit_width(std::int64_t items, int wanted) {
  if (items < 32) return power_of_two_below(2 * items - 1);
  if (16 * (divide_up(items, wanted) * wanted - items) <= items) return wanted;
  const std::int64_t groups = std::max(items / wanted, divide_up(items, group_items));
  return static_cast<int>(divide_up(items, groups));
}

// The widest power of two that leaves few idle, so that groups are whole subgroups.
int fit_power_of_two(std::int64_t items, int most) {
  int width = most;
  while (width > 8 && 16 * (divide_up(items, width) * width - items) > items) width /= 2;
  return width;
}

PerAxis<int> default_group(const Task& task, const Schedule& schedule) {
  const int last = last_axis(task);
  PerAxis<int> group = {1, 1, 1, 1};
  if (cell_count(task) <= few_cells) {
    overlay({4, 32}, last, group);
    return group;
  }
  // Items with many registers come in small groups, more of which fit a compute unit.
  const std::int64_t row_items = divide_up(
      task.geometry.box[last].first % schedule.lanes + cells_along(task, last), schedule.lanes);
  int width = last > 0 && task.footprint.most_rows > 1 ? 64 : group_items;
  int items = group_items;
  if (is_register_bound(task)) width = items = group_items / 2;
  group[last] = fit_width(row_items, width);
  if (bytes_of_tile(task, schedule) >= most_tile_bytes / 2 && row_items >= 32) {
    group[last] = 16 * (divide_up(row_items, 32) * 32 - row_items) <= row_items ? 32 : 8;
    items = group_items / 2;
  }
  if (task.footprint.has_many_streams) {
    items = group_items / 2;
    group[last] = fit_power_of_two(row_items, items);
  }
  int left = std::max(items / group[last], 1);
  for (int axis = last - 1; axis >= 0; --axis) {
    const std::int64_t tiles = divide_up(cells_along(task, axis), schedule.tile[axis]);
    group[axis] = std::min(left, power_of_two_below(2 * tiles - 1));
    left /= group[axis];
  }
  return group;
}

// Left alone, a compiler loads as far ahead as it has registers, and so few groups fit at once.
int default_resident(const Task& task, const Schedule& schedule) {
  const int last = last_axis(task);
  const int rows = schedule.tile[0] * schedule.tile[1] * schedule.tile[2];
  const int bytes = bytes_of_tile(task, schedule);
  if (rows >= 8 && bytes <= 256) return 2;

  // A deep star holds a window of planes. Three groups leave an item 168 registers: twice that.
  const int planes = width_along(task, last - 2);
  if (planes <= 2 || has_corners(task) || bytes < most_tile_bytes / 2) return 0;
  int cell_bytes = task.footprint.bytes - task.footprint.lone_bytes;
  for (const auto& store : task.kernel.stores)
    cell_bytes -= size_of(task.program.fields[store.field].type);
  const int window_bytes = (planes + 1) * schedule.tile[last - 1] * schedule.lanes * cell_bytes;
  const int items = schedule.group[0] * schedule.group[1] * schedule.group[2] * schedule.group[3];
  return items <= group_items / 2 && window_bytes <= 84 * 4 ? 3 : 0;
}

}  // namespace

void schedule_groups(const Task& task, const Machine& machine, const ScheduleParts& request,
                     Schedule& schedule) {
  const int last = last_axis(task);
  schedule.tile = default_tile(task, machine, schedule.lanes);
  overlay(request.tile, last - 1, schedule.tile);
  for (int axis = 0; axis < last; ++axis)
    schedule.tile[axis] =
        static_cast<int>(std::min<std::int64_t>(schedule.tile[axis], cells_along(task, axis)));

  schedule.group = default_group(task, schedule);
  overlay(request.group, last, schedule.group);
  for (int& side : schedule.group) side = std::min(side, machine.max_group_items);
  auto& group = schedule.group;
  while (std::int64_t{group[0]} * group[1] * group[2] * group[3] > machine.max_group_items)
    *std::ranges::max_element(group) /= 2;

  schedule.resident = request.resident.value_or(default_resident(task, schedule));
  schedule.split = request.split.value_or(false);
  // A large tile needs the nearest cache for its reads.
  schedule.stream =
      bytes_of_tile(task, schedule) >= most_tile_bytes && outgrows_cache(task, machine);
}

}  // namespace kernport::codegen
