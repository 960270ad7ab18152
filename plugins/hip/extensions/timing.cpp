// "timing/1". Events that are made without hipEventDisableTiming read the GPU's clock.
#include <kernport/sdk/extensions/timing.hpp>

#include "extensions.hpp"

namespace kernport::hip {
namespace {

sdk::Made<Event> record(Queue& queue) { return queue.record(hipEventDefault); }

Result<double> seconds_between(Event& from, Event& to) {
  float milliseconds = 0;
  KERNPORT_TRY(from.device.call("time two events", &Api::hipEventElapsedTime, &milliseconds,
                                from.handle, to.handle));
  return milliseconds / 1e3;
}

}  // namespace

sdk::Extension timing_extension() {
  return sdk::make_timing_extension<Queue, Event, record, seconds_between>();
}

}  // namespace kernport::hip
