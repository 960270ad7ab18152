#include "grid/checkpoint/directory.hpp"

#include <fstream>
#include <set>

#include "grid/checkpoint/names.hpp"
#include "grid/checkpoint/new_file.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"

namespace kernport::checkpoint {
namespace {

namespace fs = std::filesystem;

// Each new directory's name reaches the disk too.
Result<> create_durably(const fs::path& directory) {
  std::error_code error;
  if (fs::is_directory(directory, error)) return {};
  const fs::path parent = directory.parent_path();
  if (parent != directory) KERNPORT_TRY(create_durably(parent));
  fs::create_directory(directory, error);
  if (error == std::errc::file_exists) error = std::make_error_code(std::errc::not_a_directory);
  return cannot_write_if(error ? error : platform::flush_directory(parent), directory);
}

// Asked before a file is opened, since opening a pipe waits for its writer.
Result<std::uint64_t> size_of_file(const fs::path& path) {
  std::error_code error;
  const std::uint64_t size = fs::file_size(path, error);
  if (!error) return size;
  const std::string name = platform::text_of(path.filename());
  if (error == std::errc::no_such_file_or_directory) return refuse("'{}' is missing", name);
  return refuse("'{}' cannot be read: {}", name, platform::describe(error));
}

}  // namespace

Result<Directory> Directory::named(const std::string& name) {
  if (name.empty()) return refuse("the name of the checkpoint's directory is empty");
  return Directory(name, fs::absolute(platform::path_from(name)));
}

fs::path Directory::path_of(std::string_view file) const {
  return path_ / platform::path_from(file);
}

bool Directory::has_manifest() const {
  std::error_code unknown;
  return fs::symlink_status(path_of(manifest_name), unknown).type() != fs::file_type::not_found;
}

Result<std::string> Directory::read_manifest() const {
  constexpr std::uint64_t largest = 1 << 30;
  if (std::error_code unknown; !has_manifest())
    return fs::is_directory(path_, unknown)
               ? refuse("it holds no whole checkpoint: '{}' is missing", manifest_name)
               : refuse("there is no such directory, and so no checkpoint");
  KERNPORT_LET(size, size_of_file(path_of(manifest_name)));
  if (size > largest) return refuse("'{}' is damaged: it is too large", manifest_name);
  std::string text(size, '\0');
  std::ifstream file(path_of(manifest_name), std::ios::binary);
  if (!file)
    return refuse("'{}' cannot be read: {}", manifest_name,
                  platform::describe(platform::from_errno()));
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  return text;
}

Result<> Directory::look_for(const Piece& piece) const {
  KERNPORT_LET(size, size_of_file(path_of(piece.file)));
  if (size == piece.bytes) return {};
  return refuse("'{}' has {} bytes instead of {}", piece.file, size, piece.bytes);
}

Result<platform::FileLock> Directory::claim() const {
  KERNPORT_TRY(create_durably(path_));
  platform::Outcome<platform::FileLock> lock = platform::FileLock::take(path_of(lock_name));
  if (lock) return std::move(*lock);
  if (lock.error() == std::errc::device_or_resource_busy)
    return refuse("another run is writing its checkpoints to '{}': give each its own directory",
                  name_);
  if (lock.error() != std::errc::not_supported)
    KERNPORT_TRY(cannot_write_if(lock.error(), path_of(lock_name)));
  log(LogLevel::warning, "'{}' cannot be locked, so nothing keeps other runs out of it", name_);
  return platform::FileLock();
}

std::uint64_t Directory::last_generation() const {
  std::uint64_t last = 0;
  for (const std::string& file : list_pieces()) last = std::max(last, *generation_of(file));
  return last;
}

Result<> Directory::replace_manifest(std::string_view text) const {
  const fs::path draft = path_of(draft_name);
  std::error_code absent;
  fs::remove(draft, absent);
  KERNPORT_TRY(write_new_file(
      draft, [&](const Append& append) { return append(std::as_bytes(std::span(text))); }));
  const fs::path target = path_of(manifest_name);
  return cannot_write_if(platform::replace_file(draft, target), target);
}

Result<> Directory::flush() const {
  return cannot_write_if(platform::flush_directory(path_), path_);
}

void Directory::sweep() const {
  std::error_code left_for_later;
  fs::remove(path_of(draft_name), left_for_later);
  const Result<Manifest> manifest =
      has_manifest() ? read_manifest().and_then(parse_manifest) : Manifest();
  if (!manifest) return;
  std::set<std::string> named;
  for (const auto* tables : {&manifest->fields, &manifest->records})
    for (const Table& table : *tables)
      for (const Piece& piece : table.pieces) named.insert(piece.file);
  for (const std::string& file : list_pieces())
    if (!named.contains(file)) fs::remove(path_of(file), left_for_later);
}

std::vector<std::string> Directory::list_pieces() const {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::directory_iterator entry(path_, error), end; !error && entry != end;
       entry.increment(error))
    if (std::string file = platform::text_of(entry->path().filename()); generation_of(file))
      files.push_back(std::move(file));
  return files;
}

}  // namespace kernport::checkpoint
