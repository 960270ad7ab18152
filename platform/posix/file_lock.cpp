// Locks on POSIX systems.
#include "platform/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "platform/system.hpp"

namespace kernport::platform {
namespace {

bool is_still_named(int descriptor, const std::filesystem::path& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

}  // namespace

Outcome<FileLock> FileLock::take(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (descriptor < 0) return tl::unexpected(from_errno());
  const bool is_locked = flock(descriptor, LOCK_EX | LOCK_NB) == 0;
  // Its last holder may have removed the file since it was opened.
  const bool is_busy = is_locked ? !is_still_named(descriptor, path) : errno == EWOULDBLOCK;
  if (is_busy || !is_locked) {
    close(descriptor);
    if (!is_busy) unlink(path.c_str());
    return tl::unexpected(std::make_error_code(is_busy ? std::errc::device_or_resource_busy
                                                       : std::errc::not_supported));
  }
  FileLock lock;
  lock.held_ = std::shared_ptr<void>(nullptr, [descriptor, path](void*) {
    if (is_still_named(descriptor, path)) unlink(path.c_str());
    close(descriptor);
  });
  return lock;
}

}  // namespace kernport::platform
