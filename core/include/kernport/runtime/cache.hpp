// The cache of binaries on disk. modules.h gives the rules.
#pragma once

#include <kernport/modules.h>

#include <cstdint>
#include <kernport/runtime/device.hpp>
#include <string>
#include <vector>

namespace kernport {

struct CacheEntry {
  std::string key;
  std::string backend;
  std::string architecture;
  std::string name;  // of its source
  std::uint64_t bytes = 0;
  std::int64_t last_used = 0;  // seconds since 1970
};

[[nodiscard]] inline Result<kernport_cache_info> cache_info() {
  return detail::describe<kernport_cache_info>(kernport_cache_describe);
}

[[nodiscard]] inline Result<std::vector<CacheEntry>> cache_entries() {
  std::vector<CacheEntry> entries;
  const auto add = [](void* list, const kernport_cache_entry* entry) noexcept {
    static_cast<std::vector<CacheEntry>*>(list)->push_back({entry->key, entry->backend,
                                                            entry->architecture, entry->name,
                                                            entry->bytes, entry->last_used});
  };
  KERNPORT_TRY(check(kernport_cache_list(add, &entries)));
  return entries;
}

[[nodiscard]] inline Result<> clear_cache() { return check(kernport_cache_clear()); }

[[nodiscard]] inline Result<> keep_note(const Device& device, const std::string& key,
                                        const std::string& name, const std::string& text) {
  return check(kernport_note_keep(device.get(), key.c_str(), name.c_str(), text.c_str()));
}

// Empty if there is none.
[[nodiscard]] inline Result<std::string> recall_note(const Device& device, const std::string& key) {
  return detail::take_text(kernport_note_recall, device.get(), key.c_str());
}

}  // namespace kernport
