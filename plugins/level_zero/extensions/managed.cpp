// "managed/1": shared allocations, which move between the host and the device.
#include <kernport/sdk/extensions/managed.hpp>

#include "extensions.hpp"

namespace kernport::level_zero {
namespace {

Result<sdk::Mapped<Buffer>> allocate_managed(Device& device, std::uint64_t size) {
  const ze_device_mem_alloc_desc_t on_device{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  const ze_host_mem_alloc_desc_t on_host{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  KERNPORT_LET(memory,
               allocate("allocate managed memory", api().zeMemAllocShared, device.context.get(),
                        &on_device, &on_host, size, allocation_alignment, device.gpu.handle));
  void* const address = memory.get();
  return sdk::Mapped<Buffer>{Buffer::owning(device, std::move(memory)), address};
}

// Level Zero 1.0 cannot prefer the host, only stop preferring the device.
std::vector<ze_memory_advice_t> hints_for(kernport_advice advice) {
  switch (advice) {
    case KERNPORT_ADVICE_READ_MOSTLY: return {ZE_MEMORY_ADVICE_SET_READ_MOSTLY};
    case KERNPORT_ADVICE_PREFER_DEVICE: return {ZE_MEMORY_ADVICE_SET_PREFERRED_LOCATION};
    case KERNPORT_ADVICE_PREFER_HOST: return {ZE_MEMORY_ADVICE_CLEAR_PREFERRED_LOCATION};
    default: return {ZE_MEMORY_ADVICE_CLEAR_READ_MOSTLY, ZE_MEMORY_ADVICE_CLEAR_PREFERRED_LOCATION};
  }
}

// Advice is a command, so it needs a queue.
Result<> advise(Buffer& buffer, std::uint64_t offset, std::uint64_t size, kernport_advice advice) {
  KERNPORT_LET(queue, Queue::create(buffer.device));
  for (const ze_memory_advice_t hint : hints_for(advice)) {
    KERNPORT_TRY(check("take advice",
                       api().zeCommandListAppendMemAdvise(queue->list, buffer.device.gpu.handle,
                                                          buffer.at(offset), size, hint)));
  }
  return {};
}

// Pages come to the host only as it touches them.
Result<> prefetch(Queue& queue, Buffer& buffer, std::uint64_t offset, std::uint64_t size,
                  bool to_host) {
  if (to_host) return {};
  return queue.append([start = buffer.at(offset), size](List list) {
    return check("prefetch memory", api().zeCommandListAppendMemoryPrefetch(list, start, size));
  });
}

}  // namespace

sdk::Extension managed_extension(const Gpu& gpu) {
  return sdk::only_if(
      gpu.has_shared_allocations,
      sdk::make_managed_extension<Device, Buffer, Queue, allocate_managed, advise, prefetch>());
}

}  // namespace kernport::level_zero
