// The plugin's extensions, one file each.
#pragma once

#include "backend.hpp"

namespace kernport::opencl {

sdk::Extension borrow_extension();
sdk::Extension fill_extension();
sdk::Extension free_memory_extension(cl_device_id device);
sdk::Extension host_call_extension();
sdk::Extension image_extension();
sdk::Extension link_extension();
sdk::Extension managed_extension(cl_device_id device);
sdk::Extension native_extension();
sdk::Extension pinned_extension();
sdk::Extension priority_extension(cl_device_id device);
sdk::Extension strided_copy_extension();
sdk::Extension timing_extension();

}  // namespace kernport::opencl
