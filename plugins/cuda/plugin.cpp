// The entry of the CUDA plugin, and its extensions.
#include <kernport/sdk/plugin.hpp>

#include "blas/cublas.hpp"
#include "dnn/extension.hpp"
#include "extensions/extensions.hpp"
#include "shared/cuda_family/template.hpp"

namespace kernport::cuda {

const void* Device::extension(const Device* device, std::string_view name) {
  const void* table =
      sdk::find_extension(name, {link_extension(), cuda_family::template_extension<Compiler>()});
  if (table != nullptr || device == nullptr) return table;
  if (const void* found = sdk::find_extension(name, {dnn_extension()})) return found;
  if (const void* found = sdk::find_extension(name, {blas_extension()})) return found;
  return sdk::find_extension(
      name,
      {cooperative_extension(*device), fill_extension(*device), free_memory_extension(*device),
       global_extension(*device), graph_extension(*device), host_call_extension(*device),
       image_extension(*device), kernel_attribute_extension(*device), managed_extension(*device),
       native_extension(*device), occupancy_extension(*device), peer_copy_extension(*device),
       persisting_cache_extension(*device), pinned_extension(*device), priority_extension(*device),
       strided_copy_extension(*device), timing_extension(*device)});
}

constexpr kernport_plugin table =
    sdk::make_table<Device, Compiler, Buffer, Module, Kernel, Queue, Event>(
        "NVIDIA GPUs, through the CUDA driver and NVRTC");

}  // namespace kernport::cuda

KERNPORT_PLUGIN(kernport::cuda::table)
