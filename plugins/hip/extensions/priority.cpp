// "priority/1". The runtime counts urgency downwards, and has one level on each side of 0.
#include <kernport/sdk/extensions/priority.hpp>

#include "extensions.hpp"

namespace kernport::hip {
namespace {

sdk::Made<Queue> create(Device& device, std::int32_t priority) {
  auto queue = std::make_unique<Queue>(device);
  KERNPORT_TRY(device.call("create a queue", &Api::hipStreamCreateWithPriority, &queue->handle,
                           hipStreamNonBlocking, -std::clamp(priority, -1, 1)));
  return queue;
}

}  // namespace

sdk::Extension priority_extension() {
  return sdk::make_priority_extension<Device, Queue, create>();
}

}  // namespace kernport::hip
