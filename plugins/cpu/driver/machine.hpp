// What the host has, and how much of it this process may use.
#pragma once

#include <cstdint>
#include <string>

namespace kernport::cpu {

struct Processor {
  std::string name = "CPU";
  std::string identity;  // its model and features: all that -march=native depends on
  int vector_bytes = 16;
  // The defaults are for systems that do not tell.
  std::uint64_t level2_cache_bytes = 512 << 10;
  std::uint64_t last_cache_bytes = 8 << 20;
};

const Processor& processor();

// Within the affinity mask and any control groups' quota.
std::uint32_t usable_cores();

// In bytes, within any control groups' limits. Free memory includes caches that can be dropped.
std::uint64_t total_memory();
std::uint64_t free_memory();

}  // namespace kernport::cpu
