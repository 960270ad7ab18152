// The files that a plugin exchanges with a compiler.
#pragma once

#include <filesystem>
#include <kernport/sdk/types.hpp>

namespace kernport::sdk {

// Between UTF-8 and paths. On Windows, path's own conversions may use the user's code page.
[[nodiscard]] std::filesystem::path path_from(std::string_view text);
[[nodiscard]] std::string text_of(const std::filesystem::path& path);

[[nodiscard]] Result<std::string> read_file(const std::filesystem::path& file);
[[nodiscard]] Result<> write_file(const std::filesystem::path& file, std::string_view bytes);

// Refuses a name that would lead out of a directory, such as "../x" or "/x".
[[nodiscard]] Result<> check_header_name(const std::string& name);

// Checks headers' names and writes them under `directory`, with the folders that they name, for a
// compiler that wants files. Of two headers with one name, the later counts.
[[nodiscard]] Result<> write_headers(const std::filesystem::path& directory,
                                     std::span<const Header> headers);

// A line that changes when the file is replaced: a tool's version, without starting the tool.
[[nodiscard]] Result<std::string> fingerprint(const std::filesystem::path& file);

// A new directory that only this user can enter, removed with all that it holds.
class TemporaryDirectory : Pinned {
 public:
  [[nodiscard]] static Made<TemporaryDirectory> create();
  ~TemporaryDirectory();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  TemporaryDirectory() = default;

  std::filesystem::path path_;
};

}  // namespace kernport::sdk
