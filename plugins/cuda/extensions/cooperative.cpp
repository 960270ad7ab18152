// "cooperative/1". The barrier is in shared/cuda_family/headers.cpp.
#include <kernport/sdk/extensions/cooperative.hpp>

#include "extensions.hpp"

namespace kernport::cuda {
namespace {

Result<> launch(Queue& queue, Kernel& kernel, const kernport_launch_shape& shape,
                sdk::Arguments arguments) {
  KERNPORT_LET(pointers, queue.parameters.point_to(kernel.signature, arguments));
  const auto& count = shape.group_count;
  const auto& size = shape.group_size;
  const CUresult code = queue.device.enter(&Api::cuLaunchCooperativeKernel, kernel.handle, count[0],
                                           count[1], count[2], size[0], size[1], size[2],
                                           shape.shared_memory_bytes, queue.handle, pointers);
  if (code != CUDA_SUCCESS) return kernel.refusal(code, shape);
  return {};
}

}  // namespace

sdk::Extension cooperative_extension(const Device& device) {
  const bool possible = device.has(&Api::cuLaunchCooperativeKernel,
                                   &Api::cuOccupancyMaxActiveBlocksPerMultiprocessor) &&
                        device.attribute(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH) != 0;
  return sdk::only_if(possible, sdk::make_cooperative_extension<Queue, Kernel, launch>());
}

}  // namespace kernport::cuda
