// Windows takes text as UTF-16. Its narrow functions use a code page, so none is called.
#include "platform/system.hpp"

#include <io.h>

#include "platform/trimmed.hpp"
#include "platform/windows/win32.hpp"

namespace kernport::platform {

std::wstring widen(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string narrow(std::wstring_view text) {
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                   bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr));
  return bytes;
}

std::filesystem::path path_from(std::string_view text) { return widen(text); }

std::string text_of(const std::filesystem::path& path) { return narrow(path.native()); }

bool is_absolute(const std::filesystem::path& path) {
  return path.is_absolute() || path.native().starts_with(LR"(\\)");
}

std::string environment(const char* variable) {
  const std::wstring name = widen(variable);
  return trimmed(narrow(text_from([&](wchar_t* text, DWORD size) {
    return GetEnvironmentVariableW(name.c_str(), text, size);
  })));
}

std::string describe(std::error_code error) {
  if (error.category() != std::system_category()) return error.message();
  constexpr DWORD flags =
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
  std::wstring words(1024, L'\0');
  words.resize(FormatMessageW(flags, nullptr, error.value(), 0, words.data(),
                              static_cast<DWORD>(words.size()), nullptr));
  words.erase(words.find_last_not_of(L". \r\n") + 1);
  return words.empty() ? "error " + std::to_string(error.value()) : narrow(words);
}

void write_text(std::FILE* stream, std::string_view text) noexcept try {
  const int descriptor = _fileno(stream);  // negative in a program with no console
  auto* const handle = reinterpret_cast<HANDLE>(descriptor >= 0 ? _get_osfhandle(descriptor) : 0);
  if (DWORD mode = 0; GetConsoleMode(handle, &mode) == 0) {
    std::fwrite(text.data(), 1, text.size(), stream);
    if (stream == stderr) std::fflush(stream);  // Windows buffers it in a pipe or a file
    return;
  }
  std::fflush(stream);
  const std::wstring wide = widen(text);
  DWORD written = 0;
  WriteConsoleW(handle, wide.data(), static_cast<DWORD>(wide.size()), &written, nullptr);
} catch (const std::bad_alloc&) {
  std::fwrite(text.data(), 1, text.size(), stream);
}

}  // namespace kernport::platform
