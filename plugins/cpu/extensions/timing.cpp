// "timing/1": the queue's thread reads the steady clock.
#include <kernport/sdk/extensions/timing.hpp>

#include "extensions.hpp"

namespace kernport::cpu {
namespace {

using Clock = std::chrono::steady_clock;

sdk::Made<Event> record(Queue& queue) {
  auto time = std::make_shared<Clock::time_point>();
  queue.timeline->submit_errand([time] { *time = Clock::now(); });
  return std::make_unique<Event>(Event{queue.timeline->milestone(), std::move(time)});
}

Result<double> seconds_between(Event& from, Event& to) {
  return std::chrono::duration<double>(*to.time - *from.time).count();
}

}  // namespace

sdk::Extension timing_extension() {
  return sdk::make_timing_extension<Queue, Event, record, seconds_between>();
}

}  // namespace kernport::cpu
