#include "runtime/work/private_api.hpp"

#include "runtime/work/queue.hpp"

namespace kernport::runtime {

bool is_recording(kernport_queue& queue) { return queue.is_recording(); }

bool kernels_reach(const kernport_buffer& buffer) { return buffer.kernels_reach_it(); }

Addresses addresses_of(const kernport_buffer& buffer) {
  const kernport_device& device = *buffer.device;
  void* start = buffer.host_memory;
  if (start == nullptr && (device.info.features & KERNPORT_FEATURE_ADDRESSES) != 0 &&
      device.extensions.native && buffer.block.native != nullptr)
    start = device.extensions.native->buffer_handle(buffer.block.native);
  return {reinterpret_cast<std::uintptr_t>(start), buffer.size};
}

void* attach(kernport_queue& queue, std::shared_ptr<void> (*make)()) {
  return queue.attachment(make);
}

}  // namespace kernport::runtime
