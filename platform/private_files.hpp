// Directories and files that no other user can have written, for what holds native code.
#pragma once

#include <cstdint>
#include <filesystem>
#include <kernport/result.hpp>
#include <optional>
#include <string>

namespace kernport::platform {

// Where the platform keeps this user's caches, or an empty path.
std::filesystem::path user_cache_directory();

// Creates the directory if it is missing. One that another user may write is Status::bad_input.
[[nodiscard]] Result<> ensure_private_directory(const std::filesystem::path& directory);

// A new private directory, among the system's temporary files.
[[nodiscard]] Result<std::filesystem::path> make_temporary_directory();

bool everyone_may_write(const std::filesystem::path& path);

// Nothing unless it is a plain file that this user owns and nobody else may write.
std::optional<std::string> read_private_file(const std::filesystem::path& path,
                                             std::size_t max_bytes = SIZE_MAX);

// In one piece, whoever else is appending. Creates the file if it is missing.
bool append_to_private_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace kernport::platform
