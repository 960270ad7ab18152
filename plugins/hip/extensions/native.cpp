// "native/1". The handles are the device's ordinal, a pointer and a hipStream_t.
#include <fmt/core.h>

#include <kernport/sdk/extensions/native.hpp>

#include "extensions.hpp"

namespace kernport::hip {
namespace {

void* device_handle(Device& device) { return std::bit_cast<void*>(std::intptr_t{device.ordinal}); }
void* buffer_handle(Buffer& buffer) { return buffer.handle; }
void* queue_handle(Queue& queue) { return queue.handle; }

sdk::Made<Buffer> wrap_buffer(Device& device, void* handle, std::uint64_t size) {
  const auto address = as_device_pointer(handle);
  hipDeviceptr_t start{};
  std::size_t allocated = 0;
  int owner = 0;
  if (device.enter(&Api::hipMemGetAddressRange, &start, &allocated, address) != hipSuccess ||
      device.enter(&Api::hipPointerGetAttribute, &owner, HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                   address) != hipSuccess ||
      owner != device.ordinal) {
    return sdk::fail(Status::bad_input,
                     fmt::format("{} is not memory that HIP has allocated on this device", handle));
  }
  const std::uint64_t left =
      std::bit_cast<std::uint64_t>(start) + allocated - std::bit_cast<std::uint64_t>(address);
  if (size <= left) return Buffer::borrow(device, handle);
  return sdk::fail(
      Status::bad_input,
      fmt::format("the allocation at {} has {} bytes from there, not {}", handle, left, size));
}

// Null is the default stream of whichever device is current.
sdk::Made<Queue> wrap_queue(Device& device, void* handle) {
  const auto stream = static_cast<hipStream_t>(handle);
  if (stream == hipStreamPerThread) {
    return sdk::fail(Status::bad_input,
                     "hipStreamPerThread cannot be a queue, which any thread may use: create a "
                     "stream");
  }
  if (stream != nullptr && device.api.hipGetStreamDeviceId(stream) != device.ordinal) {
    return sdk::fail(Status::bad_input, "the stream is not one of this device's");
  }
  auto queue = std::make_unique<Queue>(device);
  queue->owned = false;
  queue->handle = stream;
  return queue;
}

}  // namespace

sdk::Extension native_extension() {
  return sdk::make_native_extension<Device, Buffer, Queue, device_handle, buffer_handle,
                                    queue_handle, wrap_buffer, wrap_queue>();
}

}  // namespace kernport::hip
