// "occupancy/1": a thread runs one group at a time, of one item.
#include <kernport/sdk/extensions/occupancy.hpp>

#include "extensions.hpp"

namespace kernport::cpu {
namespace {

Result<std::uint32_t> occupancy(Kernel& /*kernel*/, std::uint32_t group_items,
                                std::uint32_t shared_memory_bytes) {
  return group_items <= 1 && shared_memory_bytes <= scratch_bytes ? 1 : 0;
}

}  // namespace

sdk::Extension occupancy_extension() { return sdk::make_occupancy_extension<Kernel, occupancy>(); }

}  // namespace kernport::cpu
