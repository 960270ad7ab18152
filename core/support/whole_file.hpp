// Writes a file so that readers see all of it or none: into a temporary beside the target, which
// is then renamed. Until `commit` succeeds, a file that is already there stays as it is.
#pragma once

#include <cstddef>
#include <filesystem>
#include <kernport/result.hpp>
#include <span>
#include <string_view>
#include <system_error>

namespace kernport {

struct WholeFileOptions {
  bool durable = true;      // the bytes reach the disk before the rename
  bool owner_only = false;  // else the old file's permissions, or for a new one the umask's
};

class WholeFile {
 public:
  // Follows symbolic links. A target that is a pipe or a device is written directly.
  [[nodiscard]] static Result<WholeFile> create(const std::filesystem::path& path,
                                                WholeFileOptions options = {});

  WholeFile(WholeFile&& other) noexcept;
  WholeFile& operator=(WholeFile&&) = delete;
  ~WholeFile();

  // Appends, with no buffer in between. After a failure the file can only be dropped.
  [[nodiscard]] Result<> write(std::span<const std::byte> bytes);
  [[nodiscard]] Result<> write(std::string_view text) {
    return write(std::as_bytes(std::span(text)));
  }

  [[nodiscard]] Result<> commit();

  // For a signal handler to remove. Empty if there is none.
  const std::filesystem::path& temporary() const { return temporary_; }
  // Whether the file has the name of a temporary, such as a killed process leaves behind.
  static bool is_temporary(const std::filesystem::path& path);

 private:
  WholeFile(std::filesystem::path path, WholeFileOptions options);

  Result<> open();
  Result<> open_temporary();
  Result<> abandon_on(std::error_code error);
  void discard() noexcept;

  std::filesystem::path path_;    // as the caller spelled it
  std::filesystem::path target_;  // at the end of its links
  std::filesystem::path temporary_;
  WholeFileOptions options_;
  int descriptor_ = -1;
};

}  // namespace kernport
