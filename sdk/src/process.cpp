// The environment and other programs, over the platform's.
#include "platform/process.hpp"

#include <kernport/sdk/process.hpp>

#include "platform/system.hpp"

namespace kernport::sdk {
namespace fs = std::filesystem;

std::string environment(const char* variable) { return platform::environment(variable); }

std::vector<fs::path> search_path(const char* variable) {
  std::vector<fs::path> directories = platform::path_list(variable);
  std::erase_if(directories, [](const fs::path& each) { return !platform::is_absolute(each); });
  return directories;
}

std::vector<fs::path> find_programs(const std::string& name) {
  const fs::path wanted = platform::path_from(name);
  std::vector<fs::path> programs;
  if (wanted.has_parent_path()) {
    programs.push_back(platform::program_at(fs::absolute(wanted)));
  } else {
    for (const fs::path& directory : search_path("PATH")) {
      programs.push_back(platform::program_at(directory / wanted));
    }
  }
  std::erase(programs, fs::path());
  return programs;
}

Result<Exit> run_process(const std::vector<std::string>& command) {
  KERNPORT_LET(exit, platform::run_program(command));
  return Exit{exit.code, std::move(exit.output)};
}

}  // namespace kernport::sdk
