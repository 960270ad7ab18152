// An entry is a file, whose time of modification is that of its last use.
#include "runtime/cache/cache.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "platform/files.hpp"
#include "platform/private_files.hpp"
#include "platform/system.hpp"
#include "runtime/cache/directory.hpp"
#include "runtime/cache/entry.hpp"
#include "support/abi.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "support/whole_file.hpp"

namespace kernport::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_label_bytes = 8192;

class MemoryCache {
 public:
  std::optional<std::string> find(const std::string& key) {
    const std::lock_guard lock(mutex_);
    const auto found = binaries_.find(key);
    if (found == binaries_.end()) return std::nullopt;
    return found->second;
  }

  void store(const std::string& key, const std::string& binary) {
    if (bytes_ > max_bytes) clear();
    const std::lock_guard lock(mutex_);
    binaries_[key] = binary;
    bytes_ += binary.size();
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    binaries_.clear();
    bytes_ = 0;
  }

 private:
  static constexpr std::size_t max_bytes = 64 << 20;
  std::mutex mutex_;
  std::map<std::string, std::string> binaries_;
  std::atomic<std::size_t> bytes_ = 0;
};

MemoryCache& memory_cache() {
  static auto* const instance = new MemoryCache;
  return *instance;
}

Result<> write_entry(const std::string& key, const CacheLabel& label, const std::string& binary) {
  KERNPORT_LET(directory, CacheDirectory::open());
  KERNPORT_LET(limit, cache_limit());
  const std::string entry = print_entry(key, label, binary);
  const std::uint64_t bytes = entry.size();
  if (bytes > limit)
    return fail(Status::out_of_memory, "one of {} is past the cache's limit of {}",
                format_bytes(bytes), format_bytes(limit));

  const fs::path path = directory.entry_path(key);
  // WholeFile would write through a link or into a pipe that has the entry's name.
  if (std::error_code error; fs::is_symlink(path, error) || fs::is_other(path, error))
    fs::remove(path, error);
  KERNPORT_LET(file, WholeFile::create(path, {.durable = false, .owner_only = true}));
  KERNPORT_TRY(file.write(entry));
  KERNPORT_TRY(file.commit());
  platform::mark_as_written(
      path);  // by the clock that hits use, which is finer than the file system's
  directory.account_for(bytes, path, limit);
  return {};
}

// A missing or read-only home is normal in a container, and a small limit is the user's wish.
void explain_once(const Error& error) {
  static std::atomic<bool> explained = false;
  if (explained.exchange(true)) return;
  const bool surprising = error.status == Status::bad_input ||
                          (error.status == Status::io_failed && CacheDirectory::is_chosen());
  log(surprising ? LogLevel::warning : LogLevel::info,
      "compiled kernels are cached in memory only: {}", error.message);
}

// A copy that lives as long as the process.
const char* immortal(const std::string& text) {
  static std::mutex mutex;
  static auto* const texts = new std::set<std::string>;
  const std::lock_guard lock(mutex);
  return texts->insert(text).first->c_str();
}

}  // namespace

std::optional<std::string> find_cached(const std::string& key) {
  if (auto binary = memory_cache().find(key)) return binary;
  const Result<CacheDirectory> directory = CacheDirectory::open();
  if (!directory) return std::nullopt;
  const fs::path path = directory->entry_path(key);
  const std::optional<std::string> bytes = platform::read_private_file(path);
  if (!bytes) return std::nullopt;
  const std::optional<std::string_view> binary = binary_in(*bytes, key);
  if (!binary) {
    log(LogLevel::info, "'{}' is damaged, and will be made again", platform::text_of(path));
    return std::nullopt;
  }
  platform::mark_as_written(path);
  return std::string(*binary);
}

void store_cached(const std::string& key, const CacheLabel& label, const std::string& binary) {
  if (const Result<> written = write_entry(key, label, binary); !written) {
    explain_once(written.error());
    memory_cache().store(key, binary);
  }
}

}  // namespace kernport::runtime

using namespace kernport;
using namespace kernport::runtime;

kernport_status kernport_cache_describe(kernport_cache_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(out_info);
    KERNPORT_LET(limit, cache_limit());
    const Result<CacheDirectory> directory = CacheDirectory::open();
    if (!directory) explain_once(directory.error());
    return fill_struct(
        out_info,
        {.directory = directory ? immortal(platform::text_of(directory->path())) : nullptr,
         .limit_bytes = limit});
  });
}

kernport_status kernport_cache_list(void (*visit)(void* context, const kernport_cache_entry* entry),
                                    void* context) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(visit);
    const Result<CacheDirectory> directory = CacheDirectory::open();
    if (!directory) return {};
    for (const EntryFile& file : directory->entries()) {
      const std::string head = platform::read_private_file(file.path, max_label_bytes).value_or("");
      const CacheLabel label = label_in(head);
      const std::string key = platform::text_of(file.path.stem());
      const auto last_used = std::chrono::floor<std::chrono::seconds>(file.last_used);
      const kernport_cache_entry entry = {.struct_size = sizeof entry,
                                          .key = key.c_str(),
                                          .backend = label.backend.c_str(),
                                          .architecture = label.architecture.c_str(),
                                          .name = label.name.c_str(),
                                          .bytes = file.bytes,
                                          .last_used = last_used.time_since_epoch().count()};
      visit(context, &entry);
    }
    return {};
  });
}

kernport_status kernport_cache_clear(void) {
  return guard([&]() -> Result<> {
    memory_cache().clear();
    const Result<CacheDirectory> directory = CacheDirectory::open();
    if (directory) return directory->clear();
    // One that is not trusted may hold entries, which stay. One that is missing holds none.
    if (directory.error().status == Status::bad_input) return Failure(directory.error());
    return {};
  });
}
