// The entry of the HIP plugin, and its extensions.
#include <kernport/sdk/plugin.hpp>

#include "extensions/extensions.hpp"
#include "shared/cuda_family/template.hpp"

namespace kernport::hip {

const void* Device::extension(const Device* device, std::string_view name) {
  if (device == nullptr)
    return sdk::find_extension(name, {cuda_family::template_extension<Compiler>()});
  return sdk::find_extension(
      name,
      {cooperative_extension(*device), fill_extension(), free_memory_extension(),
       global_extension(), graph_extension(*device), host_call_extension(*device),
       image_extension(*device), kernel_attribute_extension(*device), managed_extension(*device),
       native_extension(), occupancy_extension(), peer_copy_extension(), pinned_extension(),
       priority_extension(), strided_copy_extension(), cuda_family::template_extension<Compiler>(),
       timing_extension()});
}

constexpr kernport_plugin table =
    sdk::make_table<Device, Compiler, Buffer, Module, Kernel, Queue, Event>(
        "AMD GPUs, through HIP and hiprtc");

}  // namespace kernport::hip

KERNPORT_PLUGIN(kernport::hip::table)
