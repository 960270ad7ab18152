// What a test can see of the mock plugin, and make it do.
#pragma once

#include <kernport/base.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "platform/library.hpp"

namespace kernport::mock {

inline constexpr std::uint64_t mebibyte = 1 << 20;

struct Controls {
  // Calls so far.
  std::atomic<int> allocations, compiles, launches, fills, events_recorded;
  // What exists now.
  std::atomic<int> devices, buffers, modules, handles;
  std::atomic<std::uint64_t> bytes;
  std::atomic<std::size_t> deepest_queue;

  std::uint64_t free_bytes = UINT64_MAX;  // what the driver has to give, `bytes` included
  std::string compiler_version = "1";
  std::function<void()> while_compiling;
  int loads_to_reject = 0;
  kernport_status launch_status = KERNPORT_OK;
  bool explains_failures = true;
  bool drops_launches = false;

  // See resources.hpp.
  bool offers_resources = false;
  std::map<std::string_view, const void*> tables;  // in place of its own
  std::vector<std::uint64_t> noted;

  std::set<std::string> work_extensions;  // those of work.cpp that devices opened from now on have
  std::atomic<int> graphs, graphs_made, replays, box_copies, peer_copies;
  std::vector<std::vector<std::uint32_t>> graph_edges;  // what each node of the last comes after
  bool captures = true;
};

// The plugin must be loaded.
inline Controls& controls_of(const std::filesystem::path& plugin) {
  const platform::Library library = platform::open_library(plugin).value();
  return *static_cast<Controls*>(platform::find_symbol(library, "mock_controls"));
}

}  // namespace kernport::mock
