// Vendors' libraries, over the platform's loader.
#include "platform/library.hpp"

#include <kernport/sdk/library.hpp>

namespace kernport::sdk {

Result<Library> Library::open(const std::string& file) {
  KERNPORT_LET(loaded, platform::open_library(platform::path_from(file)));
  Library opened;
  opened.library_ = std::move(loaded);
  return opened;
}

Result<Library> Library::open_for_good(const std::string& file) {
  KERNPORT_LET(opened, open(file));
  platform::keep_loaded(opened.library_);
  return opened;
}

void* Library::symbol(const char* name) const { return platform::find_symbol(library_, name); }

std::string Library::location() const { return platform::text_of(platform::location_of(library_)); }

}  // namespace kernport::sdk
