#include "x86.hpp"

#include <bit>

namespace kernport::cpu::x86 {
namespace {

#ifdef KERNPORT_X86_64

Words ask(std::uint32_t leaf, std::uint32_t subleaf) {
#ifdef __cpuid_count
  Words words{};
  __cpuid_count(leaf, subleaf, words[eax], words[ebx], words[ecx], words[edx]);
#else
  std::array<int, 4> words{};
  __cpuidex(words.data(), static_cast<int>(leaf), static_cast<int>(subleaf));
#endif
  return std::bit_cast<Words>(words);
}

KERNPORT_WITH_AVX std::uint64_t saved_registers() { return _xgetbv(0); }

#else

Words ask(std::uint32_t /*leaf*/, std::uint32_t /*subleaf*/) { return {}; }

std::uint64_t saved_registers() { return 0; }

#endif

bool has_all(std::uint64_t word, std::uint64_t bits) { return (word & bits) == bits; }

}  // namespace

Words cpuid(std::uint32_t leaf, std::uint32_t subleaf) {
  const std::uint32_t last_leaf = ask(leaf & extended, 0)[eax];
  return leaf <= last_leaf ? ask(leaf, subleaf) : Words{};
}

bool has_avx() {
  constexpr std::uint32_t avx_and_xgetbv = 3U << 27;
  constexpr std::uint64_t xmm_and_ymm = 0x06;
  static const bool has =
      has_all(cpuid(1)[ecx], avx_and_xgetbv) && has_all(saved_registers(), xmm_and_ymm);
  return has;
}

bool has_avx512() {
  constexpr std::uint32_t foundation = 1U << 16;
  constexpr std::uint64_t masks_and_zmm = 0xE0;
  static const bool has =
      has_avx() && has_all(cpuid(7)[ebx], foundation) && has_all(saved_registers(), masks_and_zmm);
  return has;
}

}  // namespace kernport::cpu::x86
