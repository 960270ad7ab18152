// Queues are streams that do not synchronise with the default stream.
#include <fmt/core.h>

#include <array>
#include <cstring>

#include "backend.hpp"

namespace kernport::hip {
namespace {

// The runtime sees from each address whether it is the host's, pinned or a device's.
Result<> transfer(const Queue& queue, const char* action, void* to, const void* from,
                  std::uint64_t size) {
  return queue.device.call(action, &Api::hipMemcpyAsync, to, from, size, hipMemcpyDefault,
                           queue.handle);
}

}  // namespace

sdk::Made<Queue> Queue::create(Device& device) {
  auto queue = std::make_unique<Queue>(device);
  KERNPORT_TRY(device.call("create a queue", &Api::hipStreamCreateWithFlags, &queue->handle,
                           hipStreamNonBlocking));
  return queue;
}

Result<> Queue::write(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t size) {
  return transfer(*this, "write a buffer", to.pointer(offset), from, size);
}

Result<> Queue::read(void* to, Buffer& from, std::uint64_t offset, std::uint64_t size) {
  return transfer(*this, "read a buffer", to, from.pointer(offset), size);
}

Result<> Queue::copy(Buffer& to, std::uint64_t to_offset, Buffer& from, std::uint64_t from_offset,
                     std::uint64_t size) {
  return transfer(*this, "copy a buffer", to.pointer(to_offset), from.pointer(from_offset), size);
}

// The arguments go in one block: ROCm 5 promises no other way.
Result<> Queue::launch(Kernel& kernel, const kernport_launch_shape& shape,
                       sdk::Arguments arguments) {
  KERNPORT_TRY(kernel.check(shape));
  KERNPORT_LET(pointers, parameters.point_to(kernel.signature, arguments));
  std::size_t bytes = kernel.argument_bytes;
  if (argument_block.size() < bytes) argument_block.resize(bytes);
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    std::memcpy(argument_block.data() + kernel.offsets[at], pointers[at],
                (*kernel.signature.sizes)[at]);
  }
  std::array<void*, 5> extra{HIP_LAUNCH_PARAM_BUFFER_POINTER, argument_block.data(),
                             HIP_LAUNCH_PARAM_BUFFER_SIZE, &bytes, HIP_LAUNCH_PARAM_END};
  const auto& count = shape.group_count;
  const auto& size = shape.group_size;
  const hipError_t code = device.enter(
      &Api::hipModuleLaunchKernel, kernel.handle, count[0], count[1], count[2], size[0], size[1],
      size[2], shape.shared_memory_bytes, handle, nullptr, bytes != 0 ? extra.data() : nullptr);
  if (code != hipSuccess) return kernel.refusal(code, shape);
  return {};
}

Result<> Queue::wait(Event& event) {
  return device.call("make a queue wait", &Api::hipStreamWaitEvent, handle, event.handle, 0U);
}

Result<> Queue::finish() {
  return device.call("finish a queue", &Api::hipStreamSynchronize, handle);
}

sdk::Made<Event> Queue::record(unsigned flags) {
  auto event = std::make_unique<Event>(device);
  KERNPORT_TRY(
      device.call("create an event", &Api::hipEventCreateWithFlags, &event->handle, flags));
  KERNPORT_TRY(device.call("record an event", &Api::hipEventRecord, event->handle, handle));
  return event;
}

Result<> Queue::outside_graphs(const char* action) const {
  if (captures) return sdk::fail(Status::unsupported, fmt::format("a HIP graph cannot {}", action));
  return {};
}

Result<bool> Event::happened() const {
  const hipError_t code = device.enter(&Api::hipEventQuery, handle);
  if (code != hipErrorNotReady) KERNPORT_TRY(device.api.check("query an event", code));
  return code == hipSuccess;
}

Result<> Event::wait() const {
  return device.call("wait for an event", &Api::hipEventSynchronize, handle);
}

}  // namespace kernport::hip
