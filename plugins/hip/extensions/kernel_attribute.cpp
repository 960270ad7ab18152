// "kernel_attribute/1", on a platform whose kernels must ask for the larger shared memory.
#include "shared/cuda_family/kernel_attribute.hpp"

#include "extensions.hpp"

namespace kernport::hip {
namespace {

struct AttributeSetter {
  static std::uint32_t most_bytes(const Kernel& kernel) {
    return max_shared_memory_bytes(kernel.device->ordinal);
  }

  static Result<> set(Kernel& kernel, kernport_kernel_attribute attribute, int value) {
    return kernel.device->call("set a kernel's attribute", &Api::set_attribute, kernel.handle,
                               attribute, value);
  }
};

}  // namespace

sdk::Extension kernel_attribute_extension(const Device& device) {
  return sdk::only_if(device.has(&Api::set_attribute),
                      cuda_family::kernel_attribute_extension<Kernel, AttributeSetter>());
}

}  // namespace kernport::hip
