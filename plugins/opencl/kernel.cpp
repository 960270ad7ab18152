// How a kernel gets its arguments.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "backend.hpp"

namespace kernport::opencl {
namespace {

Result<> set_argument(const Kernel& kernel, cl_uint index, std::size_t size, const void* value) {
  const cl_int code = api().clSetKernelArg(kernel.handle.get(), index, size, value);
  if (code == CL_SUCCESS) return {};
  return failure(fmt::format("pass argument {} of {}", index, kernel.name), code);
}

Result<> check_count(const Kernel& kernel, sdk::Arguments arguments, bool with_shared_memory) {
  const std::size_t samplers =
      std::count_if(arguments.begin(), arguments.end(), [](const sdk::Argument& argument) {
        const View* view = sdk::view_of<View>(argument);
        return view != nullptr && view->sampler;
      });
  if (arguments.size() + samplers + (with_shared_memory ? 1 : 0) == kernel.parameter_count)
    return {};
  return sdk::fail(Status::bad_input,
                   fmt::format("{} takes {} arguments, but was given {}{}{}", kernel.name,
                               kernel.parameter_count, arguments.size() + samplers,
                               samplers != 0 ? " (a texture is two)" : "",
                               with_shared_memory ? " and its shared memory" : ""));
}

// The driver would follow it as a cl_mem. It refuses other sizes itself, and takes a null pointer.
Result<> check_value(const Kernel& kernel, cl_uint index, const sdk::Argument& argument) {
  const void* const null = nullptr;
  if (!kernel.takes_memory[index] || argument.size != sizeof(cl_mem) ||
      std::memcmp(argument.value, &null, sizeof(cl_mem)) == 0)
    return {};
  return sdk::fail(
      Status::bad_input,
      fmt::format("argument {} of {} must be a buffer or a view, not a value", index, kernel.name));
}

}  // namespace

Result<std::vector<Owned<cl_mem>>> Kernel::set_arguments(sdk::Arguments arguments,
                                                         std::uint32_t shared_memory_bytes) const {
  KERNPORT_TRY(check_count(*this, arguments, shared_memory_bytes != 0));
  std::vector<Owned<cl_mem>> tails;
  cl_uint index = 0;
  for (const sdk::Argument& argument : arguments) {
    if (const View* view = sdk::view_of<View>(argument)) {
      KERNPORT_TRY(set_argument(*this, index++, sizeof(cl_mem), &view->image));
      if (cl_sampler sampler = view->sampler.get()) {
        KERNPORT_TRY(set_argument(*this, index++, sizeof(cl_sampler), &sampler));
      }
      continue;
    }
    if (argument.buffer == nullptr) {
      KERNPORT_TRY(check_value(*this, index, argument));
      KERNPORT_TRY(set_argument(*this, index++, argument.size, argument.value));
      continue;
    }
    const Buffer& buffer = sdk::object<Buffer>(argument.buffer);
    cl_mem memory = buffer.memory.get();
    if (argument.offset != 0) {
      KERNPORT_LET(tail, buffer.tail(argument.offset));
      memory = tails.emplace_back(std::move(tail)).get();
    }
    KERNPORT_TRY(set_argument(*this, index++, sizeof(cl_mem), &memory));
  }
  if (shared_memory_bytes != 0)
    KERNPORT_TRY(set_argument(*this, index, shared_memory_bytes, nullptr));
  return tails;
}

}  // namespace kernport::opencl
