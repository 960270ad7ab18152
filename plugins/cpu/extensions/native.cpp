// "native/1": a buffer is its pointer. With no vendor, the other handles are the plugin's own.
#include <kernport/sdk/extensions/native.hpp>

#include "extensions.hpp"

namespace kernport::cpu {
namespace {

void* device_handle(Device& device) { return &device; }
void* buffer_handle(Buffer& buffer) { return buffer.data; }
void* queue_handle(Queue& queue) { return queue.timeline.get(); }

sdk::Made<Queue> wrap_queue(Device& device, void* handle) {
  std::shared_ptr<Timeline> timeline = device.timeline_at(handle);
  if (!timeline)
    return sdk::fail(Status::bad_input, "the handle is not that of a queue of this device");
  return std::make_unique<Queue>(Queue{device, std::move(timeline)});
}

}  // namespace

sdk::Extension native_extension() {
  return sdk::make_native_extension<Device, Buffer, Queue, device_handle, buffer_handle,
                                    queue_handle, Buffer::borrow, wrap_queue>();
}

}  // namespace kernport::cpu
