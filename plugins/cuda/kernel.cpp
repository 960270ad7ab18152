// What a kernel needs, and why it could not be launched.
#include <fmt/core.h>

#include "backend.hpp"

namespace kernport::cuda {

Result<std::uint32_t> Kernel::attribute(CUfunction_attribute which) const {
  int value = 0;
  KERNPORT_TRY(device->call("describe a kernel", &Api::cuFuncGetAttribute, &value, which, handle));
  return value;
}

Result<kernport_kernel_info> Kernel::describe() const {
  KERNPORT_LET(items, attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
  KERNPORT_LET(registers, attribute(CU_FUNC_ATTRIBUTE_NUM_REGS));
  KERNPORT_LET(private_bytes, attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES));
  KERNPORT_LET(shared_bytes, attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
  return kernport_kernel_info{.max_group_items = items,
                              .registers = registers,
                              .private_bytes = private_bytes,
                              .shared_memory_bytes = shared_bytes};
}

Failure Kernel::refusal(CUresult code, const kernport_launch_shape& shape) const {
  const auto allowed = attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  if (!allowed || shape.shared_memory_bytes <= *allowed) {
    return device->api.failure(fmt::format("launch the kernel '{}'", signature.name).c_str(), code);
  }
  return sdk::fail(
      Status::bad_input,
      fmt::format("the kernel '{}' may ask for {} bytes of shared memory, not {}: raise its "
                  "KERNPORT_KERNEL_SHARED_MEMORY_BYTES",
                  signature.name, *allowed, shape.shared_memory_bytes),
      code);
}

}  // namespace kernport::cuda
