// Files on POSIX systems.
#include "platform/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <tuple>

#include "platform/system.hpp"

namespace kernport::platform {
namespace {

namespace fs = std::filesystem;

Outcome<int> open_to_write(const fs::path& path, int flags, mode_t mode) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, mode);
  if (descriptor < 0) return tl::unexpected(from_errno());
  return descriptor;
}

std::error_code error_of(int returned) { return returned == 0 ? std::error_code() : from_errno(); }

}  // namespace

fs::path follow_links(fs::path path) {
  constexpr int max_links = 40;
  for (int links = 0; links < max_links; ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

std::optional<std::chrono::system_clock::time_point> written_at(const fs::path& file) {
  std::error_code error;
  const fs::file_time_type time = fs::last_write_time(file, error);
  if (error) return std::nullopt;
  return std::chrono::file_clock::to_sys(time);
}

void mark_as_written(const fs::path& file) {
  std::error_code read_only;
  fs::last_write_time(file, fs::file_time_type::clock::now(), read_only);
}

bool is_pipe(const fs::path& path) {
  std::error_code unreachable;
  return fs::is_fifo(path, unreachable);
}

Outcome<Target> examine_target(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    if (errno == ENOENT && path.has_filename()) return Target::missing;
    return tl::unexpected(from_errno());
  }
  if (!S_ISREG(status.st_mode)) return Target::stream;
  if (faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) return tl::unexpected(from_errno());
  return Target::file;
}

Outcome<int> open_stream(const fs::path& path) { return open_to_write(path, 0, 0); }

Outcome<int> create_new_file(const fs::path& path, bool owner_only) {
  return open_to_write(path, O_CREAT | O_EXCL, owner_only ? 0600 : 0666);
}

std::error_code write_all(int descriptor, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      return from_errno();
    }
  }
  return {};
}

std::error_code flush_to_disk(int descriptor) {
  const std::error_code error = error_of(fsync(descriptor));
  return error == std::errc::invalid_argument ? std::error_code() : error;
}

std::error_code close_file(int descriptor) { return error_of(close(descriptor)); }

std::error_code flush_directory(const fs::path& directory) {
  const int descriptor = open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return errno == EACCES ? std::error_code() : from_errno();
  const std::error_code error = flush_to_disk(descriptor);
  close(descriptor);
  return error;
}

void copy_permissions(const fs::path& from, int descriptor) {
  struct stat old {};
  if (stat(from.c_str(), &old) != 0) return;
  std::ignore = fchown(descriptor, old.st_uid, old.st_gid);
  std::ignore = fchmod(descriptor, old.st_mode & 0777);
}

std::error_code replace_file(const fs::path& from, const fs::path& to) {
  return error_of(std::rename(from.c_str(), to.c_str()));
}

}  // namespace kernport::platform
