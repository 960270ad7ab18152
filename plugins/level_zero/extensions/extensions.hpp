// The plugin's extensions, one file each.
#pragma once

#include "backend.hpp"

namespace kernport::level_zero {

sdk::Extension fill_extension(const Gpu& gpu);
sdk::Extension graph_extension();
sdk::Extension host_call_extension();
sdk::Extension managed_extension(const Gpu& gpu);
sdk::Extension native_extension();
sdk::Extension pinned_extension();
sdk::Extension priority_extension();
sdk::Extension strided_copy_extension();
sdk::Extension timing_extension(const Gpu& gpu);

}  // namespace kernport::level_zero
