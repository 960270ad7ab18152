// "kernel_attribute/1". How much shared memory a kernel may ask for, and prefers.
#include <fmt/core.h>

#include <kernport/sdk/extensions/kernel_attribute.hpp>

#include "extensions.hpp"

namespace kernport::cuda {
namespace {

Result<> set_up_to(std::uint64_t limit, const char* unit, Kernel& kernel,
                   CUfunction_attribute attribute, std::uint64_t value) {
  if (value > limit) {
    return sdk::fail(Status::bad_input,
                     fmt::format("the kernel '{}' can have at most {} {} of shared memory, not {}",
                                 kernel.signature.name, limit, unit, value));
  }
  return kernel.device->call("set a kernel's attribute", &Api::cuFuncSetAttribute, kernel.handle,
                             attribute, static_cast<int>(value));
}

Result<> set(Kernel& kernel, kernport_kernel_attribute attribute, std::uint64_t value) {
  switch (attribute) {
    case KERNPORT_KERNEL_SHARED_MEMORY_BYTES: {
      KERNPORT_LET(declared, kernel.attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
      const std::uint32_t most =
          kernel.device->attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
      return set_up_to(most - declared, "more bytes", kernel,
                       CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, value);
    }
    case KERNPORT_KERNEL_SHARED_MEMORY_PERCENT:
      return set_up_to(100, "percent", kernel, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                       value);
    default:
      return sdk::fail(Status::unsupported,
                       fmt::format("CUDA has no kernel attribute {}", attribute));
  }
}

}  // namespace

sdk::Extension kernel_attribute_extension(const Device& device) {
  return sdk::only_if(device.has(&Api::cuFuncSetAttribute),
                      sdk::make_kernel_attribute_extension<Kernel, set>());
}

}  // namespace kernport::cuda
