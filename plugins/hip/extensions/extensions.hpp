// The plugin's extensions, one file each.
#pragma once

#include "backend.hpp"

namespace kernport::hip {

sdk::Extension fill_extension();
sdk::Extension free_memory_extension();
sdk::Extension global_extension();
sdk::Extension native_extension();
sdk::Extension occupancy_extension();
sdk::Extension peer_copy_extension();
sdk::Extension pinned_extension();
sdk::Extension priority_extension();
sdk::Extension strided_copy_extension();
sdk::Extension timing_extension();

// These tables are null where the runtime or the GPU lacks something.
sdk::Extension cooperative_extension(const Device& device);
sdk::Extension graph_extension(const Device& device);
sdk::Extension host_call_extension(const Device& device);
sdk::Extension image_extension(const Device& device);
sdk::Extension kernel_attribute_extension(const Device& device);
sdk::Extension managed_extension(const Device& device);

}  // namespace kernport::hip
