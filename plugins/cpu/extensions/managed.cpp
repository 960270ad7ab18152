// "managed/1": every buffer is. Host and device are one, so hints have nothing to move.
#include <kernport/sdk/extensions/managed.hpp>

#include "extensions.hpp"

namespace kernport::cpu {
namespace {

Result<> advise(Buffer& /*buffer*/, std::uint64_t /*offset*/, std::uint64_t /*size*/,
                kernport_advice /*advice*/) {
  return {};
}

Result<> prefetch(Queue& /*queue*/, Buffer& /*buffer*/, std::uint64_t /*offset*/,
                  std::uint64_t /*size*/, bool /*to_host*/) {
  return {};
}

}  // namespace

sdk::Extension managed_extension() {
  return sdk::make_managed_extension<Device, Buffer, Queue, Buffer::allocate_mapped, advise,
                                     prefetch>();
}

}  // namespace kernport::cpu
