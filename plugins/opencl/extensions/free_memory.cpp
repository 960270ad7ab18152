// "free_memory/1": only AMD's drivers tell.
#include <kernport/sdk/extensions/free_memory.hpp>

#include "extensions.hpp"

namespace kernport::opencl {
namespace {

Result<std::uint64_t> free_bytes(Device& device) {
  // In KiB: all that is free, and then the largest block.
  const auto free =
      query_list<std::size_t>(api().clGetDeviceInfo, device.id, CL_DEVICE_GLOBAL_FREE_MEMORY_AMD);
  if (free.empty()) return sdk::fail(Status::vendor_failed, "OpenCL does not tell the free memory");
  return std::uint64_t{free.front()} * 1024;
}

}  // namespace

sdk::Extension free_memory_extension(cl_device_id device) {
  return sdk::only_if(has_extension(device, "cl_amd_device_attribute_query"),
                      sdk::make_free_memory_extension<Device, free_bytes>());
}

}  // namespace kernport::opencl
