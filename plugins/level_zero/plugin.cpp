// The entry of the Level Zero plugin, and its extensions.
#include <kernport/sdk/plugin.hpp>

#include "extensions/extensions.hpp"

namespace kernport::level_zero {

const void* Device::extension(const Device* device, std::string_view name) {
  if (device == nullptr) return nullptr;
  const Gpu& gpu = device->gpu;
  return sdk::find_extension(
      name, {fill_extension(gpu), graph_extension(), host_call_extension(), managed_extension(gpu),
             native_extension(), pinned_extension(), priority_extension(), strided_copy_extension(),
             timing_extension(gpu)});
}

constexpr kernport_plugin table =
    sdk::make_table<Device, Compiler, Buffer, Module, Kernel, Queue, Event>(
        "Intel GPUs, through Level Zero");

}  // namespace kernport::level_zero

KERNPORT_PLUGIN(kernport::level_zero::table)
