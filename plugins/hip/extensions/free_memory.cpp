// "free_memory/1". What other processes hold counts as taken.
#include <kernport/sdk/extensions/free_memory.hpp>

#include "extensions.hpp"

namespace kernport::hip {
namespace {

Result<std::uint64_t> free_memory(Device& device) {
  std::size_t free = 0;
  std::size_t total = 0;
  return device.call("measure free memory", &Api::hipMemGetInfo, &free, &total).map([&] {
    return std::uint64_t{free};
  });
}

}  // namespace

sdk::Extension free_memory_extension() {
  return sdk::make_free_memory_extension<Device, free_memory>();
}

}  // namespace kernport::hip
