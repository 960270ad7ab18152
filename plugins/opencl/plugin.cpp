// The entry of the OpenCL plugin, and its extensions.
#include <kernport/sdk/plugin.hpp>

#include "blas/clblast.hpp"
#include "extensions/extensions.hpp"

namespace kernport::opencl {

const void* Device::extension(const Device* device, std::string_view name) {
  if (device == nullptr) return sdk::find_extension(name, {link_extension()});
  if (const void* found = sdk::find_extension(name, {blas_extension()})) return found;
  const auto has = [&](cl_device_info what) {
    return device_value<cl_bool>(device->id, what) != 0;
  };
  return sdk::find_extension(
      name,
      {sdk::only_if((device->features & KERNPORT_FEATURE_HOST_MEMORY) != 0, borrow_extension()),
       fill_extension(), free_memory_extension(device->id), host_call_extension(),
       sdk::only_if(has(CL_DEVICE_IMAGE_SUPPORT), image_extension()),
       sdk::only_if(has(CL_DEVICE_LINKER_AVAILABLE), link_extension()),
       managed_extension(device->id), native_extension(), pinned_extension(),
       priority_extension(device->id), strided_copy_extension(), timing_extension()});
}

constexpr kernport_plugin table =
    sdk::make_table<Device, Compiler, Buffer, Module, Kernel, Queue, Event>(
        "Any device with OpenCL 1.2 or later");

}  // namespace kernport::opencl

KERNPORT_PLUGIN(kernport::opencl::table)
