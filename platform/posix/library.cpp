// Shared libraries on POSIX systems with ELF.
#include "platform/library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <boost/dll/shared_library.hpp>
#include <cstring>
#include <fstream>

namespace kernport::platform {
namespace {

namespace fs = std::filesystem;

Failure not_loadable(std::string why) { return Failure(Error{Status::not_found, std::move(why)}); }

template <class T>
bool read_at(std::ifstream& file, std::uint64_t offset, T& value) {
  file.seekg(static_cast<std::streamoff>(offset));
  return file.read(reinterpret_cast<char*>(&value), sizeof value).good();
}

}  // namespace

Result<Library> open_library(const fs::path& file) {
  namespace mode = boost::dll::load_mode;
  auto library = std::make_shared<boost::dll::shared_library>();
  std::error_code error;
  library->load(file, mode::rtld_now | mode::rtld_local | mode::search_system_folders, error);
  if (!error) return library;
  const char* reason = dlerror();
  return not_loadable(reason != nullptr ? reason : text_of(file) + " cannot be loaded");
}

void keep_loaded(const Library& library) {
  const int flags = RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE;
  if (void* handle = dlopen(library->location().c_str(), flags)) dlclose(handle);
}

// The loader maps segments without asking whether the file holds them, and dies of SIGBUS if not.
Result<> check_loadable(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) return not_loadable("the file cannot be read: " + error.message());
  std::ifstream bytes(file, std::ios::binary);
  if (!bytes) return not_loadable("the file cannot be opened");

  ElfW(Ehdr) header{};
  if (!read_at(bytes, 0, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
    return not_loadable("the file is not a shared library");
  if (header.e_phentsize != sizeof(ElfW(Phdr)))
    return not_loadable("the library is for another kind of processor");
  for (unsigned index = 0; index < header.e_phnum; ++index) {
    ElfW(Phdr) segment{};
    if (!read_at(bytes, header.e_phoff + index * sizeof segment, segment) ||
        segment.p_offset + segment.p_filesz > size)
      return not_loadable("the library is truncated");
  }
  return {};
}

}  // namespace kernport::platform
