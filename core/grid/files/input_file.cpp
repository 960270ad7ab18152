#include "grid/files/input_file.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "platform/system.hpp"
#include "support/fail.hpp"

namespace kernport::files {

Result<InputFile> InputFile::open(const std::string& path) {
  InputFile file{path};

  // Looked at before it is opened, since opening a pipe waits for its writer.
  const std::filesystem::path place = platform::path_from(path);
  std::error_code error;
  file.size = std::filesystem::file_size(place, error);
  if (error == std::errc::not_supported) return file.refuse_because("it is not a regular file");
  if (error) return file.refuse_because(platform::describe(error));

  file.stream.rdbuf()->pubsetbuf(nullptr, 0);  // reads jump about, and land where they are needed
  file.stream.open(place, std::ios::binary);
  if (!file.stream) return file.refuse_because(std::generic_category().message(errno));
  return file;
}

Failure InputFile::refuse_because(std::string_view cause) const {
  return refuse("cannot load '{}': {}", path, cause);
}

}  // namespace kernport::files
