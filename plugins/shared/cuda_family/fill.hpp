// "fill/1" with a driver that repeats words of up to four bytes.
#pragma once

#include <array>
#include <bit>
#include <kernport/sdk/extensions/fill.hpp>

namespace kernport::cuda_family {

inline constexpr const char* fill_action = "fill a buffer";

// `Memsets` names the driver's functions: see a plugin's extensions/fill.cpp.
template <class Memsets, class Queue, class Buffer>
Result<> fill(Queue& queue, Buffer& to, std::uint64_t offset, std::uint64_t size,
              sdk::Pattern pattern) {
  const auto set = [&](auto function, auto word) {
    return queue.device.call(fill_action, function, to.at(offset), word, size / sizeof word,
                             queue.handle);
  };
  if (pattern.size() == 1) return set(Memsets::bytes, sdk::repeat<std::uint8_t>(pattern));
  if (pattern.size() == 2) return set(Memsets::shorts, sdk::repeat<std::uint16_t>(pattern));
  const auto halves =
      std::bit_cast<std::array<std::uint32_t, 2>>(sdk::repeat<std::uint64_t>(pattern));
  if (halves[0] == halves[1]) return set(Memsets::words, halves[0]);

  // Two different halves make a seed, which copies then double.
  const std::uint64_t seed = std::min(size, Memsets::seed_bytes);
  for (std::uint64_t first = offset; const std::uint32_t half : halves) {
    KERNPORT_TRY(Memsets::set_every_other_word(queue, to.at(first), half, seed / sizeof halves));
    first += sizeof half;
  }
  for (std::uint64_t done = seed; done < size; done *= 2) {
    KERNPORT_TRY(queue.copy(to, offset + done, to, offset, std::min(done, size - done)));
  }
  return {};
}

}  // namespace kernport::cuda_family
