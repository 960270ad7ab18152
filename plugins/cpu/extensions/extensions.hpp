// The plugin's extensions, one file each.
#pragma once

#include "backend.hpp"

namespace kernport::cpu {

sdk::Extension borrow_extension();
sdk::Extension cooperative_extension();
sdk::Extension fill_extension();
sdk::Extension free_memory_extension();
sdk::Extension global_extension();
sdk::Extension host_call_extension();
sdk::Extension link_extension();
sdk::Extension managed_extension();
sdk::Extension native_extension();
sdk::Extension occupancy_extension();
sdk::Extension pinned_extension();
sdk::Extension priority_extension();
sdk::Extension strided_copy_extension();
sdk::Extension timing_extension();

}  // namespace kernport::cpu
