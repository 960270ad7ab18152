// "fill/1", where the device takes patterns of eight bytes.
#include <array>
#include <cstring>
#include <kernport/sdk/extensions/fill.hpp>

#include "extensions.hpp"

namespace kernport::level_zero {
namespace {

using LongestPattern = std::array<std::byte, 8>;

Result<> fill(Queue& queue, Buffer& to, std::uint64_t offset, std::uint64_t size,
              sdk::Pattern pattern) {
  LongestPattern kept{};
  std::memcpy(kept.data(), pattern.data(), pattern.size());
  return queue.append([start = to.at(offset), size, kept, period = pattern.size()](List list) {
    return check("fill a buffer", api().zeCommandListAppendMemoryFill(
                                      list, start, kept.data(), period, size, nullptr, 0, nullptr));
  });
}

}  // namespace

sdk::Extension fill_extension(const Gpu& gpu) {
  return sdk::only_if(gpu.longest_pattern >= sizeof(LongestPattern),
                      sdk::make_fill_extension<Queue, Buffer, fill>());
}

}  // namespace kernport::level_zero
