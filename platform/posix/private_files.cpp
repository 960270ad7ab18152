// Private files on POSIX systems.
#include "platform/private_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "platform/system.hpp"

namespace kernport::platform {
namespace {

namespace fs = std::filesystem;

bool is_private(const struct stat& status) {
  return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

// Unlike fs::create_directories, this does not leave their permissions to the umask.
bool make_directories(const fs::path& directory) {
  const auto make = [&] { return mkdir(directory.c_str(), 0700) == 0 || errno == EEXIST; };
  return make() || (errno == ENOENT && directory.has_relative_path() &&
                    make_directories(directory.parent_path()) && make());
}

struct OpenFile {
  int descriptor;
  ~OpenFile() {
    if (descriptor >= 0) close(descriptor);
  }
};

}  // namespace

fs::path user_cache_directory() {
  if (fs::path caches = environment("XDG_CACHE_HOME"); caches.is_absolute()) return caches;
  if (const fs::path home = environment("HOME"); home.is_absolute()) return home / ".cache";
  return {};
}

Result<> ensure_private_directory(const fs::path& directory) {
  const std::string& name = directory.native();
  struct stat status {};
  if (!make_directories(directory) || stat(directory.c_str(), &status) != 0) {
    const std::error_code error = from_errno();
    return failure(fmt::format("cannot create '{}'", name), error);
  }
  if (!S_ISDIR(status.st_mode))
    return Failure(Error{Status::io_failed, fmt::format("'{}' is not a directory", name)});
  if (is_private(status)) return {};
  return Failure(
      Error{Status::bad_input,
            fmt::format("other users may write '{}', so it is not trusted (own it, and chmod go-w)",
                        name)});
}

Result<fs::path> make_temporary_directory() {
  const std::string chosen = environment("TMPDIR");
  const fs::path parent = fs::absolute(chosen.empty() ? "/tmp" : chosen);
  std::string name = parent / "kernport-XXXXXX";
  if (mkdtemp(name.data()) != nullptr) return name;
  const std::error_code error = from_errno();
  return failure(
      fmt::format("cannot make a directory in {} (TMPDIR chooses another)", parent.native()),
      error);
}

bool everyone_may_write(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && (status.st_mode & S_IWOTH) != 0;
}

std::optional<std::string> read_private_file(const fs::path& path, std::size_t max_bytes) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  const OpenFile file{open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)};
  struct stat status {};
  if (file.descriptor < 0 || fstat(file.descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
      !is_private(status))
    return std::nullopt;
  std::string bytes(std::min(static_cast<std::size_t>(status.st_size), max_bytes), '\0');
  if (read(file.descriptor, bytes.data(), bytes.size()) != std::ssize(bytes)) return std::nullopt;
  return bytes;
}

bool append_to_private_file(const fs::path& path, std::string_view bytes) {
  const OpenFile file{open(
      path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600)};
  return file.descriptor >= 0 &&
         write(file.descriptor, bytes.data(), bytes.size()) == std::ssize(bytes);
}

}  // namespace kernport::platform
