// The part of system.hpp that every system shares.
#include "platform/system.hpp"

#include <cerrno>
#include <sstream>

namespace kernport::platform {

std::vector<std::filesystem::path> path_list(const char* variable) {
  std::vector<std::filesystem::path> paths;
  std::istringstream entries(environment(variable));
  for (std::string entry; std::getline(entries, entry, on_windows ? ';' : ':');) {
    if (on_windows) std::erase(entry, '"');  // entries may be quoted there, and names hold no quote
    if (!entry.empty()) paths.push_back(path_from(entry));
  }
  return paths;
}

Failure failure(const std::string& what, std::error_code cause) {
  const bool no_memory = cause == std::errc::not_enough_memory;
  return Failure(Error{no_memory ? Status::out_of_memory : Status::io_failed,
                       what + ": " + describe(cause), cause.value()});
}

std::error_code from_errno() { return {errno, std::generic_category()}; }

}  // namespace kernport::platform
