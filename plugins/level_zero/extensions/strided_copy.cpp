// "strided_copy/1": copies of regions, whose sizes have 32 bits. Other boxes go row by row.
#include <kernport/sdk/extensions/strided_copy.hpp>
#include <limits>

#include "extensions.hpp"
#include "shared/rows.hpp"

namespace kernport::level_zero {
namespace {

using Side = sdk::BoxSide<Buffer>;

std::byte* base_of(const Side& side) { return side.buffer ? side.buffer->at(0) : side.host_memory; }

// Of ordinary host memory, Intel's driver maps only as many bytes as the region has, whatever its
// pitches. Rows beyond those would be out of the device's reach.
bool has_unmapped_rows(const Side& side, const kernport_box& box) {
  const std::uint64_t last_row =
      (box.rows - 1) * side.place.row_pitch + (box.slices - 1) * side.place.slice_pitch;
  return side.buffer == nullptr && last_row > (box.rows * box.slices - 1) * box.row_bytes;
}

Result<> copy_box(Queue& queue, const Side& to, const Side& from, const kernport_box& box) {
  const std::uint64_t pitch = std::max(to.place.slice_pitch, from.place.slice_pitch);
  if (box.slices > std::numeric_limits<std::uint32_t>::max() / pitch ||
      has_unmapped_rows(to, box) || has_unmapped_rows(from, box)) {
    return shared::for_each_row(to.place, from.place, box, [&](auto to_offset, auto from_offset) {
      return queue.copy(base_of(to) + to_offset, base_of(from) + from_offset, box.row_bytes);
    });
  }
  return queue.append([to, from, box](List list) {
    const auto narrow = [](std::uint64_t size) { return static_cast<std::uint32_t>(size); };
    const ze_copy_region_t region{
        .width = narrow(box.row_bytes), .height = narrow(box.rows), .depth = narrow(box.slices)};
    return check(
        "copy a box",
        api().zeCommandListAppendMemoryCopyRegion(
            list, base_of(to) + to.place.offset, &region, narrow(to.place.row_pitch),
            narrow(to.place.slice_pitch), base_of(from) + from.place.offset, &region,
            narrow(from.place.row_pitch), narrow(from.place.slice_pitch), nullptr, 0, nullptr));
  });
}

}  // namespace

sdk::Extension strided_copy_extension() {
  return sdk::make_strided_copy_extension<Queue, Buffer, copy_box>();
}

}  // namespace kernport::level_zero
