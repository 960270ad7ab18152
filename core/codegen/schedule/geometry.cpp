#include "codegen/schedule/geometry.hpp"

#include <algorithm>

#include "codegen/schedule/folds.hpp"
#include "support/fail.hpp"

namespace kernport::codegen {
namespace {

// The cells that Python's slice names, in rising order.
Range resolve(const Slice& slice, std::int64_t extent) {
  const std::int64_t step = std::clamp(slice.step, -extent, extent);
  const std::int64_t before = step < 0 ? -1 : 0;
  const auto place = [&](std::int64_t index) {
    return std::clamp(index < 0 ? index + extent : index, before, extent + before);
  };
  const std::int64_t start = slice.start ? place(*slice.start) : step < 0 ? extent - 1 : 0;
  const std::int64_t stop = slice.stop ? place(*slice.stop) : step < 0 ? -1 : extent;
  const std::int64_t count =
      step > 0 ? Range{start, stop, step}.count() : Range{stop, start, -step}.count();
  if (count == 0) return {0, 0, 1};
  const std::int64_t last = start + (count - 1) * step;
  return {std::min(start, last), std::max(start, last) + 1, count == 1 ? 1 : std::abs(step)};
}

// The cells along the axis from which this access stays on the grid or meets a rule.
Range safe_range(const Kernel& kernel, const Access& access, int axis, std::int64_t extent) {
  const Sides& sides = kernel.sources[access.source].rules[axis];
  const int offset = access.offset[axis];
  return {sides.low.kind == Rule::none ? std::max(0, -offset) : 0,
          extent - (sides.high.kind == Rule::none ? std::max(0, offset) : 0)};
}

Result<Box> named_box(const Program& program, const Kernel& kernel, const PerAxis<Slice>& slices,
                      const Shape& shape) {
  Box box{};
  for (int axis = 0; axis < program.rank; ++axis) {
    box[axis] = resolve(slices[axis], shape[axis]);
    if (slices[axis].lone && box[axis].count() == 0)
      return refuse("kernel '{}' is over index {} of axis {}, whose extent is {}", kernel.name,
                    slices[axis].start.value_or(0), axis, shape[axis]);
  }
  if (is_empty(box)) return box;

  for (const Access& access : kernel.accesses) {
    for (int axis = 0; axis < program.rank; ++axis) {
      const Range safe = safe_range(kernel, access, axis, shape[axis]);
      if (box[axis].first >= safe.first && box[axis].stop <= safe.stop) continue;
      return refuse(
          "kernel '{}' reads '{}' at offset {} along axis {}, which leaves the grid from the cells "
          "that its 'over' names: narrow the range, or give the field a boundary rule",
          kernel.name, program.fields[kernel.sources[access.source].field].name,
          access.offset[axis], axis);
    }
  }
  KERNPORT_TRY(check_folded_reads(program, kernel, shape, box));
  return box;
}

}  // namespace

bool is_empty(const Box& box) {
  return std::ranges::any_of(box, [](const Range& range) { return range.count() == 0; });
}

Result<Box> covered_box(const Program& program, const Kernel& kernel, const Shape& shape) {
  if (kernel.over) return named_box(program, kernel, *kernel.over, shape);
  Box box{};
  for (int axis = 0; axis < program.rank; ++axis) {
    box[axis].stop = shape[axis];
    for (const Access& access : kernel.accesses) {
      const Range safe = safe_range(kernel, access, axis, shape[axis]);
      box[axis] = {std::max(box[axis].first, safe.first), std::min(box[axis].stop, safe.stop)};
    }
  }
  return box;
}

}  // namespace kernport::codegen
