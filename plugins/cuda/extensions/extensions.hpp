// The plugin's extensions, one file each. A table is null where the driver or the GPU lacks
// something that it needs.
#pragma once

#include "backend.hpp"

namespace kernport::cuda {

sdk::Extension link_extension();

sdk::Extension cooperative_extension(const Device& device);
sdk::Extension fill_extension(const Device& device);
sdk::Extension free_memory_extension(const Device& device);
sdk::Extension global_extension(const Device& device);
sdk::Extension graph_extension(const Device& device);
sdk::Extension host_call_extension(const Device& device);
sdk::Extension image_extension(const Device& device);
sdk::Extension kernel_attribute_extension(const Device& device);
sdk::Extension managed_extension(const Device& device);
sdk::Extension native_extension(const Device& device);
sdk::Extension occupancy_extension(const Device& device);
sdk::Extension peer_copy_extension(const Device& device);
sdk::Extension persisting_cache_extension(const Device& device);
sdk::Extension pinned_extension(const Device& device);
sdk::Extension priority_extension(const Device& device);
sdk::Extension strided_copy_extension(const Device& device);
sdk::Extension timing_extension(const Device& device);

}  // namespace kernport::cuda
