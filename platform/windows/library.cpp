// DLLs.
#include "platform/library.hpp"

#include <boost/dll/shared_library.hpp>

#include "platform/windows/win32.hpp"

namespace kernport::platform {
namespace {

namespace fs = std::filesystem;

// Windows has one code for a missing DLL and for a missing part of it, and its words for a bad file
// are a template.
std::string why_not_loaded(const fs::path& file, DWORD code) {
  if (code == ERROR_BAD_EXE_FORMAT) return "it is not a whole DLL for this kind of processor";
  if (code != ERROR_MOD_NOT_FOUND)
    return describe({static_cast<int>(code), std::system_category()});
  if (!file.has_parent_path()) return "it, or a DLL that it needs, was not found";
  std::error_code ignored;
  return fs::exists(file, ignored) ? "a DLL that it needs was not found" : "there is no such file";
}

}  // namespace

Result<Library> open_library(const fs::path& file) {
  // The program's directory, the system's and those of AddDllDirectory, but not the current one nor
  // PATH. What a library needs may also lie beside it, for which its path must be whole.
  DWORD search = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
  fs::path name = file;
  if (file.has_parent_path()) {
    search |= LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR;
    name = full_path(file);
  }
  namespace mode = boost::dll::load_mode;
  auto library = std::make_shared<boost::dll::shared_library>();
  std::error_code error;
  DWORD dialogs = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &dialogs);
  library->load(name, static_cast<mode::type>(search) | mode::search_system_folders, error);
  SetThreadErrorMode(dialogs, nullptr);
  if (!error) return library;
  return Failure(
      Error{Status::not_found, text_of(file) + ": " + why_not_loaded(file, error.value())});
}

void keep_loaded(const Library& library) {
  HMODULE pinned = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                     reinterpret_cast<LPCWSTR>(library->native()), &pinned);
}

// This loader checks a file before it maps it.
Result<> check_loadable(const fs::path& /*file*/) { return {}; }

}  // namespace kernport::platform
