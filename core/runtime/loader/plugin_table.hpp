// Loads a plugin and checks its table, so that the rest of core can call it without looking.
#pragma once

#include <kernport/plugin.h>

#include <filesystem>
#include <kernport/result.hpp>

namespace kernport::runtime {

// A copy of the plugin's table, in which no mandatory function is null.
[[nodiscard]] Result<kernport_plugin> load_plugin_table(const std::filesystem::path& library);

}  // namespace kernport::runtime
