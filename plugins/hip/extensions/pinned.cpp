// "pinned/1". Every GPU reaches the memory, at the address that the host does.
#include <kernport/sdk/extensions/pinned.hpp>

#include "extensions.hpp"

namespace kernport::hip {
namespace {

Result<sdk::Mapped<Buffer>> allocate_pinned(Device& device, std::uint64_t size) {
  void* memory = nullptr;
  auto buffer = Buffer::borrow(device, memory);
  KERNPORT_TRY(device.call("allocate pinned memory", &Api::hipHostMalloc, &memory, size,
                           hipHostMallocPortable | hipHostMallocMapped));
  buffer->handle = buffer->pinned.handle = memory;
  return sdk::Mapped<Buffer>{std::move(buffer), memory};
}

}  // namespace

sdk::Extension pinned_extension() {
  return sdk::make_pinned_extension<Device, Buffer, allocate_pinned, true>();
}

}  // namespace kernport::hip
