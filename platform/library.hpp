// Shared libraries, through Boost.DLL.
#pragma once

#include <filesystem>
#include <kernport/result.hpp>
#include <memory>
#include <string_view>

#include "platform/system.hpp"

namespace boost::dll {
class shared_library;
}

namespace kernport::platform {

inline constexpr std::string_view library_suffix = on_windows ? ".dll" : ".so";

using Library = std::shared_ptr<boost::dll::shared_library>;

// Neither a bare name nor what the library needs is looked for in the current directory. An error
// has the loader's own words.
[[nodiscard]] Result<Library> open_library(const std::filesystem::path& file);
// Makes closing it do nothing.
void keep_loaded(const Library& library);

// Null if there is none.
void* find_symbol(const Library& library, const char* name);
std::filesystem::path location_of(const Library& library);
// The library or program that this code is linked into, or an empty path.
std::filesystem::path own_location();

// Refuses a file that is no library, or that the loader would crash on.
[[nodiscard]] Result<> check_loadable(const std::filesystem::path& file);

}  // namespace kernport::platform
