#include "instructions.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdint>

#include "x86.hpp"

namespace kernport::cpu {
namespace {

using enum x86::Register;

// Compilers define __NAME__ where they may use it, and CPUID has a bit for it.
struct InstructionSet {
  std::string_view name;
  unsigned leaf, subleaf;
  x86::Register word;
  unsigned bit;
};

constexpr unsigned extended = x86::extended + 1;
constexpr auto instruction_sets = std::to_array<InstructionSet>({
    {"SSE3", 1, 0, ecx, 0},          {"SSSE3", 1, 0, ecx, 9},
    {"SSE4_1", 1, 0, ecx, 19},       {"SSE4_2", 1, 0, ecx, 20},
    {"POPCNT", 1, 0, ecx, 23},       {"MOVBE", 1, 0, ecx, 22},
    {"AVX", 1, 0, ecx, 28},          {"F16C", 1, 0, ecx, 29},
    {"FMA", 1, 0, ecx, 12},          {"BMI", 7, 0, ebx, 3},
    {"BMI2", 7, 0, ebx, 8},          {"AVX2", 7, 0, ebx, 5},
    {"GFNI", 7, 0, ecx, 8},          {"AVXVNNI", 7, 1, eax, 4},
    {"AVX512F", 7, 0, ebx, 16},      {"AVX512BW", 7, 0, ebx, 30},
    {"AVX512CD", 7, 0, ebx, 28},     {"AVX512DQ", 7, 0, ebx, 17},
    {"AVX512VL", 7, 0, ebx, 31},     {"AVX512ER", 7, 0, ebx, 27},
    {"AVX512IFMA", 7, 0, ebx, 21},   {"AVX512VBMI", 7, 0, ecx, 1},
    {"AVX512VBMI2", 7, 0, ecx, 6},   {"AVX512VNNI", 7, 0, ecx, 11},
    {"AVX512BITALG", 7, 0, ecx, 12}, {"AVX512VPOPCNTDQ", 7, 0, ecx, 14},
    {"AVX512BF16", 7, 1, eax, 5},    {"AVX512FP16", 7, 0, edx, 23},
    {"LZCNT", extended, 0, ecx, 5},  {"SSE4A", extended, 0, ecx, 6},
    {"FMA4", extended, 0, ecx, 16},  {"XOP", extended, 0, ecx, 11},
    {"TBM", extended, 0, ecx, 21},
});

bool is_present(const InstructionSet& set) {
  // The system must also save the wider registers, which these two checks include.
  if (set.name.starts_with("AVX") && !x86::has_avx()) return false;
  if (set.name.starts_with("AVX512") && !x86::has_avx512()) return false;
  return (x86::cpuid(set.leaf, set.subleaf)[set.word] >> set.bit & 1) != 0;
}

}  // namespace

std::string instructions_header() {
  std::string header = fmt::format(
      "static const char kernport_instructions[] __attribute__((used, section(\"{}\"))) = \" \"\n",
      instructions_section);
  for (const InstructionSet& set : instruction_sets) {
    header += fmt::format("#ifdef __{0}__\n\"{0} \"\n#endif\n", set.name);
  }
  return header + ";\n";
}

Result<> check_instructions(std::string_view section) {
  std::string missing;
  for (const InstructionSet& set : instruction_sets) {
    if (section.find(fmt::format(" {} ", set.name)) == std::string_view::npos) continue;
    if (!is_present(set)) missing.append(missing.empty() ? "" : ", ").append(set.name);
  }
  if (missing.empty()) return {};
  return sdk::fail(Status::unsupported,
                   fmt::format("the binary was built for instructions that this processor lacks "
                               "({}): compile it for an older architecture",
                               missing));
}

}  // namespace kernport::cpu
