// "timing/1": the device writes its clock to host memory, and then signals the event.
#include <kernport/sdk/extensions/timing.hpp>

#include "extensions.hpp"

namespace kernport::level_zero {
namespace {

Result<> stamp_and_raise(const Slot& slot, List list) {
  return check("time an event", api().zeCommandListAppendWriteGlobalTimestamp(
                                    list, slot.stamp, slot.event.get(), 0, nullptr));
}

sdk::Made<Event> record_timed(Queue& queue) {
  KERNPORT_LET(signal, queue.mark(stamp_and_raise));
  return std::make_unique<Event>(Event{queue.device.gpu, std::move(signal)});
}

// The clock has few bits and wraps, so the events are taken to lie as near each other as they can.
Result<double> seconds_between(Event& from, Event& to) {
  const std::uint32_t unused_bits = 64 - from.gpu.tick_bits;
  const std::uint64_t difference = *to.signal->stamp - *from.signal->stamp;
  const std::int64_t ticks = static_cast<std::int64_t>(difference << unused_bits) >> unused_bits;
  return static_cast<double>(ticks) * from.gpu.tick_seconds;
}

}  // namespace

sdk::Extension timing_extension(const Gpu& gpu) {
  return sdk::only_if(gpu.tick_bits > 0 && gpu.tick_bits <= 64 && gpu.tick_seconds > 0,
                      sdk::make_timing_extension<Queue, Event, record_timed, seconds_between>());
}

}  // namespace kernport::level_zero
