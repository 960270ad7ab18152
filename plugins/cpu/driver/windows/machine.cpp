// Gets machine.hpp's answers from CPUID and from Windows.
#include "driver/machine.hpp"

#include <fmt/core.h>
#include <windows.h>

#include <bit>
#include <kernport/sdk/library.hpp>

#include "driver/x86.hpp"

namespace kernport::cpu {
namespace {

void read_model(Processor& found) {
  using x86::cpuid;
  const std::array brand = {cpuid(x86::extended + 2), cpuid(x86::extended + 3),
                            cpuid(x86::extended + 4), x86::Words{}};
  const std::string_view name = reinterpret_cast<const char*>(brand.data());
  if (const std::size_t first = name.find_first_not_of(' '); first != name.npos) {
    found.name = name.substr(first, name.find_last_not_of(' ') + 1 - first);
  }

  x86::Words model = cpuid(1);
  model[x86::ebx] = 0;  // which tells the core that answers
  for (const x86::Words& words :
       {cpuid(0), model, cpuid(7), cpuid(7, 1), cpuid(x86::extended + 1)}) {
    for (const std::uint32_t word : words) found.identity += fmt::format("{:08x} ", word);
  }
  constexpr std::uint32_t avx2 = 1U << 5;
  if (x86::has_avx() && (cpuid(7)[x86::ebx] & avx2) != 0) found.vector_bytes = 32;
  if (x86::has_avx512()) found.vector_bytes = 64;
}

void read_caches(Processor& found) {
  using Part = SYSTEM_LOGICAL_PROCESSOR_INFORMATION;
  DWORD bytes = 0;
  GetLogicalProcessorInformation(nullptr, &bytes);
  std::vector<Part> parts(bytes / sizeof(Part));
  if (GetLogicalProcessorInformation(parts.data(), &bytes) == 0) return;
  int last_level = 1;
  for (const Part& part : parts) {
    if (part.Relationship != RelationCache || part.Cache.Size == 0) continue;
    if (part.Cache.Level == 2) found.level2_cache_bytes = part.Cache.Size;
    if (part.Cache.Level <= last_level) continue;
    last_level = part.Cache.Level;
    found.last_cache_bytes = part.Cache.Size;
  }
}

Processor read_processor() {
  Processor found;
  read_model(found);
  read_caches(found);
  return found;
}

MEMORYSTATUSEX memory_status() {
  MEMORYSTATUSEX status = {.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return status;
}

}  // namespace

const Processor& processor() { return sdk::once<read_processor>(); }

// Threads stay in the processor group of their process, which has at most 64 cores. Only a process
// that already spans groups has no mask.
std::uint32_t usable_cores() {
  DWORD_PTR own = 0;
  DWORD_PTR all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
  return own != 0 ? std::popcount(own) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

std::uint64_t total_memory() { return memory_status().ullTotalPhys; }

std::uint64_t free_memory() {
  const MEMORYSTATUSEX status = memory_status();
  return std::min(status.ullAvailPhys, status.ullAvailPageFile);
}

}  // namespace kernport::cpu
