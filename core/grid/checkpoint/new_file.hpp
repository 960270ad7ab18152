// A file under a name of its own that nothing refers to yet, so it needs no temporary.
#pragma once

#include <filesystem>
#include <functional>
#include <kernport/result.hpp>
#include <span>

namespace kernport::checkpoint {

using Append = std::function<Result<>(std::span<const std::byte>)>;
using Contents = std::function<Result<>(const Append&)>;

// Returns when the bytes are on the disk. A failure may leave part of the file behind.
[[nodiscard]] Result<> write_new_file(const std::filesystem::path& path, const Contents& contents);

// Succeeds if there is no error.
[[nodiscard]] Result<> cannot_write_if(std::error_code error, const std::filesystem::path& path);

}  // namespace kernport::checkpoint
