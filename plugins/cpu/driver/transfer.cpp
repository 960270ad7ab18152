#include "transfer.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "machine.hpp"
#include "x86.hpp"

namespace kernport::cpu {
namespace {

constexpr std::uint64_t line_size = 64;
using Line = std::array<std::byte, line_size>;

// Writes whole, aligned cache lines without first reading them. `from` moves by `step` a line.
using StreamLines = void(std::byte* to, const std::byte* from, std::size_t step, std::size_t lines);

#ifdef KERNPORT_X86_64

KERNPORT_WITH_AVX void stream_with_avx(std::byte* to, const std::byte* from, std::size_t step,
                                       std::size_t lines) {
  constexpr std::size_t lines_ahead = 32;  // further than the processor fetches by itself
  for (; lines > 0; --lines, to += line_size, from += step) {
    _mm_prefetch(reinterpret_cast<const char*>(from) + std::min(lines, lines_ahead) * step,
                 _MM_HINT_T0);
    const auto* in = reinterpret_cast<const __m256i*>(from);
    const __m256i low = _mm256_loadu_si256(in);
    const __m256i high = _mm256_loadu_si256(in + 1);
    _mm256_stream_si256(reinterpret_cast<__m256i*>(to), low);
    _mm256_stream_si256(reinterpret_cast<__m256i*>(to) + 1, high);
  }
  _mm_sfence();
}

StreamLines* line_streamer() { return x86::has_avx() ? stream_with_avx : nullptr; }

#else

StreamLines* line_streamer() { return nullptr; }

#endif

// The line that a fill holds from its byte `at` on.
Line pattern_line(std::uint64_t pattern, std::uint64_t at) {
  std::array<std::uint64_t, line_size / sizeof pattern + 1> words;
  words.fill(pattern);
  Line line;
  std::memcpy(line.data(), reinterpret_cast<std::byte*>(&words) + at % sizeof pattern, line_size);
  return line;
}

}  // namespace

Transfer::Transfer(void* to, const void* from, std::uint64_t pattern, std::uint64_t size)
    : to_(static_cast<std::byte*>(to)),
      from_(static_cast<const std::byte*>(from)),
      pattern_(pattern),
      size_(size),
      outgrows_cache_(size >= processor().last_cache_bytes / 2) {}

Transfer Transfer::copy(void* to, const void* from, std::uint64_t size) {
  return {to, from, 0, size};
}

Transfer Transfer::fill(void* to, std::uint64_t pattern, std::uint64_t size) {
  return {to, nullptr, pattern, size};
}

void Transfer::operator()(std::uint64_t first, std::uint64_t last) const {
  const std::uint64_t begin = first * part_size;
  const std::uint64_t end = std::min(last * part_size, size_);
  if (!outgrows_cache_ || line_streamer() == nullptr) return store(begin, end);

  const std::uint64_t to_boundary = -reinterpret_cast<std::uintptr_t>(to_ + begin) % line_size;
  const std::uint64_t lines_begin = std::min(begin + to_boundary, end);
  const std::uint64_t lines_end = end - (end - lines_begin) % line_size;
  store(begin, lines_begin);
  stream(lines_begin, lines_end);
  store(lines_end, end);
}

void Transfer::store(std::uint64_t begin, std::uint64_t end) const {
  if (from_ != nullptr) {
    std::memcpy(to_ + begin, from_ + begin, end - begin);
    return;
  }
  const Line line = pattern_line(pattern_, begin);
  std::byte* to = to_ + begin;
  for (auto lines = (end - begin) / line_size; lines > 0; --lines, to += line_size) {
    std::memcpy(to, line.data(), line_size);
  }
  std::memcpy(to, line.data(), (end - begin) % line_size);
}

void Transfer::stream(std::uint64_t begin, std::uint64_t end) const {
  const std::uint64_t lines = (end - begin) / line_size;
  if (from_ != nullptr) return line_streamer()(to_ + begin, from_ + begin, line_size, lines);
  line_streamer()(to_ + begin, pattern_line(pattern_, begin).data(), 0, lines);
}

}  // namespace kernport::cpu
