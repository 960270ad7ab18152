// "strided_copy/1". One call of the driver's, unless a pitch is beyond it.
#include <kernport/sdk/extensions/strided_copy.hpp>

#include "extensions.hpp"
#include "shared/cuda_family/box.hpp"

namespace kernport::cuda {
namespace {

using Side = sdk::BoxSide<Buffer>;

using cuda_family::height_of;

// A buffer may be pinned or managed, which the driver sees from its address.
CUmemorytype type_of(const Side& side) {
  return side.buffer != nullptr ? CU_MEMORYTYPE_UNIFIED : CU_MEMORYTYPE_HOST;
}

Result<> copy_whole(Queue& queue, const Side& to, const Side& from, const kernport_box& box) {
  const CUDA_MEMCPY3D request{
      .srcMemoryType = type_of(from),
      .srcHost = from.buffer != nullptr ? nullptr : from.host_memory + from.place.offset,
      .srcDevice = from.buffer != nullptr ? from.buffer->at(from.place.offset) : 0,
      .srcPitch = from.place.row_pitch,
      .srcHeight = height_of(from, box),
      .dstMemoryType = type_of(to),
      .dstHost = to.buffer != nullptr ? nullptr : to.host_memory + to.place.offset,
      .dstDevice = to.buffer != nullptr ? to.buffer->at(to.place.offset) : 0,
      .dstPitch = to.place.row_pitch,
      .dstHeight = height_of(to, box),
      .WidthInBytes = box.row_bytes,
      .Height = box.rows,
      .Depth = box.slices};
  return queue.device.call(cuda_family::box_action, &Api::cuMemcpy3DAsync, &request, queue.handle);
}

Result<> copy(Queue& queue, const Side& to, const Side& from, const kernport_box& box) {
  return cuda_family::suits_one_call(to, from, box) ? copy_whole(queue, to, from, box)
                                                    : cuda_family::copy_rows(queue, to, from, box);
}

}  // namespace

sdk::Extension strided_copy_extension(const Device& device) {
  return sdk::only_if(device.has(&Api::cuMemcpy3DAsync),
                      sdk::make_strided_copy_extension<Queue, Buffer, copy>());
}

}  // namespace kernport::cuda
