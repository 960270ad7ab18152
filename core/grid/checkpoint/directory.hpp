// The directory of a checkpoint. Renaming the manifest is the one step that replaces a checkpoint:
// all that it names is on the disk before, and what it no longer names is removed after.
#pragma once

#include <filesystem>

#include "grid/checkpoint/manifest.hpp"
#include "platform/file_lock.hpp"

namespace kernport::checkpoint {

class Directory {
 public:
  [[nodiscard]] static Result<Directory> named(const std::string& name);

  // As the user spelled it.
  const std::string& name() const { return name_; }
  std::filesystem::path path_of(std::string_view file) const;

  bool has_manifest() const;
  [[nodiscard]] Result<std::string> read_manifest() const;
  // Refuses a piece that is missing or has another size, with a message that names it.
  [[nodiscard]] Result<> look_for(const Piece& piece) const;

  // Creates the directory if need be, and keeps other writers out for as long as the lock lives.
  [[nodiscard]] Result<platform::FileLock> claim() const;
  // The highest among the pieces that lie there.
  std::uint64_t last_generation() const;
  // Until this has succeeded, the old manifest stands.
  [[nodiscard]] Result<> replace_manifest(std::string_view text) const;
  // Sees the names of its files onto the disk.
  [[nodiscard]] Result<> flush() const;
  // Removes the pieces that the manifest does not name. If that cannot be read, all stay.
  void sweep() const;

 private:
  Directory(std::string name, std::filesystem::path path)
      : name_(std::move(name)), path_(std::move(path)) {}

  std::vector<std::string> list_pieces() const;

  std::string name_;
  std::filesystem::path path_;  // absolute, since a long run may change its directory
};

}  // namespace kernport::checkpoint
