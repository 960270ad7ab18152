// A plugin as a file: where libkernport is, and how to load one without being hurt by it.
#pragma once

#include <kernport/plugin.h>

#include <filesystem>
#include <kernport/result.hpp>

namespace kernport::runtime {

// The directory that libkernport was loaded from, or an empty path.
const std::filesystem::path& own_directory();

// Refuses a file that everyone may write or replace.
[[nodiscard]] Result<> check_trusted(const std::filesystem::path& library);

// The library stays loaded for good.
[[nodiscard]] Result<kernport_plugin_entry_function*> load_plugin_entry(
    const std::filesystem::path& library);

}  // namespace kernport::runtime
