// The part of library.hpp that Boost.DLL does alike on every system.
#include "platform/library.hpp"

#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

namespace kernport::platform {

void* find_symbol(const Library& library, const char* name) {
  return library->has(name) ? &library->get<char>(name) : nullptr;
}

std::filesystem::path location_of(const Library& library) { return library->location(); }

std::filesystem::path own_location() {
  std::error_code error;
  const std::filesystem::path file = boost::dll::this_line_location(error);
  // Windows gives a whole path. Other loaders give the one that they were given, often a link.
  return on_windows ? file : std::filesystem::canonical(file, error);
}

}  // namespace kernport::platform
