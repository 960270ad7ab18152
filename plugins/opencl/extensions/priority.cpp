// "priority/1": the three levels of cl_khr_priority_hints.
#include <array>
#include <kernport/sdk/extensions/priority.hpp>

#include "extensions.hpp"

namespace kernport::opencl {
namespace {

bool has_priority_hints(cl_device_id device) {
  return api().clCreateCommandQueueWithProperties != nullptr && has_version(device, "2.0") &&
         has_extension(device, "cl_khr_priority_hints");
}

cl_queue_priority_khr level_of(std::int32_t priority) {
  if (priority == 0) return CL_QUEUE_PRIORITY_MED_KHR;
  return priority > 0 ? CL_QUEUE_PRIORITY_HIGH_KHR : CL_QUEUE_PRIORITY_LOW_KHR;
}

sdk::Made<Queue> create_queue(Device& device, std::int32_t priority) {
  const std::array<cl_queue_properties, 3> properties{CL_QUEUE_PRIORITY_KHR, level_of(priority), 0};
  KERNPORT_LET(handle, create("create a queue", api().clCreateCommandQueueWithProperties,
                              device.context.get(), device.id, properties.data()));
  return std::make_unique<Queue>(device, std::move(handle));
}

}  // namespace

sdk::Extension priority_extension(cl_device_id device) {
  return sdk::only_if(has_priority_hints(device),
                      sdk::make_priority_extension<Device, Queue, create_queue>());
}

}  // namespace kernport::opencl
