// Locks on Windows: a file that is open, and shared with nobody.
#include "platform/file_lock.hpp"

#include "platform/windows/win32.hpp"

namespace kernport::platform {

Outcome<FileLock> FileLock::take(const std::filesystem::path& path) {
  HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                            FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  if (file == INVALID_HANDLE_VALUE)
    return tl::unexpected(GetLastError() == ERROR_SHARING_VIOLATION
                              ? std::make_error_code(std::errc::device_or_resource_busy)
                              : last_error());
  FileLock lock;
  lock.held_ = OwnedHandle(file);
  return lock;
}

}  // namespace kernport::platform
