#include "grid/split/packing.hpp"

#include <algorithm>
#include <bit>

#include "grid/arrays/copy.hpp"

namespace kernport::grid {
namespace {

// Its pitches are in bytes.
struct CopyAxis {
  std::uint64_t count = 1;
  std::uint64_t spread = 0;
  std::uint64_t packed = 0;
};

// The innermost first, which counts bytes. Neighbours that are one stretch are joined.
std::vector<CopyAxis> copy_axes_of(const Grid& grid, const Array& array, const codegen::Box& box) {
  const auto size = static_cast<std::uint64_t>(array.cell_size);
  std::vector<CopyAxis> axes = {{size, 1, 1}};
  const auto add = [&](std::uint64_t count, std::uint64_t stride) {
    CopyAxis& inner = axes.back();
    if (count == 1) return;
    if (stride * size == inner.count * inner.spread)
      inner.count *= count;
    else
      axes.push_back({count, stride * size, inner.count * inner.packed});
  };
  for (int axis = grid.rank - 1; axis >= 0; --axis)
    add(box[axis].count(), array.layout.strides[axis]);
  add(array.components, array.layout.component_stride);
  return axes;
}

// The longest that `suits`, or an axis of one.
CopyAxis take_longest(std::vector<CopyAxis>& axes, const auto& suits) {
  const auto longest = std::ranges::max_element(
      axes, {}, [&](const CopyAxis& axis) { return suits(axis) ? axis.count : 0; });
  if (longest == axes.end() || !suits(*longest)) return {};
  const CopyAxis taken = *longest;
  axes.erase(longest);
  return taken;
}

}  // namespace

std::vector<BoxCopy> copies_of(const Grid& grid, const Array& array, const codegen::Box& box,
                               std::uint64_t& offset) {
  std::int64_t first = array.layout.offset;
  for (int axis = 0; axis < grid.rank; ++axis)
    first += box[axis].first * array.layout.strides[axis];
  std::vector<CopyAxis> axes = copy_axes_of(grid, array, box);
  const std::uint64_t bytes = axes.back().count * axes.back().packed;
  const std::uint64_t row_bytes = axes.front().count;
  axes.erase(axes.begin());

  // Drivers want slices that are a whole number of rows apart.
  const CopyAxis rows = take_longest(axes, [](const CopyAxis&) { return true; });
  const CopyAxis slices = take_longest(axes, [&](const CopyAxis& axis) {
    return axis.packed > rows.packed && axis.spread % rows.spread == 0;
  });
  std::vector<BoxCopy> copies = {
      {{static_cast<std::uint64_t>(first) * array.cell_size, rows.spread, slices.spread},
       {offset, rows.packed, slices.packed},
       {row_bytes, rows.count, slices.count}}};
  for (const CopyAxis& axis : axes)
    for (BoxCopy copy : std::vector(copies))
      for (std::uint64_t at = 1; at < axis.count; ++at) {
        copy.spread.offset += axis.spread;
        copy.packed.offset += axis.packed;
        copies.push_back(copy);
      }
  constexpr std::uint64_t alignment = 16;
  offset += (bytes + alignment - 1) / alignment * alignment;
  return copies;
}

// A GPU's copy engine takes a row at a time, so a kernel moves many short ones.
Result<> enqueue_copy(const Site& site, const Buffer& to, const kernport_pitched& to_place,
                      const Buffer& from, const kernport_pitched& from_place, const BoxSize& size) {
  if (site.target.dialect.model() != codegen::Dialect::Model::groups || size.row_bytes > 128 ||
      size.rows * size.slices < 1024)
    return site.queue.copy_box(to, to_place, from, from_place, size);

  std::uint64_t lengths = sizeof lengths | size.row_bytes;
  for (const kernport_pitched& place : {to_place, from_place})
    lengths |= place.offset | place.row_pitch | place.slice_pitch;
  const int shift = std::countr_zero(lengths);
  const auto words = [&](std::uint64_t bytes) { return static_cast<std::int64_t>(bytes >> shift); };
  const auto view_of = [&](const Buffer& buffer, const kernport_pitched& place) {
    return arrays::View{sizeof(arrays::View),
                        static_cast<kernport_type>(KERNPORT_U8 + shift),
                        buffer.get(),
                        words(place.offset),
                        3,
                        {std::int64_t(size.slices), std::int64_t(size.rows), words(size.row_bytes)},
                        {words(place.slice_pitch), words(place.row_pitch), 1}};
  };
  return arrays::copy(site.queue, view_of(to, to_place), view_of(from, from_place));
}

}  // namespace kernport::grid
