// What a kernel needs, and why it cannot be launched.
#include <fmt/core.h>

#include <limits>

#include "backend.hpp"

namespace kernport::hip {

Result<kernport_kernel_info> Kernel::describe() const {
  kernport_kernel_info info{};
  const auto get = [&](auto& member, hipFunction_attribute which) {
    int value = 0;
    Result<> got =
        device->call("describe a kernel", &Api::hipFuncGetAttribute, &value, which, handle);
    member = value;
    return got;
  };
  KERNPORT_TRY(get(info.max_group_items, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
  KERNPORT_TRY(get(info.registers, HIP_FUNC_ATTRIBUTE_NUM_REGS));
  KERNPORT_TRY(get(info.private_bytes, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES));
  KERNPORT_TRY(get(info.shared_memory_bytes, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
  return info;
}

Result<> Kernel::check(const kernport_launch_shape& shape) const {
  constexpr std::uint64_t most = std::numeric_limits<std::uint32_t>::max();
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t items = std::uint64_t{shape.group_count[axis]} * shape.group_size[axis];
    if (items > most) {
      return sdk::fail(Status::bad_input,
                       fmt::format("the kernel '{}' would have {} items along axis {}, and HIP "
                                   "allows {}",
                                   signature.name, items, axis, most));
    }
  }
  return {};
}

Failure Kernel::refusal(hipError_t code, const kernport_launch_shape& shape) const {
  const auto& size = shape.group_size;
  const std::string action = fmt::format("launch the kernel '{}' in groups of {} x {} x {}",
                                         signature.name, size[0], size[1], size[2]);
  return device->api.failure(action.c_str(), code);
}

}  // namespace kernport::hip
