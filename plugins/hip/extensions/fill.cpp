// "fill/1". The runtime repeats words of up to four bytes.

#include "shared/cuda_family/fill.hpp"

#include "extensions.hpp"

namespace kernport::hip {
namespace {

struct Memsets {
  static constexpr auto bytes = &Api::hipMemsetD8Async;
  static constexpr auto shorts = &Api::hipMemsetD16Async;
  static constexpr auto words = &Api::hipMemsetD32Async;

  // It has no strided stores of words, so the seed is one pattern.
  static constexpr std::uint64_t seed_bytes = 8;
  static Result<> set_every_other_word(Queue& queue, hipDeviceptr_t first, std::uint32_t word,
                                       std::size_t /*count*/) {
    return queue.device.call(cuda_family::fill_action, words, first, word, std::size_t{1},
                             queue.handle);
  }
};

}  // namespace

sdk::Extension fill_extension() {
  return sdk::make_fill_extension<Queue, Buffer, cuda_family::fill<Memsets, Queue, Buffer>>();
}

}  // namespace kernport::hip
