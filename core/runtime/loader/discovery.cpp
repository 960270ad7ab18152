// Where plugins are looked for, and which files count.
#include "runtime/loader/discovery.hpp"

#include <map>

#include "platform/library.hpp"
#include "platform/system.hpp"
#include "runtime/loader/plugin_file.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace kernport::runtime {
namespace {

namespace fs = std::filesystem;

// NAME of kernport-NAME.so or .dll, or "" for any other file.
std::string plugin_name(const fs::path& path) {
  constexpr std::string_view prefix = "kernport-";
  const std::string stem = platform::text_of(path.stem());
  if (path.extension() != platform::library_suffix || !stem.starts_with(prefix)) return "";
  return lower_case(stem.substr(prefix.size()));
}

}  // namespace

std::vector<fs::path> plugin_directories() {
  std::vector<fs::path> directories;
  for (const fs::path& entry : platform::path_list("KERNPORT_PLUGIN_PATH")) {
    if (platform::is_absolute(entry)) {
      directories.push_back(entry);
    } else {
      log(LogLevel::warning, "KERNPORT_PLUGIN_PATH: '{}' is ignored: it is not absolute",
          platform::text_of(entry));
    }
  }
  for (const fs::path& fixed :
       {own_directory() / "kernport" / "plugins", platform::path_from(KERNPORT_SYSTEM_PLUGIN_DIR)})
    if (platform::is_absolute(fixed)) directories.push_back(fixed);
  return directories;
}

std::vector<PluginFile> find_plugin_files(const std::vector<fs::path>& directories) {
  std::map<std::string, PluginFile> by_name;
  for (const fs::path& directory : directories) {
    std::error_code error;
    for (fs::directory_iterator entry(directory, error), end; entry != end;
         entry.increment(error)) {
      const std::string name = plugin_name(entry->path());
      if (name.empty()) continue;
      const PluginFile file = {name, entry->path(), check_trusted(entry->path())};
      PluginFile& first = by_name.try_emplace(name, file).first->second;
      if (!first.trusted && file.trusted) {
        log(LogLevel::warning, "'{}' is ignored: {}", platform::text_of(first.path),
            first.trusted.error().message);
        first = file;
      }
    }
  }
  std::vector<PluginFile> files;
  files.reserve(by_name.size());
  for (auto& [name, file] : by_name) files.push_back(std::move(file));
  return files;
}

}  // namespace kernport::runtime
