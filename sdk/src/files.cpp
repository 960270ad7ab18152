// The functions of files.hpp.
#include <fmt/core.h>

#include <fstream>
#include <kernport/sdk/files.hpp>
#include <sstream>

#include "platform/private_files.hpp"
#include "platform/system.hpp"

namespace kernport::sdk {
namespace fs = std::filesystem;
namespace {

Failure cannot(std::string_view verb, const fs::path& file,
               std::error_code cause = platform::from_errno()) {
  return fail(Status::io_failed,
              fmt::format("cannot {} {}: {}", verb, text_of(file), platform::describe(cause)));
}

}  // namespace

fs::path path_from(std::string_view text) { return platform::path_from(text); }

std::string text_of(const fs::path& path) { return platform::text_of(path); }

Result<std::string> read_file(const fs::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) return cannot("read", file);
  std::ostringstream bytes;
  bytes << stream.rdbuf();
  return std::move(bytes).str();
}

Result<> write_file(const fs::path& file, std::string_view bytes) {
  std::ofstream stream(file, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) return cannot("write", file);
  return {};
}

Result<> check_header_name(const std::string& name) {
  const fs::path path = path_from(name);
  if (!path.has_root_path() && path.has_filename() && path.filename() != "." &&
      std::find(path.begin(), path.end(), "..") == path.end()) {
    return {};
  }
  return fail(
      Status::bad_input,
      fmt::format("'{}' cannot name a header: use a file's relative path, with no '..'", name));
}

Result<> write_headers(const fs::path& directory, std::span<const Header> headers) {
  for (const Header& header : headers) {
    KERNPORT_TRY(check_header_name(header.name));
    const fs::path file = directory / path_from(header.name);
    std::error_code error;
    fs::create_directories(file.parent_path(), error);
    if (error) return cannot("write", file, error);
    KERNPORT_TRY(write_file(file, header.text));
  }
  return {};
}

Result<std::string> fingerprint(const fs::path& file) {
  std::error_code error;
  const fs::path real = fs::canonical(file, error);
  if (error) return cannot("find", file, error);
  return fmt::format("{} is {}, {} bytes, written at {}\n", text_of(file), text_of(real),
                     fs::file_size(real), fs::last_write_time(real).time_since_epoch().count());
}

Made<TemporaryDirectory> TemporaryDirectory::create() {
  std::unique_ptr<TemporaryDirectory> directory(new TemporaryDirectory);
  KERNPORT_LET(path, platform::make_temporary_directory());
  directory->path_ = std::move(path);
  return directory;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace kernport::sdk
