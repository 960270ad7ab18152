// "kernel_attribute/1". How much shared memory a kernel may ask for, and prefers.
#include "shared/cuda_family/kernel_attribute.hpp"

#include "extensions.hpp"

namespace kernport::cuda {
namespace {

struct AttributeSetter {
  static std::uint32_t most_bytes(const Kernel& kernel) {
    return kernel.device->attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  }

  static Result<> set(Kernel& kernel, kernport_kernel_attribute attribute, int value) {
    return kernel.device->call("set a kernel's attribute", &Api::cuFuncSetAttribute, kernel.handle,
                               attribute == KERNPORT_KERNEL_SHARED_MEMORY_BYTES
                                   ? CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
                                   : CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                               value);
  }
};

}  // namespace

sdk::Extension kernel_attribute_extension(const Device& device) {
  return sdk::only_if(device.has(&Api::cuFuncSetAttribute),
                      cuda_family::kernel_attribute_extension<Kernel, AttributeSetter>());
}

}  // namespace kernport::cuda
