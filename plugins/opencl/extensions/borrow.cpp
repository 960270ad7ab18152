// "borrow/1": CL_MEM_USE_HOST_PTR, on a device that was seen to keep no copy.
#include <kernport/sdk/extensions/borrow.hpp>

#include "extensions.hpp"

namespace kernport::opencl {
namespace {

sdk::Made<Buffer> borrow(Device& device, void* memory, std::uint64_t size) {
  return Buffer::make(device, size, CL_MEM_USE_HOST_PTR, memory);
}

}  // namespace

sdk::Extension borrow_extension() { return sdk::make_borrow_extension<Device, Buffer, borrow>(); }

}  // namespace kernport::opencl
