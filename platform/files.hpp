// What std::filesystem and the streams lack, or do badly on some system.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <kernport/result.hpp>
#include <optional>
#include <span>
#include <system_error>

namespace kernport::platform {

template <class T>
using Outcome = tl::expected<T, std::error_code>;

// The file at the end of a path's links. It need not exist yet, but on Windows.
std::filesystem::path follow_links(std::filesystem::path path);

// These two keep fractions of a second.
std::optional<std::chrono::system_clock::time_point> written_at(const std::filesystem::path& file);
void mark_as_written(const std::filesystem::path& file);

bool is_pipe(const std::filesystem::path& path);

enum class Target { missing, file, stream };  // a stream is a pipe or a device

// What writing to the path would meet. Fails if that is a file which the user may not write.
Outcome<Target> examine_target(const std::filesystem::path& path);

// Descriptors for writing, which no child process inherits.
Outcome<int> open_stream(const std::filesystem::path& path);
Outcome<int> create_new_file(const std::filesystem::path& path, bool owner_only);

std::error_code write_all(int descriptor, std::span<const std::byte> bytes);
std::error_code flush_to_disk(int descriptor);
std::error_code close_file(int descriptor);
// Sees the names in it onto the disk, as far as the file system can be asked to.
std::error_code flush_directory(const std::filesystem::path& directory);

// As far as the user and the file system allow.
void copy_permissions(const std::filesystem::path& from, int descriptor);

// In one step, whoever is reading the old file.
std::error_code replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace kernport::platform
