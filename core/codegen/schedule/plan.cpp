#include "codegen/schedule/plan.hpp"

#include <algorithm>

namespace kernport::codegen {
namespace {

bool are_alike(const Task& task) {
  const Layout* first = nullptr;
  std::optional<std::int64_t> component_stride;
  for (const FieldUse& use : task.footprint.fields) {
    if (!use.relative) continue;
    const Layout& layout = task.geometry.layouts[use.field];
    if (first == nullptr) first = &layout;
    if (layout.offset != first->offset || layout.strides != first->strides) return false;
    if (task.program.fields[use.field].components <= 1) continue;
    if (layout.component_stride != component_stride.value_or(layout.component_stride)) return false;
    component_stride = layout.component_stride;
  }
  return true;
}

// Whether lanes past the box's end do no harm.
bool can_overrun_rows(const Task& task) {
  const int last = task.program.rank - 1;
  const auto [low, high] = task.footprint.store_reach[last];
  return task.geometry.box[last].stop == task.geometry.shape[last] && low + high == 0 &&
         task.kernel.reductions.empty() &&
         std::ranges::all_of(task.footprint.fields, [&](const FieldUse& use) {
           return !use.written || task.geometry.layouts[use.field].padded;
         });
}

// Whether two tiles may both store a row: they have the same bits for it, and nothing reads it.
bool can_step_back(const Task& task, const Schedule& schedule) {
  for (int axis = 0; axis < task.program.rank; ++axis)
    if (task.geometry.box[axis].count() < schedule.tile[axis]) return false;
  return task.kernel.reductions.empty() && task.kernel.body.empty() && !task.geometry.aliased &&
         std::ranges::none_of(task.footprint.fields,
                              [](const FieldUse& use) { return use.read && use.written; });
}

bool can_read_zero_rows(const Task& task) {
  bool wanted = false;
  for (const Access& access : task.footprint.leading) {
    const Source& source = task.kernel.sources[access.source];
    if (!is_padded_with_zeros(task.kernel, source)) continue;
    if (!task.geometry.layouts[source.field].zero_row) return false;
    wanted = true;
  }
  return wanted;
}

// Folding doubles a coordinate, and the last block may overshoot the grid.
bool fits_32_bits(const Task& task, const Schedule& schedule) {
  constexpr std::int64_t limit = (std::int64_t{1} << 31) - (1 << 16);
  for (int axis = 0; axis < task.program.rank; ++axis) {
    const std::int64_t block = std::int64_t{schedule.group[axis]} * schedule.tile[axis] * max_lanes;
    if (task.geometry.box[axis].step > limit / 4 / block) return false;
    if (task.geometry.shape[axis] > most_narrow_cells) return false;
    if (task.kernel.group && task.geometry.shape[axis] > most_narrow_groups * schedule.group[axis])
      return false;
  }
  for (const auto& [grid, lengths] : task.geometry.lengths)
    if (std::ranges::max(lengths) > most_narrow_cells) return false;
  return std::ranges::all_of(task.footprint.fields, [&](const FieldUse& use) {
    return task.geometry.layouts[use.field].buffer_elements < limit;
  });
}

}  // namespace

Plan make_plan(const Task& task, const Schedule& schedule) {
  const Geometry& geometry = task.geometry;
  const int last = task.program.rank - 1;
  Plan plan{.schedule = schedule, .alike = are_alike(task), .aliased = geometry.aliased};
  plan.contiguous = std::ranges::all_of(task.footprint.fields, [&](const FieldUse& use) {
    const int rank = task.program.grids[task.program.fields[use.field].grid].rank;
    return geometry.layouts[use.field].strides[std::max(rank - 1, last)] == 1;
  });
  for (int axis = 0; axis <= last; ++axis) {
    const auto [low, high] = task.footprint.ruled_reach[axis];
    const int spare_lanes = axis == last ? schedule.lanes - 1 : 0;
    plan.steps[axis] = geometry.box[axis].step;
    plan.far[axis] = low + high > 0 && geometry.shape[axis] <= std::max(low, high) + spare_lanes;
    plan.partial_tiles |= geometry.box[axis].count() % schedule.tile[axis] != 0;
  }
  if (task.dialect.model() == Dialect::Model::groups) {
    const Range row = geometry.box[last];
    if (fits_32_bits(task, schedule)) plan.index = Type::i32;
    plan.steps_back = plan.partial_tiles && can_step_back(task, schedule);
    plan.zero_row = can_read_zero_rows(task);
    plan.partial_vectors = row.first % schedule.lanes != 0 ||
                           (row.stop % schedule.lanes != 0 && !can_overrun_rows(task));
    plan.remainder = static_cast<int>(geometry.shape[last] % schedule.lanes);
  } else if (const auto [low, high] = task.footprint.store_reach[last]; low + high > 0) {
    plan.whole_rows = schedule.group[last] >= geometry.shape[last];
  }
  return plan;
}

Shape count_blocks(const Plan& plan, const Box& box, int rank, Dialect::Model model) {
  const Schedule& schedule = plan.schedule;
  Shape blocks = {1, 1, 1, 1};
  for (int axis = 0; axis < rank; ++axis) {
    std::int64_t cells = box[axis].count();
    std::int64_t block = std::int64_t{schedule.group[axis]} * schedule.tile[axis];
    if (axis == rank - 1 && cells > 0) {
      cells += box[axis].first % schedule.lanes;
      if (model == Dialect::Model::groups) block *= schedule.lanes;
    }
    blocks[axis] = divide_up(cells, block);
  }
  return blocks;
}

}  // namespace kernport::codegen
