// Queues are streams that do not synchronise with the default stream.
#include <fmt/core.h>

#include <tuple>

#include "backend.hpp"

namespace kernport::cuda {

sdk::Made<Queue> Queue::create(Device& device) {
  auto queue = std::make_unique<Queue>(device);
  KERNPORT_TRY(
      device.call("create a queue", &Api::cuStreamCreate, &queue->handle, CU_STREAM_NON_BLOCKING));
  return queue;
}

Result<> Queue::write(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t size) {
  return device.call("write a buffer", &Api::cuMemcpyHtoDAsync, to.handle + offset, from, size,
                     handle);
}

Result<> Queue::read(void* to, Buffer& from, std::uint64_t offset, std::uint64_t size) {
  return device.call("read a buffer", &Api::cuMemcpyDtoHAsync, to, from.handle + offset, size,
                     handle);
}

Result<> Queue::copy(Buffer& to, std::uint64_t to_offset, Buffer& from, std::uint64_t from_offset,
                     std::uint64_t size) {
  return device.call("copy a buffer", &Api::cuMemcpyAsync, to.handle + to_offset,
                     from.handle + from_offset, size, handle);
}

Result<> Queue::launch(Kernel& kernel, const kernport_launch_shape& shape,
                       sdk::Arguments arguments) {
  KERNPORT_LET(pointers, parameters.point_to(kernel.signature, arguments));
  const auto& count = shape.group_count;
  const auto& size = shape.group_size;
  const auto arguments_of_launch =
      std::tuple(kernel.handle, count[0], count[1], count[2], size[0], size[1], size[2],
                 shape.shared_memory_bytes, handle, pointers, nullptr);
  // Recent drivers take the context from a stream that has one, which saves entering it.
  const bool is_default = reinterpret_cast<std::uintptr_t>(handle) <=
                          reinterpret_cast<std::uintptr_t>(CU_STREAM_PER_THREAD);
  if (!needs_context && !captures && !is_default) {
    if (std::apply(device.api.cuLaunchKernel, arguments_of_launch) == CUDA_SUCCESS) return {};
    needs_context = true;
  }
  const CUresult code = std::apply(
      [&](auto... all) { return device.enter(&Api::cuLaunchKernel, all...); }, arguments_of_launch);
  if (code != CUDA_SUCCESS) return kernel.refusal(code, shape);
  return {};
}

Result<> Queue::wait(Event& event) {
  return device.call("make a queue wait", &Api::cuStreamWaitEvent, handle, event.handle,
                     CU_EVENT_WAIT_DEFAULT);
}

Result<> Queue::finish() {
  return device.call("finish a queue", &Api::cuStreamSynchronize, handle);
}

sdk::Made<Event> Queue::record(CUevent_flags flags) {
  constexpr const char* action = "record an event";
  auto event = std::make_unique<Event>(device);
  KERNPORT_TRY(device.call(action, &Api::cuEventCreate, &event->handle, flags));
  KERNPORT_TRY(device.call(action, &Api::cuEventRecord, event->handle, handle));
  return event;
}

Result<> Queue::outside_graphs(const char* action) const {
  if (!captures) return {};
  return sdk::fail(Status::unsupported, fmt::format("a CUDA graph cannot {}", action));
}

Result<bool> Event::happened() const {
  const CUresult code = device.enter(&Api::cuEventQuery, handle);
  if (code == CUDA_ERROR_NOT_READY) return false;
  KERNPORT_TRY(device.api.check("query an event", code));
  return true;
}

Result<> Event::wait() const {
  return device.call("wait for an event", &Api::cuEventSynchronize, handle);
}

}  // namespace kernport::cuda
