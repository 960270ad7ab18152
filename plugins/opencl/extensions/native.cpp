// "native/1": cl_context, cl_mem and cl_command_queue. What is wrapped is retained.
#include <fmt/core.h>

#include <kernport/sdk/extensions/native.hpp>

#include "extensions.hpp"

namespace kernport::opencl {
namespace {

void* device_handle(Device& device) { return device.context.get(); }
void* buffer_handle(Buffer& buffer) { return buffer.memory.get(); }
void* queue_handle(Queue& queue) { return queue.handle.get(); }

Failure refuse(std::string_view type, std::string_view why) {
  return sdk::fail(Status::bad_input, fmt::format("cannot wrap a {} that {}", type, why));
}

constexpr std::string_view foreign =
    "is not of this device's context, which kernport_device_native gives";

sdk::Made<Buffer> wrap_buffer(Device& device, void* handle, std::uint64_t size) {
  auto* const memory = static_cast<cl_mem>(handle);
  const auto info = api().clGetMemObjectInfo;
  if (query<cl_context>(info, memory, CL_MEM_CONTEXT) != device.context.get())
    return refuse("cl_mem", foreign);
  if (query<cl_mem_object_type>(info, memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
    return refuse("cl_mem", "is not a buffer");
  if (const auto held = query<std::size_t>(info, memory, CL_MEM_SIZE); held < size) {
    return refuse("cl_mem", fmt::format("holds {} bytes as a buffer of {}", held, size));
  }
  KERNPORT_TRY(check("wrap a buffer", api().clRetainMemObject(memory)));
  return std::make_unique<Buffer>(
      Buffer{.device = device, .size = size, .memory = Owned<cl_mem>(memory)});
}

sdk::Made<Queue> wrap_queue(Device& device, void* handle) {
  auto* const queue = static_cast<cl_command_queue>(handle);
  const auto info = api().clGetCommandQueueInfo;
  if (query<cl_context>(info, queue, CL_QUEUE_CONTEXT) != device.context.get())
    return refuse("cl_command_queue", foreign);
  if ((query<cl_command_queue_properties>(info, queue, CL_QUEUE_PROPERTIES) &
       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    return refuse("cl_command_queue", "runs its work out of order");
  }
  KERNPORT_TRY(check("wrap a queue", api().clRetainCommandQueue(queue)));
  return std::make_unique<Queue>(device, Owned<cl_command_queue>(queue));
}

}  // namespace

sdk::Extension native_extension() {
  return sdk::make_native_extension<Device, Buffer, Queue, device_handle, buffer_handle,
                                    queue_handle, wrap_buffer, wrap_queue>();
}

}  // namespace kernport::opencl
