#include "codegen/schedule/choose.hpp"

#include "codegen/schedule/choices.hpp"

namespace kernport::codegen {
namespace {

// A CPU computes the indices of gathers as vectors of i64, which should fit its registers too.
int widest_lane(const Task& task) {
  const bool gathers = std::ranges::any_of(
      task.footprint.nodes, [&](Expr expr) { return task.kernel.graph[expr].op == Op::gather; });
  return gathers && !has_groups(task) ? size_of(Type::i64) : task.footprint.widest;
}

// So many loads are in flight that 8 bytes each keep the memory busy, and more would cost
// registers. Two cells of an f64 are a little faster than one, while there are registers for both.
int lanes_of_streams(const Task& task) {
  int widest = 2;
  for (const Store& store : task.kernel.stores)
    widest = std::max(widest, size_of(task.program.fields[store.field].type));
  return widest == 8 && task.kernel.stores.size() <= 20 ? 2 : 8 / widest;
}

int default_lanes(const Task& task) {
  const Footprint& footprint = task.footprint;
  int lanes = std::max(task.dialect.vector_bytes() / widest_lane(task), 1);
  if (footprint.code_size > large_code) return 1;
  if (!has_groups(task)) return lanes;

  // Two vectors, where one would read mostly its neighbours' cells or leave the memory idle.
  const auto [low, high] = footprint.reach[last_axis(task)];
  if (footprint.has_many_streams)
    lanes = std::min(lanes, lanes_of_streams(task));
  else if (std::max(low, high) > lanes || footprint.bytes * lanes <= 16)
    lanes *= 2;
  return footprint.operations > unrolled_operations / lanes ? 1 : lanes;
}

// Whether it reads what it stores to one side of its cell, and only the ends of its rows keep the
// two apart.
bool reads_past_its_rows(const Task& task) {
  const Kernel& kernel = task.kernel;
  const int last = last_axis(task);
  if (!kernel.over || (!(*kernel.over)[last].start && !(*kernel.over)[last].stop)) return false;
  return std::ranges::any_of(accesses_among(kernel, task.footprint.nodes), [&](const Access& read) {
    const Source& source = kernel.sources[read.source];
    return std::ranges::any_of(kernel.stores, [&](const Store& store) {
      return store.field == source.field && store.component == source.component &&
             store.offset[last] != read.offset[last];
    });
  });
}

// A lane between the cells of a stride would read what other cells store. So would a vector that
// reaches back into the box.
bool needs_one_lane(const Task& task) {
  const Kernel& kernel = task.kernel;
  const int last = last_axis(task);
  if (!kernel.body.empty() || task.geometry.box[last].step != 1 || reads_past_its_rows(task))
    return true;
  return kernel.over && std::abs((*kernel.over)[last].step) > 1 &&
         std::ranges::any_of(task.footprint.fields, [](const FieldUse& use) {
           return use.written_at_offset || (use.written && use.read_at_offset);
         });
}

int choose_lanes(const Task& task, const ScheduleParts& request) {
  const int last = last_axis(task);
  if (task.dialect.vector_bytes() == 0 || needs_one_lane(task)) return 1;

  int lanes = request.lanes.value_or(std::min(default_lanes(task), max_lanes));
  for (const FieldUse& use : task.footprint.fields) {
    if (!use.relative) continue;
    const Layout& layout = task.geometry.layouts[use.field];
    if (layout.strides[last] != 1) return 1;
    if (has_groups(task)) lanes = std::min(lanes, layout.aligned_lanes);
  }
  return lanes;
}

PerAxis<int> group_of(const Task& task) {
  PerAxis<int> group = {1, 1, 1, 1};
  std::copy_n(task.kernel.group->begin(), task.program.rank, group.begin());
  return group;
}

bool can_stream(const Task& task, int lanes) {
  return lanes > 1 && std::ranges::all_of(task.footprint.fields, [&](const FieldUse& use) {
           return !use.written || task.geometry.layouts[use.field].aligned_lanes >= lanes;
         });
}

}  // namespace

Schedule choose_schedule(const Task& task, const Machine& machine, const ScheduleParts& request) {
  if (task.kernel.group) return {.group = group_of(task)};
  if (task.kernel.grid == single_cell) return {};

  Schedule schedule;
  schedule.lanes = choose_lanes(task, request);
  if (has_groups(task))
    schedule_groups(task, machine, request, schedule);
  else
    schedule_loops(task, machine, request, schedule);
  schedule.stream = request.stream.value_or(schedule.stream) && can_stream(task, schedule.lanes);
  return schedule;
}

}  // namespace kernport::codegen
