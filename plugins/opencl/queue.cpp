// Queues are in-order command queues, and events are markers on them.
#include <array>

#include "backend.hpp"

namespace kernport::opencl {

sdk::Made<Queue> Queue::create(Device& device) {
  KERNPORT_LET(handle, device.create_queue());
  return std::make_unique<Queue>(device, std::move(handle));
}

Result<> Queue::write(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t size) {
  return enqueue("write a buffer", api().clEnqueueWriteBuffer, to.memory.get(), CL_FALSE, offset,
                 size, from);
}

Result<> Queue::read(void* to, Buffer& from, std::uint64_t offset, std::uint64_t size) {
  return enqueue("read a buffer", api().clEnqueueReadBuffer, from.memory.get(), CL_FALSE, offset,
                 size, to);
}

Result<> Queue::copy(Buffer& to, std::uint64_t to_offset, Buffer& from, std::uint64_t from_offset,
                     std::uint64_t size) {
  return enqueue("copy a buffer", api().clEnqueueCopyBuffer, from.memory.get(), to.memory.get(),
                 from_offset, to_offset, size);
}

Result<> Queue::launch(Kernel& kernel, const kernport_launch_shape& shape,
                       sdk::Arguments arguments) {
  std::array<std::size_t, 3> group{};
  std::array<std::size_t, 3> all{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    group[axis] = shape.group_size[axis];
    all[axis] = group[axis] * shape.group_count[axis];
  }
  const std::lock_guard lock(kernel.arguments_mutex);
  const auto tails = kernel.set_arguments(arguments, shape.shared_memory_bytes);
  if (!tails) return Failure(tails.error());
  return enqueue("launch a kernel", api().clEnqueueNDRangeKernel, kernel.handle.get(), 3, nullptr,
                 all.data(), group.data());
}

Result<> Queue::wait(Event& event) { return wait_for(event.handle.get()); }

Result<> Queue::wait_for(cl_event event) {
  return check("make a queue wait",
               api().clEnqueueBarrierWithWaitList(handle.get(), 1, &event, nullptr));
}

Result<> Queue::flush() { return check("flush a queue", api().clFlush(handle.get())); }

Result<> Queue::finish() { return check("finish a queue", api().clFinish(handle.get())); }

sdk::Made<Event> Queue::record() {
  constexpr std::string_view action = "record an event";
  cl_event marker = nullptr;
  KERNPORT_TRY(check(action, api().clEnqueueMarkerWithWaitList(handle.get(), 0, nullptr, &marker)));
  Event event{Owned<cl_event>(marker)};
  KERNPORT_TRY(flush());
  return std::make_unique<Event>(std::move(event));
}

Result<bool> Event::happened() const {
  constexpr std::string_view action = "query an event";
  cl_int state = CL_QUEUED;
  KERNPORT_TRY(check(action, api().clGetEventInfo(handle.get(), CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                  sizeof state, &state, nullptr)));
  if (state < 0) return failure(action, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  return state == CL_COMPLETE;
}

Result<> Event::wait() const {
  cl_event awaited = handle.get();
  return check("wait for an event", api().clWaitForEvents(1, &awaited));
}

}  // namespace kernport::opencl
