// Every way in which the plugin waits. Level Zero orders nothing unasked, not even within a list.
// The tests remove each use of these functions in turn, and expect a failure.
#pragma once

#include <limits>

#include "api.hpp"

namespace kernport::level_zero {

inline constexpr std::uint64_t forever = std::numeric_limits<std::uint64_t>::max();

inline Result<> wait_on_host(ze_event_handle_t event) {
  return check("wait for an event", api().zeEventHostSynchronize(event, forever));
}

inline Result<> wait_on_host(ze_command_queue_handle_t queue) {
  return check("finish a command queue", api().zeCommandQueueSynchronize(queue, forever));
}

// Later commands of the list start after the event.
inline Result<> wait_in_list(List list, ze_event_handle_t event) {
  return check("make a queue wait", api().zeCommandListAppendWaitOnEvents(list, 1, &event));
}

// Later commands of the list start after the earlier ones.
inline Result<> wait_in_list(List list) {
  return check("order commands", api().zeCommandListAppendBarrier(list, nullptr, 0, nullptr));
}

}  // namespace kernport::level_zero
