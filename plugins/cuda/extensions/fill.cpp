// "fill/1". The driver repeats words of up to four bytes.
#include "shared/cuda_family/fill.hpp"

#include <kernport/sdk/extensions/fill.hpp>

#include "extensions.hpp"

namespace kernport::cuda {
namespace {

struct Memsets {
  static constexpr auto bytes = &Api::cuMemsetD8Async;
  static constexpr auto shorts = &Api::cuMemsetD16Async;
  static constexpr auto words = &Api::cuMemsetD32Async;

  // Strided stores are slow, so they make only the first pages.
  static constexpr std::uint64_t seed_bytes = 64 << 10;
  static Result<> set_every_other_word(Queue& queue, CUdeviceptr first, std::uint32_t word,
                                       std::size_t count) {
    return queue.device.call(cuda_family::fill_action, &Api::cuMemsetD2D32Async, first,
                             2 * sizeof word, word, std::size_t{1}, count, queue.handle);
  }
};

}  // namespace

sdk::Extension fill_extension(const Device& device) {
  const bool possible = device.has(&Api::cuMemsetD8Async, &Api::cuMemsetD16Async,
                                   &Api::cuMemsetD32Async, &Api::cuMemsetD2D32Async);
  return sdk::only_if(
      possible,
      sdk::make_fill_extension<Queue, Buffer, cuda_family::fill<Memsets, Queue, Buffer>>());
}

}  // namespace kernport::cuda
