// Reads machine.hpp's answers from /proc and /sys.
#include "driver/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <kernport/sdk/library.hpp>
#include <optional>

namespace kernport::cpu {
namespace {

namespace fs = std::filesystem;
using Number = std::optional<std::uint64_t>;

// The number that a file starts with. "max" and "-1", which mean no limit, are none.
Number first_number(const fs::path& file) {
  std::int64_t number = 0;
  if (std::ifstream(file) >> number && number >= 0) return number;
  return std::nullopt;
}

// The number after the word `key`.
Number number_after(const fs::path& file, std::string_view key) {
  std::ifstream words(file);
  std::uint64_t number = 0;
  for (std::string word; words >> word;) {
    if (word == key && words >> number) return number;
  }
  return std::nullopt;
}

// The control groups that hold this process, from its own up: any of them may set a limit.
std::vector<fs::path> control_groups(const std::string& controller) {
  std::vector<fs::path> directories;
  std::ifstream lines("/proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(lines, id, ':') &&
                                           std::getline(lines, controllers, ':') &&
                                           std::getline(lines, group);) {
    fs::path root = "/sys/fs/cgroup";
    if (!controllers.empty()) {  // version 1
      if (("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
      root /= controller;
    }
    for (auto path = fs::path(group).relative_path(); !path.empty(); path = path.parent_path()) {
      directories.push_back(root / path);
    }
    directories.push_back(root);
  }
  return directories;
}

Number core_quota(const fs::path& group) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota > 0 && period > 0) return (quota + period - 1) / period;
  return std::nullopt;
}

struct MemoryLimit {
  std::uint64_t total;
  std::uint64_t free;
};

std::vector<MemoryLimit> memory_limits() {
  struct Names {
    const char *limit, *usage, *inactive_cache, *active_cache;
  };
  constexpr std::array versions{
      Names{"memory.max", "memory.current", "inactive_file", "active_file"},
      Names{"memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file",
            "total_active_file"}};

  const auto installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
  const Number available_kib = number_after("/proc/meminfo", "MemAvailable:");
  std::vector<MemoryLimit> limits{{installed, available_kib ? *available_kib * 1024 : installed}};
  for (const fs::path& group : control_groups("memory")) {
    for (const Names& names : versions) {
      const Number limit = first_number(group / names.limit);
      if (!limit || *limit >= installed) continue;
      const std::uint64_t room =
          *limit + number_after(group / "memory.stat", names.inactive_cache).value_or(0) +
          number_after(group / "memory.stat", names.active_cache).value_or(0);
      const std::uint64_t usage = first_number(group / names.usage).value_or(0);
      limits.push_back({*limit, std::min(*limit, room - std::min(room, usage))});
    }
  }
  return limits;
}

std::uint64_t tightest(std::uint64_t MemoryLimit::*amount) {
  std::uint64_t least = UINT64_MAX;
  for (const MemoryLimit& limit : memory_limits()) least = std::min(least, limit.*amount);
  return least;
}

void read_model(Processor& found) {
  constexpr std::array<std::string_view, 10> lasting{
      "vendor_id", "cpu family",      "model",    "model name", "flags",
      "Features",  "CPU implementer", "CPU part", "cpu",        "isa"};
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line) && !line.empty();) {  // the first core only
    const std::string key = line.substr(0, line.find_first_of("\t:"));
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos || std::count(lasting.begin(), lasting.end(), key) == 0) {
      continue;
    }
    found.identity += line + " \n";
    if (key == "model name") found.name = line.substr(colon + 2);
  }
  if (found.identity.find(" avx2 ") != std::string::npos) found.vector_bytes = 32;
  if (found.identity.find(" avx512f ") != std::string::npos) found.vector_bytes = 64;
}

void read_caches(Processor& found) {
  for (int index = 0;; ++index) {
    const fs::path cache = "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index);
    const Number level = first_number(cache / "level");
    const Number kib = first_number(cache / "size");
    if (!level || !kib) return;
    if (*level == 2) found.level2_cache_bytes = *kib * 1024;
    if (*level >= 2) found.last_cache_bytes = *kib * 1024;
  }
}

Processor read_processor() {
  Processor found;
  read_model(found);
  read_caches(found);
  return found;
}

}  // namespace

const Processor& processor() { return sdk::once<read_processor>(); }

std::uint32_t usable_cores() {
  std::array<cpu_set_t, 8> mask{};  // one set is too small for the largest machines
  std::uint64_t cores = sched_getaffinity(0, sizeof mask, mask.data()) == 0
                            ? CPU_COUNT_S(sizeof mask, mask.data())
                            : 1;
  for (const fs::path& group : control_groups("cpu")) {
    cores = std::min(cores, core_quota(group).value_or(cores));
  }
  return static_cast<std::uint32_t>(cores);
}

std::uint64_t total_memory() { return tightest(&MemoryLimit::total); }

std::uint64_t free_memory() { return tightest(&MemoryLimit::free); }

}  // namespace kernport::cpu
