// The cache's directory: where it is, which files in it are ours, and how large they may grow.
#pragma once

#include <chrono>
#include <filesystem>
#include <kernport/result.hpp>
#include <vector>

namespace kernport::runtime {

struct EntryFile {
  std::filesystem::path path;
  std::uint64_t bytes;
  std::chrono::system_clock::time_point last_used;
};

// From KERNPORT_CACHE_LIMIT.
[[nodiscard]] Result<std::uint64_t> cache_limit();

class CacheDirectory {
 public:
  // Creates it if it is missing. One that cannot be trusted is Status::bad_input.
  [[nodiscard]] static Result<CacheDirectory> open();
  // Whether the user has said where it is.
  static bool is_chosen();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path entry_path(const std::string& key) const;

  // Those used most recently first.
  std::vector<EntryFile> entries() const;

  // Counts a new entry, and if that takes the directory past `limit`, removes others.
  void account_for(std::uint64_t bytes, const std::filesystem::path& entry,
                   std::uint64_t limit) const;

  [[nodiscard]] Result<> clear() const;

 private:
  explicit CacheDirectory(std::filesystem::path path) : path_(std::move(path)) {}

  void sweep(const std::filesystem::path& spared, std::uint64_t limit) const;
  void remove_scraps() const;

  std::filesystem::path path_;
};

}  // namespace kernport::runtime
