// Finds plugins' files, and loads none of them.
#pragma once

#include <filesystem>
#include <kernport/result.hpp>
#include <string>
#include <vector>

namespace kernport::runtime {

struct PluginFile {
  std::string name;  // in lower case
  std::filesystem::path path;
  Result<> trusted;
};

// In the order in which they are searched.
std::vector<std::filesystem::path> plugin_directories();

// For each name the first trusted file, else the first file. Sorted by name.
std::vector<PluginFile> find_plugin_files(const std::vector<std::filesystem::path>& directories);

}  // namespace kernport::runtime
