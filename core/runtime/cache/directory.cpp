// A store does not list the directory. It appends its size to a ledger, and sweeps only when the
// ledger's sum is past the limit. A race can make the sum too large, which costs an early sweep.
#include "runtime/cache/directory.hpp"

#include <algorithm>
#include <cstring>

#include "platform/files.hpp"
#include "platform/private_files.hpp"
#include "platform/system.hpp"
#include "runtime/cache/key.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"
#include "support/whole_file.hpp"

namespace kernport::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t default_limit = std::uint64_t{1} << 30;
constexpr int most_sweeps = 8;  // an entry that alone exceeds the limit would ask for ever
constexpr const char* entry_extension = ".kernel";
constexpr const char* ledger_name = ".kernport-ledger";
constexpr std::size_t max_ledger_bytes = 1024 * sizeof(std::uint64_t);

bool is_entry(const fs::path& path) {
  const std::string key = platform::text_of(path.stem());
  return path.extension() == entry_extension && key.size() == digest_size &&
         key.find_first_not_of("0123456789abcdef") == key.npos;
}

// Other processes remove files meanwhile, so nothing here may throw.
std::vector<EntryFile> files_in(const fs::path& directory, bool (*wanted)(const fs::path&)) {
  std::vector<EntryFile> files;
  std::error_code error;
  for (fs::directory_iterator at(directory, error), end; at != end; at.increment(error)) {
    if (!wanted(at->path())) continue;
    std::error_code no_size;
    const std::uint64_t bytes = at->file_size(no_size);
    const auto last_used = platform::written_at(at->path());
    if (!no_size && last_used) files.push_back({at->path(), bytes, *last_used});
  }
  return files;
}

bool append_to_ledger(const fs::path& ledger, std::uint64_t bytes) {
  return platform::append_to_private_file(ledger,
                                          {reinterpret_cast<const char*>(&bytes), sizeof bytes});
}

// Also if it is missing or damaged, or long enough to be worth replacing by its sum.
bool may_exceed(const fs::path& ledger, std::uint64_t limit) {
  const std::string records = platform::read_private_file(ledger, max_ledger_bytes).value_or("");
  if (records.empty() || records.size() == max_ledger_bytes) return true;
  if (records.size() % sizeof(std::uint64_t) != 0) return true;
  for (std::size_t at = 0; at < records.size(); at += sizeof(std::uint64_t)) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, &records[at], sizeof bytes);
    if (bytes > limit) return true;
    limit -= bytes;
  }
  return false;
}

}  // namespace

Result<std::uint64_t> cache_limit() {
  const std::string text = platform::environment("KERNPORT_CACHE_LIMIT");
  if (text.empty()) return default_limit;
  if (const auto bytes = parse_bytes(text)) return *bytes;
  return refuse("KERNPORT_CACHE_LIMIT is '{}': give a size such as 500M or 2GiB", text);
}

bool CacheDirectory::is_chosen() { return !platform::environment("KERNPORT_CACHE_DIR").empty(); }

Result<CacheDirectory> CacheDirectory::open() {
  fs::path path = platform::path_from(platform::environment("KERNPORT_CACHE_DIR"));
  if (path.empty()) {
    const fs::path caches = platform::user_cache_directory();
    if (caches.empty()) return fail(Status::io_failed, "there is no home directory");
    path = caches / "kernport";
  }
  KERNPORT_TRY(platform::ensure_private_directory(path));
  return CacheDirectory(std::move(path));
}

fs::path CacheDirectory::entry_path(const std::string& key) const {
  return path_ / (key + entry_extension);
}

std::vector<EntryFile> CacheDirectory::entries() const {
  std::vector<EntryFile> files = files_in(path_, is_entry);
  std::sort(files.begin(), files.end(),
            [](const EntryFile& a, const EntryFile& b) { return a.last_used > b.last_used; });
  return files;
}

void CacheDirectory::account_for(std::uint64_t bytes, const fs::path& entry,
                                 std::uint64_t limit) const {
  const fs::path ledger = path_ / ledger_name;
  std::error_code ignored;
  bool due =
      !fs::exists(ledger, ignored) || !append_to_ledger(ledger, bytes) || may_exceed(ledger, limit);
  // Those who stored during a sweep saw a ledger without its total, so the sweeper looks again.
  for (int sweeps = 0; due && sweeps < most_sweeps; ++sweeps) {
    sweep(entry, limit);
    due = may_exceed(ledger, limit);
  }
}

void CacheDirectory::sweep(const fs::path& spared, std::uint64_t limit) const {
  // The ledger goes first, so whatever is stored meanwhile is either listed here or in the next.
  remove_scraps();
  std::vector<EntryFile> files = entries();
  std::uint64_t total = 0;
  for (const EntryFile& file : files) total += file.bytes;
  // The room that this leaves saves the next stores a sweep.
  const std::uint64_t target = total > limit ? limit - limit / 8 : limit;
  for (; total > target && !files.empty(); files.pop_back()) {
    if (files.back().path == spared) continue;
    std::error_code error;
    fs::remove(files.back().path, error);
    if (!error) total -= files.back().bytes;
  }
  append_to_ledger(path_ / ledger_name, total);
}

// The ledger, and what killed processes were writing.
void CacheDirectory::remove_scraps() const {
  std::error_code ignored;
  fs::remove(path_ / ledger_name, ignored);
  const auto long_ago = std::chrono::system_clock::now() - std::chrono::hours(1);
  for (const EntryFile& file : files_in(path_, WholeFile::is_temporary))
    if (file.last_used < long_ago) fs::remove(file.path, ignored);
}

Result<> CacheDirectory::clear() const {
  remove_scraps();
  for (const EntryFile& file : entries())
    if (std::error_code error; !fs::remove(file.path, error) && error)
      return fail(Status::io_failed, "cannot remove '{}': {}", platform::text_of(file.path),
                  error.message());
  return {};
}

}  // namespace kernport::runtime
