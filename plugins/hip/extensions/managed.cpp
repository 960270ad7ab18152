// "managed/1". Only where the host may touch one such buffer while the GPU works on another.
#include <fmt/core.h>

#include <kernport/sdk/extensions/managed.hpp>

#include "extensions.hpp"

namespace kernport::hip {
namespace {

Result<sdk::Mapped<Buffer>> allocate_managed(Device& device, std::uint64_t size) {
  sdk::Mapped<Buffer> mapped{std::make_unique<Buffer>(device), nullptr};
  KERNPORT_TRY(device.call("allocate managed memory", &Api::hipMallocManaged, &mapped.memory, size,
                           hipMemAttachGlobal));
  mapped.buffer->handle = mapped.memory;
  return mapped;
}

Result<> advise(Buffer& buffer, std::uint64_t offset, std::uint64_t size, kernport_advice advice) {
  const int place = advice == KERNPORT_ADVICE_PREFER_HOST ? hipCpuDeviceId : buffer.device.ordinal;
  const auto give = [&](hipMemoryAdvise hint) {
    return buffer.device.call("advise on managed memory", &Api::hipMemAdvise,
                              buffer.pointer(offset), size, hint, place);
  };
  switch (advice) {
    case KERNPORT_ADVICE_NONE:
      KERNPORT_TRY(give(hipMemAdviseUnsetReadMostly));
      return give(hipMemAdviseUnsetPreferredLocation);
    case KERNPORT_ADVICE_READ_MOSTLY: return give(hipMemAdviseSetReadMostly);
    case KERNPORT_ADVICE_PREFER_DEVICE:
    case KERNPORT_ADVICE_PREFER_HOST: return give(hipMemAdviseSetPreferredLocation);
    default: return sdk::fail(Status::unsupported, fmt::format("HIP has no advice {}", advice));
  }
}

Result<> prefetch(Queue& queue, Buffer& buffer, std::uint64_t offset, std::uint64_t size,
                  bool to_host) {
  constexpr const char* action = "prefetch managed memory";
  KERNPORT_TRY(queue.outside_graphs(action));
  return queue.device.call(action, &Api::hipMemPrefetchAsync, buffer.pointer(offset), size,
                           to_host ? hipCpuDeviceId : queue.device.ordinal, queue.handle);
}

}  // namespace

sdk::Extension managed_extension(const Device& device) {
  return sdk::only_if(
      device.has_attribute(hipDeviceAttributeConcurrentManagedAccess),
      sdk::make_managed_extension<Device, Buffer, Queue, allocate_managed, advise, prefetch>());
}

}  // namespace kernport::hip
