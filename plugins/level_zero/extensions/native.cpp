// "native/1": the context, the address, and the immediate command list.
#include <fmt/core.h>

#include <kernport/sdk/extensions/native.hpp>

#include "extensions.hpp"

namespace kernport::level_zero {
namespace {

void* device_handle(Device& device) { return device.context.get(); }
void* buffer_handle(Buffer& buffer) { return buffer.address; }

void* queue_handle(Queue& queue) {
  if (queue.capture != nullptr) queue.capture->bypassed = true;
  return queue.list;
}

sdk::Made<Buffer> wrap_buffer(Device& device, void* address, std::uint64_t size) {
  constexpr std::string_view action = "wrap a buffer";
  ze_context_handle_t context = device.context.get();
  ze_memory_allocation_properties_t about{ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
  ze_device_handle_t owner = nullptr;
  KERNPORT_TRY(check(action, api().zeMemGetAllocProperties(context, address, &about, &owner)));
  if (about.type == ZE_MEMORY_TYPE_UNKNOWN || (owner != nullptr && owner != device.gpu.handle)) {
    return sdk::fail(Status::bad_input,
                     "cannot wrap memory that was not allocated for this device in its context, "
                     "which kernport_device_native gives");
  }
  void* base = nullptr;
  std::size_t whole = 0;
  KERNPORT_TRY(check(action, api().zeMemGetAddressRange(context, address, &base, &whole)));
  const std::uint64_t held = whole - (static_cast<char*>(address) - static_cast<char*>(base));
  if (held < size) {
    return sdk::fail(Status::bad_input,
                     fmt::format("cannot wrap {} bytes as a buffer of {}", held, size));
  }
  return std::make_unique<Buffer>(Buffer{device, address});
}

// Level Zero 1.0 tells nothing about a list, so it is taken on trust.
sdk::Made<Queue> wrap_queue(Device& device, void* handle) {
  return std::make_unique<Queue>(device, static_cast<List>(handle));
}

}  // namespace

sdk::Extension native_extension() {
  return sdk::make_native_extension<Device, Buffer, Queue, device_handle, buffer_handle,
                                    queue_handle, wrap_buffer, wrap_queue>();
}

}  // namespace kernport::level_zero
