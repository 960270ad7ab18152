// "pinned/1": host allocations, which kernels reach too.
#include <kernport/sdk/extensions/pinned.hpp>

#include "extensions.hpp"

namespace kernport::level_zero {
namespace {

Result<sdk::Mapped<Buffer>> allocate_pinned(Device& device, std::uint64_t size) {
  KERNPORT_LET(memory, allocate_on_host(device.context.get(), size));
  void* const address = memory.get();
  return sdk::Mapped<Buffer>{Buffer::owning(device, std::move(memory)), address};
}

}  // namespace

sdk::Extension pinned_extension() {
  return sdk::make_pinned_extension<Device, Buffer, allocate_pinned, /*kernels_reach_it=*/true>();
}

}  // namespace kernport::level_zero
