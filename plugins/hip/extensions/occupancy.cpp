// "occupancy/1". The runtime works it out from the kernel's registers and shared memory.
#include <kernport/sdk/extensions/occupancy.hpp>

#include "extensions.hpp"

namespace kernport::hip {
namespace {

Result<std::uint32_t> occupancy(Kernel& kernel, std::uint32_t group_items,
                                std::uint32_t shared_memory_bytes) {
  int groups = 0;
  KERNPORT_TRY(kernel.device->call(
      "work out a kernel's occupancy", &Api::hipModuleOccupancyMaxActiveBlocksPerMultiprocessor,
      &groups, kernel.handle, static_cast<int>(group_items), shared_memory_bytes));
  return groups;
}

}  // namespace

sdk::Extension occupancy_extension() { return sdk::make_occupancy_extension<Kernel, occupancy>(); }

}  // namespace kernport::hip
