// A module is a built program.
#include <algorithm>
#include <array>

#include "backend.hpp"
#include "driver/program.hpp"

namespace kernport::opencl {
namespace {

// NVIDIA's driver may answer 256 whatever the kernel, though it fits one to the size it requires.
std::uint32_t most_items_of(cl_kernel kernel, cl_device_id device) {
  const auto ask = api().clGetKernelWorkGroupInfo;
  auto most = query<std::size_t>(ask, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  if (has_nvidias_driver(device)) {
    const auto [x, y, z] =
        query<std::array<std::size_t, 3>>(ask, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    most = std::max(most, x * y * z);
  }
  return static_cast<std::uint32_t>(most);
}

}  // namespace

sdk::Made<Module> Module::load(Device& device, std::string_view binary) {
  KERNPORT_LET(package, Package::read(binary));
  KERNPORT_LET(program, load_program(device.context.get(), device.id, package));
  return std::make_unique<Module>(Module{device.id, std::move(program)});
}

sdk::Made<Kernel> Module::kernel(const std::string& name) const {
  auto handle = create("load a kernel", api().clCreateKernel, program.get(), name.c_str());
  if (!handle) {
    return handle.error().vendor_code == CL_INVALID_KERNEL_NAME ? sdk::no_such_kernel(name)
                                                                : Failure(handle.error());
  }
  const auto get = [&]<class T>(cl_kernel_work_group_info what, T /*type*/) {
    return static_cast<std::uint32_t>(
        query<T>(api().clGetKernelWorkGroupInfo, handle->get(), device, what));
  };
  auto found = std::make_unique<Kernel>();
  found->name = name;
  found->parameter_count = query<cl_uint>(api().clGetKernelInfo, handle->get(), CL_KERNEL_NUM_ARGS);
  for (cl_uint index = 0; index < found->parameter_count; ++index) {
    const auto space = query<cl_kernel_arg_address_qualifier>(
        api().clGetKernelArgInfo, handle->get(), index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    found->takes_memory.push_back(space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
                                  space == CL_KERNEL_ARG_ADDRESS_CONSTANT);
  }
  found->info = {.max_group_items = most_items_of(handle->get(), device),
                 .private_bytes = get(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong{}),
                 .shared_memory_bytes = get(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{})};
  found->handle = std::move(*handle);
  return found;
}

}  // namespace kernport::opencl
