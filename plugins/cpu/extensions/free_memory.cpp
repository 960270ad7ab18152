// "free_memory/1": what one more large allocation could have.
#include <kernport/sdk/extensions/free_memory.hpp>

#include "extensions.hpp"

namespace kernport::cpu {
namespace {

Result<std::uint64_t> free_bytes(Device& /*device*/) { return allocatable_memory(); }

}  // namespace

sdk::Extension free_memory_extension() {
  return sdk::make_free_memory_extension<Device, free_bytes>();
}

}  // namespace kernport::cpu
