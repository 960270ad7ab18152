// "timing/1": only a profiling queue has a clock. It slows every launch, and a caller's queue
// may be none. So a second queue profiles a tiny fill, which the first one stops for. A marker
// would be cheaper, but not every driver times those.
#include <kernport/sdk/extensions/timing.hpp>

#include "extensions.hpp"

namespace kernport::opencl {
namespace {

constexpr std::string_view timing_action = "time an event";

sdk::Made<Event> record(Queue& queue) {
  constexpr cl_uint word = 0;
  if (!queue.stamp_queue) {
    KERNPORT_LET(stamp, Buffer::allocate(queue.device, sizeof word));
    KERNPORT_LET(stamp_queue, queue.device.create_queue(CL_QUEUE_PROFILING_ENABLE));
    queue.stamp = std::move(stamp);
    queue.stamp_queue = std::move(stamp_queue);
  }
  KERNPORT_LET(reached, queue.record());
  cl_event after = reached->handle.get();
  cl_event stamped = nullptr;
  KERNPORT_TRY(check(timing_action, api().clEnqueueFillBuffer(
                                        queue.stamp_queue.get(), queue.stamp->memory.get(), &word,
                                        sizeof word, 0, sizeof word, 1, &after, &stamped)));
  Event event{Owned<cl_event>(stamped)};
  KERNPORT_TRY(check(timing_action, api().clFlush(queue.stamp_queue.get())));
  KERNPORT_TRY(queue.wait(event));
  return std::make_unique<Event>(std::move(event));
}

Result<cl_ulong> nanoseconds_at(const Event& event) {
  cl_ulong time = 0;
  KERNPORT_TRY(check(timing_action,
                     api().clGetEventProfilingInfo(event.handle.get(), CL_PROFILING_COMMAND_END,
                                                   sizeof time, &time, nullptr)));
  return time;
}

Result<double> seconds_between(Event& from, Event& to) {
  KERNPORT_LET(start, nanoseconds_at(from));
  KERNPORT_LET(end, nanoseconds_at(to));
  return static_cast<double>(static_cast<cl_long>(end - start)) * 1e-9;
}

}  // namespace

sdk::Extension timing_extension() {
  return sdk::make_timing_extension<Queue, Event, record, seconds_between>();
}

}  // namespace kernport::opencl
