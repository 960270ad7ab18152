// "strided_copy/1": OpenCL's copies of rectangles.
#include <array>
#include <kernport/sdk/extensions/strided_copy.hpp>

#include "extensions.hpp"
#include "shared/rows.hpp"

namespace kernport::opencl {
namespace {

using Side = sdk::BoxSide<Buffer>;
using Triple = std::array<std::size_t, 3>;

constexpr std::string_view strided_copy_action = "copy a box";

Triple origin_of(const kernport_pitched& place) {
  const std::uint64_t in_slice = place.offset % place.slice_pitch;
  return {in_slice % place.row_pitch, in_slice / place.row_pitch, place.offset / place.slice_pitch};
}

Result<> copy_rows(Queue& queue, const Side& to, const Side& from, const kernport_box& box) {
  return shared::for_each_row(to.place, from.place, box, [&](auto to_offset, auto from_offset) {
    const std::uint64_t size = box.row_bytes;
    if (from.buffer == nullptr)
      return queue.write(*to.buffer, to_offset, from.host_memory + from_offset, size);
    if (to.buffer == nullptr)
      return queue.read(to.host_memory + to_offset, *from.buffer, from_offset, size);
    return queue.copy(*to.buffer, to_offset, *from.buffer, from_offset, size);
  });
}

Result<> copy_whole(Queue& queue, const Side& to, const Side& from, const kernport_box& box) {
  const Triple region{box.row_bytes, box.rows, box.slices};
  const auto with_host = [&](auto function, const Side& device, const Side& host) {
    constexpr Triple zero{};
    return queue.enqueue(strided_copy_action, function, device.buffer->memory.get(), CL_FALSE,
                         origin_of(device.place).data(), zero.data(), region.data(),
                         device.place.row_pitch, device.place.slice_pitch, host.place.row_pitch,
                         host.place.slice_pitch, host.host_memory + host.place.offset);
  };
  if (from.buffer == nullptr) return with_host(api().clEnqueueWriteBufferRect, to, from);
  if (to.buffer == nullptr) return with_host(api().clEnqueueReadBufferRect, from, to);

  // Within one buffer, OpenCL takes only equal pitches.
  if (to.buffer->memory == from.buffer->memory &&
      (to.place.row_pitch != from.place.row_pitch ||
       to.place.slice_pitch != from.place.slice_pitch)) {
    return copy_rows(queue, to, from, box);
  }
  Result<> copied =
      queue.enqueue(strided_copy_action, api().clEnqueueCopyBufferRect, from.buffer->memory.get(),
                    to.buffer->memory.get(), origin_of(from.place).data(),
                    origin_of(to.place).data(), region.data(), from.place.row_pitch,
                    from.place.slice_pitch, to.place.row_pitch, to.place.slice_pitch);
  // Core has seen that no byte is shared, but drivers also refuse some boxes that interleave.
  if (!copied && copied.error().vendor_code == CL_MEM_COPY_OVERLAP)
    return copy_rows(queue, to, from, box);
  return copied;
}

// NVIDIA's driver wants the gaps after a box's last row inside the buffer too. Where they are not,
// the last slice goes by itself, and then the last row of that.
Result<> copy(Queue& queue, const Side& all_to, const Side& all_from, const kernport_box& all) {
  Side to = all_to, from = all_from;
  kernport_box box = all;
  const auto overhangs = [&](const Side& side) {
    return side.buffer != nullptr &&
           side.place.offset + box.slices * side.place.slice_pitch > side.buffer->size;
  };
  const auto keep_one_slice = [&](std::uint64_t rows) {
    box = {box.row_bytes, rows, 1};
    for (Side* side : {&to, &from}) side->place.slice_pitch = rows * side->place.row_pitch;
  };
  if (!overhangs(to) && !overhangs(from)) return copy_whole(queue, to, from, box);

  if (const std::uint64_t slices = box.slices - 1; slices > 0) {
    KERNPORT_TRY(copy_whole(queue, to, from, {box.row_bytes, box.rows, slices}));
    for (Side* side : {&to, &from}) side->place.offset += slices * side->place.slice_pitch;
  }
  if (const std::uint64_t rows = box.rows - 1; rows > 0) {
    keep_one_slice(rows);
    KERNPORT_TRY(copy_whole(queue, to, from, box));
    for (Side* side : {&to, &from}) side->place.offset += rows * side->place.row_pitch;
  }
  keep_one_slice(1);
  return copy_rows(queue, to, from, box);
}

}  // namespace

sdk::Extension strided_copy_extension() {
  return sdk::make_strided_copy_extension<Queue, Buffer, copy>();
}

}  // namespace kernport::opencl
