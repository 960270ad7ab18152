#include "codegen/split/boxes.hpp"

namespace kernport::codegen {
namespace {

Range cut_range(const Range& cells, std::int64_t first, std::int64_t stop) {
  const std::int64_t skipped =
      divide_up(std::max<std::int64_t>(first - cells.first, 0), cells.step);
  const Range kept{cells.first + skipped * cells.step, std::min(cells.stop, stop), cells.step};
  const std::int64_t count = kept.count();
  if (count == 0) return {0, 0};
  return {kept.first, kept.first + (count - 1) * kept.step + 1, count == 1 ? 1 : kept.step};
}

}  // namespace

Box own_and_margin(const LocalGrid& local, const Depth& margin) {
  Box box{};
  for (int axis = 0; axis < max_rank; ++axis) {
    const Range& own = local.own[axis];
    box[axis] = {own.first == 0 ? 0 : own.first - margin[axis],
                 own.stop == local.shape[axis] ? own.stop : own.stop + margin[axis]};
  }
  return box;
}

Box cut_to(Box cells, const Box& limits) {
  for (int axis = 0; axis < max_rank; ++axis)
    cells[axis] = cut_range(cells[axis], limits[axis].first, limits[axis].stop);
  return cells;
}

std::vector<Box> local_boxes_of(const Box& covered, const Partition& partition,
                                const LocalGrid& local) {
  std::vector<Box> boxes(1);
  for (int axis = 0; axis < max_rank; ++axis) {
    const Range& range = covered[axis];
    const std::int64_t extent = partition.whole[axis];
    const auto copy_at = [&](std::int64_t turns) {
      const std::int64_t shift = turns * extent - local.origin[axis];
      return cut_range({range.first + shift, range.stop + shift, range.step}, 0, local.shape[axis]);
    };
    const bool is_whole = range.count() == extent;
    for (Box& box : boxes) box[axis] = is_whole ? Range{0, local.shape[axis]} : copy_at(0);
    if (is_whole) continue;
    for (Box box : std::vector(boxes))
      for (const int turns : {-1, 1}) {
        box[axis] = copy_at(turns);
        boxes.push_back(box);
      }
  }
  boxes.erase(std::remove_if(boxes.begin() + 1, boxes.end(), is_empty), boxes.end());
  return boxes;
}

std::vector<Box> shell_of(std::span<const Box> boxes, const Box& inner) {
  std::vector<Box> shell;
  for (Box rest : boxes) {
    for (int axis = 0; axis < max_rank; ++axis) {
      const Range all = rest[axis];
      for (const Range& side :
           {cut_range(all, 0, inner[axis].first), cut_range(all, inner[axis].stop, all.stop)}) {
        rest[axis] = side;
        if (!is_empty(rest)) shell.push_back(rest);
      }
      rest[axis] = cut_range(all, inner[axis].first, inner[axis].stop);
    }
  }
  return shell;
}

std::int64_t count_cells(const Box& box) {
  std::int64_t cells = 1;
  for (const Range& range : box) cells *= range.count();
  return cells;
}

}  // namespace kernport::codegen
