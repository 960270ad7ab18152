// "cooperative/1". The barrier is in shared/cuda_family/headers.cpp.
#include <kernport/sdk/extensions/cooperative.hpp>

#include "extensions.hpp"

namespace kernport::hip {
namespace {

Result<> launch(Queue& queue, Kernel& kernel, const kernport_launch_shape& shape,
                sdk::Arguments arguments) {
  KERNPORT_TRY(queue.outside_graphs("hold a cooperative launch"));
  KERNPORT_LET(pointers, queue.parameters.point_to(kernel.signature, arguments));
  const auto& [groups_x, groups_y, groups_z] = shape.group_count;
  const auto& [items_x, items_y, items_z] = shape.group_size;
  const hipError_t code = queue.device.enter(
      &Api::hipModuleLaunchCooperativeKernel, kernel.handle, groups_x, groups_y, groups_z, items_x,
      items_y, items_z, shape.shared_memory_bytes, queue.handle, pointers);
  if (code != hipSuccess) return kernel.refusal(code, shape);
  return {};
}

}  // namespace

sdk::Extension cooperative_extension(const Device& device) {
  const bool possible = device.has(&Api::hipModuleLaunchCooperativeKernel) &&
                        device.has_attribute(hipDeviceAttributeCooperativeLaunch);
  return sdk::only_if(possible, sdk::make_cooperative_extension<Queue, Kernel, launch>());
}

}  // namespace kernport::hip
