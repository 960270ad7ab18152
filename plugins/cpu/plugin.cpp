// The entry of the CPU plugin, and its extensions.
#include <kernport/sdk/plugin.hpp>

#include "blas/openblas.hpp"
#include "dnn/extension.hpp"
#include "extensions/extensions.hpp"

namespace kernport::cpu {

const void* Device::extension(const Device* /*device*/, std::string_view name) {
  if (const void* found = sdk::find_extension(name, {blas_extension()})) return found;
#ifndef _WIN32  // A DLL does not record the sizes of its variables.
  if (const void* found = sdk::find_extension(name, {global_extension()})) return found;
#endif
  if (const void* found = sdk::find_extension(name, {dnn_extension()})) return found;
  return sdk::find_extension(
      name, {borrow_extension(), cooperative_extension(), fill_extension(), free_memory_extension(),
             host_call_extension(), link_extension(), managed_extension(), native_extension(),
             occupancy_extension(), pinned_extension(), priority_extension(),
             strided_copy_extension(), timing_extension()});
}

constexpr kernport_plugin table =
    sdk::make_table<Device, Compiler, Buffer, Module, Kernel, Queue, Event>(
        "The host's cores, through the system's C compiler");

}  // namespace kernport::cpu

KERNPORT_PLUGIN(kernport::cpu::table)
