// What an x86-64 processor says of itself. Compilers differ in how it is asked.
#pragma once

#include <array>
#include <cstdint>

#if defined(_M_X64) && defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define KERNPORT_X86_64
#define KERNPORT_WITH_AVX
#elif defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
#define KERNPORT_X86_64
#define KERNPORT_WITH_AVX [[gnu::target("avx,xsave")]]
#endif

namespace kernport::cpu::x86 {

enum Register : std::uint8_t { eax, ebx, ecx, edx };
using Words = std::array<std::uint32_t, 4>;

inline constexpr std::uint32_t extended = 0x80000000;

// Zeros for a leaf that the processor lacks, and on other processors.
Words cpuid(std::uint32_t leaf, std::uint32_t subleaf = 0);

// Whether the processor has those registers, and the system saves them.
bool has_avx();
bool has_avx512();

}  // namespace kernport::cpu::x86
