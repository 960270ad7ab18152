// The Windows API, and what every use of it needs.
#pragma once

#include <windows.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

namespace kernport::platform {

// What is not valid Unicode becomes U+FFFD.
std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

inline std::error_code last_error() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

struct CloseOwnedHandle {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, CloseOwnedHandle>;

struct FreeLocalMemory {
  void operator()(void* memory) const { LocalFree(memory); }
};
using LocalMemory = std::unique_ptr<void, FreeLocalMemory>;

// Null on failure. Others may still read, write and delete the file, as on POSIX systems.
inline OwnedHandle open_shared(const std::filesystem::path& path, DWORD access,
                               DWORD disposition = OPEN_EXISTING,
                               DWORD flags = FILE_FLAG_BACKUP_SEMANTICS) {
  constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  HANDLE file = CreateFileW(path.c_str(), access, sharing, nullptr, disposition, flags, nullptr);
  return OwnedHandle(file != INVALID_HANDLE_VALUE ? file : nullptr);
}

// The answer of `ask(buffer, size)`, a call that returns the size it needs if that is more.
template <class Ask>
std::wstring text_from(const Ask& ask) {
  for (std::wstring text(MAX_PATH, L'\0');;) {
    const DWORD length = ask(text.data(), static_cast<DWORD>(text.size()));
    if (length < text.size()) return text.substr(0, length);
    text.resize(length + 1);
  }
}

inline std::wstring full_path(const std::filesystem::path& path) {
  return text_from([&](wchar_t* text, DWORD size) {
    return GetFullPathNameW(path.c_str(), size, text, nullptr);
  });
}

}  // namespace kernport::platform
