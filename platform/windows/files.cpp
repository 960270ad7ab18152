// Files on Windows.
#include "platform/files.hpp"

#include <aclapi.h>
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>

#include <algorithm>

#include "platform/system.hpp"
#include "platform/windows/win32.hpp"

namespace kernport::platform {
namespace {

namespace fs = std::filesystem;

// A FILETIME counts these from 1601.
using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
constexpr std::chrono::sys_days first_tick = std::chrono::year(1601) / 1 / 1;

Outcome<int> open_to_write(const fs::path& path, int flags) {
  const int descriptor = _wsopen(path.c_str(), _O_WRONLY | _O_BINARY | _O_NOINHERIT | flags,
                                 _SH_DENYNO, _S_IREAD | _S_IWRITE);
  if (descriptor < 0) return tl::unexpected(from_errno());
  return descriptor;
}

HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }

std::wstring final_path(HANDLE file) {
  return text_from(
      [&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file, text, size, 0); });
}

}  // namespace

fs::path follow_links(fs::path path) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0)
    return path;
  const OwnedHandle file = open_shared(path, 0);
  const std::wstring target = file ? final_path(file.get()) : L"";
  return target.empty() ? path : fs::path(target);
}

std::optional<std::chrono::system_clock::time_point> written_at(const fs::path& file) {
  WIN32_FILE_ATTRIBUTE_DATA data{};
  if (GetFileAttributesExW(file.c_str(), GetFileExInfoStandard, &data) == 0) return std::nullopt;
  const auto [low, high] = data.ftLastWriteTime;
  return first_tick + Ticks(std::int64_t{high} << 32 | low);
}

void mark_as_written(const fs::path& file) {
  FILETIME now{};
  GetSystemTimePreciseAsFileTime(&now);
  if (const OwnedHandle opened = open_shared(file, FILE_WRITE_ATTRIBUTES))
    SetFileTime(opened.get(), nullptr, nullptr, &now);
}

// Asked of the name, since looking at a pipe uses it up.
bool is_pipe(const fs::path& path) {
  constexpr std::wstring_view pipes = LR"(\\.\pipe\)";
  return _wcsnicmp(full_path(path).c_str(), pipes.data(), pipes.size()) == 0;
}

Outcome<Target> examine_target(const fs::path& path) {
  // NUL and CON expand to \\.\NUL and \\.\CON.
  const std::wstring whole = full_path(path);
  if (whole.starts_with(LR"(\\.\)") && whole.find(L':') == whole.npos) return Target::stream;
  const DWORD attributes = GetFileAttributesW(path.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) {
    if (GetLastError() == ERROR_FILE_NOT_FOUND && path.has_filename()) return Target::missing;
    return tl::unexpected(last_error());
  }
  if ((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
    return tl::unexpected(std::make_error_code(std::errc::is_a_directory));
  if ((attributes & FILE_ATTRIBUTE_READONLY) != 0)
    return tl::unexpected(std::make_error_code(std::errc::permission_denied));
  return Target::file;
}

Outcome<int> open_stream(const fs::path& path) { return open_to_write(path, 0); }

// A file takes its permissions from its directory, which is private where that matters.
Outcome<int> create_new_file(const fs::path& path, bool /*owner_only*/) {
  return open_to_write(path, _O_CREAT | _O_EXCL);
}

std::error_code write_all(int descriptor, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 16 << 20));
    DWORD written = 0;
    if (WriteFile(handle_of(descriptor), bytes.data(), size, &written, nullptr) == 0)
      return last_error();
    bytes = bytes.subspan(written);
  }
  return {};
}

std::error_code flush_to_disk(int descriptor) {
  return FlushFileBuffers(handle_of(descriptor)) != 0 ? std::error_code() : last_error();
}

std::error_code close_file(int descriptor) {
  return _close(descriptor) == 0 ? std::error_code() : from_errno();
}

// Not every file system flushes directories.
std::error_code flush_directory(const fs::path& directory) {
  if (const OwnedHandle opened = open_shared(directory, GENERIC_WRITE))
    FlushFileBuffers(opened.get());
  return {};
}

void copy_permissions(const fs::path& from, int descriptor) {
  PSECURITY_DESCRIPTOR security = nullptr;
  if (GetNamedSecurityInfoW(from.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr,
                            nullptr, nullptr, nullptr, &security) != ERROR_SUCCESS)
    return;
  const LocalMemory owned(security);
  SetFileSecurityW(final_path(handle_of(descriptor)).c_str(), DACL_SECURITY_INFORMATION, security);
}

// Windows refuses while another process has either file open, as virus scanners briefly do.
std::error_code replace_file(const fs::path& from, const fs::path& to) {
  constexpr DWORD longest_pause_ms = 512;
  for (DWORD pause = 1; MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) == 0;
       pause *= 2) {
    const DWORD code = GetLastError();
    const bool in_use = code == ERROR_SHARING_VIOLATION || code == ERROR_ACCESS_DENIED;
    if (!in_use || pause > longest_pause_ms) return last_error();
    Sleep(pause);
  }
  return {};
}

}  // namespace kernport::platform
