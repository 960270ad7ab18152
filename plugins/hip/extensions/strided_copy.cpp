// "strided_copy/1". One call of the runtime's, unless a pitch is beyond it.

#include "extensions.hpp"
#include "shared/cuda_family/box.hpp"

namespace kernport::hip {
namespace {

using Side = sdk::BoxSide<Buffer>;

hipPitchedPtr rows_of(const Side& side, const kernport_box& box) {
  const std::uint64_t offset = side.place.offset;
  return {side.buffer != nullptr ? side.buffer->pointer(offset) : side.host_memory + offset,
          side.place.row_pitch, box.row_bytes, cuda_family::height_of(side, box)};
}

bool is_on_host(const Side& side) {
  return side.buffer == nullptr || side.buffer->pinned.handle != nullptr;
}

// The runtime may copy a box within the host's memory at once, ahead of the stream's other work.
Result<> copy(Queue& queue, const Side& to, const Side& from, const kernport_box& box) {
  if (!cuda_family::suits_one_call(to, from, box) || (is_on_host(to) && is_on_host(from)))
    return cuda_family::copy_rows(queue, to, from, box);
  const hipMemcpy3DParms request{.srcPtr = rows_of(from, box),
                                 .dstPtr = rows_of(to, box),
                                 .extent = {box.row_bytes, box.rows, box.slices},
                                 .kind = hipMemcpyDefault};
  return queue.device.call(cuda_family::box_action, &Api::hipMemcpy3DAsync, &request, queue.handle);
}

}  // namespace

sdk::Extension strided_copy_extension() {
  return sdk::make_strided_copy_extension<Queue, Buffer, copy>();
}

}  // namespace kernport::hip
