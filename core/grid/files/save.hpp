// Saves several fields, all or none.
#pragma once

#include <kernport/files.h>

#include <filesystem>
#include <vector>

#include "grid/files/formats.hpp"

namespace kernport::files {

struct Job {
  Field field;
  const Format* format;
  std::filesystem::path path;
};

// Refuses unknown fields, formats that cannot hold them, and a file that is named twice.
[[nodiscard]] Result<std::vector<Job>> plan(kernport_simulation* simulation,
                                            const kernport_output* outputs, std::uint32_t count);
// Fails as creating that file would, and changes nothing.
[[nodiscard]] Result<> try_path(const std::filesystem::path& path);
// Those already `written` are committed with them.
[[nodiscard]] Result<> save(std::span<const Job> jobs, std::vector<WholeFile> written = {});

}  // namespace kernport::files
