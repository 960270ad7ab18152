// Text as the system spells it. Within kernport all text is UTF-8.
#pragma once

#include <cstdio>
#include <filesystem>
#include <kernport/result.hpp>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace kernport::platform {

#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

// On Windows, path's own conversions may use the user's code page, or throw.
std::filesystem::path path_from(std::string_view text);
std::string text_of(const std::filesystem::path& path);

// Unlike MinGW's path::is_absolute, it counts \\server\share.
bool is_absolute(const std::filesystem::path& path);

// Empty if the variable is not set.
std::string environment(const char* variable);
// The entries of a variable such as PATH, but for empty ones.
std::vector<std::filesystem::path> path_list(const char* variable);

// "`what`: the system's words".
Failure failure(const std::string& what, std::error_code cause);
std::string describe(std::error_code error);
std::error_code from_errno();

// To standard output or standard error, which may be a console. Errors stay in the stream.
void write_text(std::FILE* stream, std::string_view text) noexcept;

}  // namespace kernport::platform
