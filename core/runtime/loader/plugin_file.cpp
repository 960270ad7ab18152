// Judges and loads the files of plugins.
#include "runtime/loader/plugin_file.hpp"

#include "platform/files.hpp"
#include "platform/library.hpp"
#include "platform/private_files.hpp"
#include "support/fail.hpp"

namespace kernport::runtime {
namespace {

namespace fs = std::filesystem;

// The loader may know us by a relative path, so look before the program can change directory.
[[maybe_unused]] const fs::path& found_at_load = own_directory();

}  // namespace

const fs::path& own_directory() {
  static const auto* const directory = new fs::path(platform::own_location().parent_path());
  return *directory;
}

Result<> check_trusted(const fs::path& library) {
  const fs::path target = platform::follow_links(library);
  for (const fs::path& path : {library.parent_path(), target.parent_path(), target})
    if (platform::everyone_may_write(path))
      return fail(Status::not_found, "everyone may write '{}', so it is not trusted ({})",
                  platform::text_of(path),
                  platform::on_windows ? "icacls /remove:g *S-1-1-0" : "chmod o-w");
  return {};
}

Result<kernport_plugin_entry_function*> load_plugin_entry(const fs::path& library) {
  KERNPORT_TRY(platform::check_loadable(library));
  const Result<platform::Library> loaded = platform::open_library(library);
  if (!loaded)
    return fail(Status::not_found, "the library cannot be loaded: {}", loaded.error().message);
  platform::keep_loaded(*loaded);
  void* const entry = platform::find_symbol(*loaded, KERNPORT_PLUGIN_ENTRY_NAME);
  if (entry == nullptr)
    return fail(Status::not_found, "the library does not export " KERNPORT_PLUGIN_ENTRY_NAME);
  return reinterpret_cast<kernport_plugin_entry_function*>(entry);
}

}  // namespace kernport::runtime
