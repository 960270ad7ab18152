// "priority/1": a queue is low, normal or high.
#include <kernport/sdk/extensions/priority.hpp>

#include "extensions.hpp"

namespace kernport::level_zero {
namespace {

sdk::Made<Queue> create_with_priority(Device& device, std::int32_t priority) {
  if (priority == 0) return Queue::create(device);
  return Queue::create(device, priority > 0 ? ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH
                                            : ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW);
}

}  // namespace

sdk::Extension priority_extension() {
  return sdk::make_priority_extension<Device, Queue, create_with_priority>();
}

}  // namespace kernport::level_zero
