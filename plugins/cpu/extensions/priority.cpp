// "priority/1": whenever a job ends, the most urgent queue that has one goes next.
#include <kernport/sdk/extensions/priority.hpp>

#include "extensions.hpp"

namespace kernport::cpu {

sdk::Extension priority_extension() {
  return sdk::make_priority_extension<Device, Queue, Queue::create>();
}

}  // namespace kernport::cpu
