// How a kernel gets its arguments, and joins a list.
#include <fmt/core.h>

#include "backend.hpp"

namespace kernport::level_zero {
namespace {

Result<> set_argument(const Kernel& kernel, std::uint32_t index, std::size_t size,
                      const void* value) {
  const ze_result_t code = api().zeKernelSetArgumentValue(kernel.handle.get(), index, size, value);
  if (code == ZE_RESULT_SUCCESS) return {};
  return failure(fmt::format("pass argument {} of {}", index, kernel.name), code);
}

Result<> set_arguments(const Kernel& kernel, sdk::Arguments arguments, std::uint32_t shared_bytes) {
  if (arguments.size() + (shared_bytes != 0 ? 1 : 0) != kernel.parameter_count) {
    return sdk::fail(Status::bad_input,
                     fmt::format("{} takes {} arguments, but was given {}{}", kernel.name,
                                 kernel.parameter_count, arguments.size(),
                                 shared_bytes != 0 ? " and its shared memory" : ""));
  }
  std::uint32_t index = 0;
  for (const sdk::Argument& argument : arguments) {
    if (const Buffer* buffer = sdk::buffer_of<Buffer>(argument)) {
      const void* const address = buffer->at(argument.offset);
      KERNPORT_TRY(set_argument(kernel, index++, sizeof address, &address));
    } else {
      KERNPORT_TRY(set_argument(kernel, index++, argument.size, argument.value));
    }
  }
  return shared_bytes != 0 ? set_argument(kernel, index, shared_bytes, nullptr) : Result<>();
}

}  // namespace

Result<> Kernel::append_to(List list, const kernport_launch_shape& shape,
                           sdk::Arguments arguments) {
  const auto& [x, y, z] = shape.group_size;
  const ze_group_count_t count{shape.group_count[0], shape.group_count[1], shape.group_count[2]};
  const std::lock_guard lock(arguments_mutex);
  KERNPORT_TRY(set_arguments(*this, arguments, shape.shared_memory_bytes));
  if (const ze_result_t code = api().zeKernelSetGroupSize(handle.get(), x, y, z))
    return failure(fmt::format("launch {} in groups of {}x{}x{}", name, x, y, z), code);
  return check("launch a kernel", api().zeCommandListAppendLaunchKernel(list, handle.get(), &count,
                                                                        nullptr, 0, nullptr));
}

Command Kernel::command(const kernport_launch_shape& shape, sdk::Arguments arguments) {
  std::vector kept(arguments.begin(), arguments.end());
  std::vector<std::shared_ptr<std::string>> values;
  for (sdk::Argument& argument : kept) {
    if (argument.buffer != nullptr) continue;
    values.push_back(
        std::make_shared<std::string>(static_cast<const char*>(argument.value), argument.size));
    argument.value = values.back()->data();
  }
  return [this, shape, kept = std::move(kept), values = std::move(values)](List list) {
    return append_to(list, shape, kept);
  };
}

}  // namespace kernport::level_zero
