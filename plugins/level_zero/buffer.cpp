// A buffer is an address. A driver may find memory for it only when it is made resident, so that is
// done at once, and a shortage is reported here.
#include "backend.hpp"

namespace kernport::level_zero {

std::unique_ptr<Buffer> Buffer::owning(Device& device, Allocation allocation) {
  void* const address = allocation.get();
  return std::make_unique<Buffer>(Buffer{device, address, std::move(allocation)});
}

sdk::Made<Buffer> Buffer::allocate(Device& device, std::uint64_t size) {
  const std::string action = "allocate " + std::to_string(size) + " bytes";
  const ze_device_mem_alloc_desc_t plain{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  ze_context_handle_t context = device.context.get();
  KERNPORT_LET(memory, level_zero::allocate(action, api().zeMemAllocDevice, context, &plain, size,
                                            allocation_alignment, device.gpu.handle));
  KERNPORT_TRY(check(
      action, api().zeContextMakeMemoryResident(context, device.gpu.handle, memory.get(), size)));
  return owning(device, std::move(memory));
}

}  // namespace kernport::level_zero
