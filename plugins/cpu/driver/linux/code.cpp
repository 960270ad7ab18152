// Loads code through a file in memory, which leaves nothing behind and works where /tmp is noexec.
#include "driver/code.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <kernport/sdk/files.hpp>

#include "driver/binary.hpp"
#include "driver/instructions.hpp"
#include "elf.hpp"

namespace kernport::cpu {
namespace {

struct MemoryFile : sdk::Pinned {
  ~MemoryFile() {
    if (descriptor >= 0) close(descriptor);
  }

  int descriptor = memfd_create("kernport-kernels", MFD_CLOEXEC);
};

// The loader answers a path that it knows with the library that it already has, and descriptors are
// reused. So each load spells its path anew: a count in binary, with "./" for 1 and "/" for 0.
std::string unused_path(int descriptor) {
  static std::atomic<std::uint64_t> loads = 0;
  std::string spelling;
  for (std::uint64_t bits = ++loads; bits != 0; bits /= 2) spelling += bits % 2 != 0 ? "./" : "/";
  // A debugger would take /proc/self to mean itself.
  const std::string process = std::filesystem::canonical("/proc/self").string();
  return fmt::format("{}/fd/{}{}", process, spelling, descriptor);
}

struct Definition {
  void* address = nullptr;
  std::uint64_t offset = 0;  // in the library
  std::uint64_t size = 0;
  bool is_data = false;
};

// The loader also searches the libraries that this one uses.
Definition own_definition(const sdk::Library& library, const std::string& path, const char* name) {
  void* address = library.symbol(name);
  Dl_info owner;
  void* entry = nullptr;
  if (address == nullptr || dladdr1(address, &owner, &entry, RTLD_DL_SYMENT) == 0 ||
      owner.dli_fname != path) {
    return {};
  }
  if (entry == nullptr) return {address};  // a function that was chosen while loading
  const auto& symbol = *static_cast<const ElfW(Sym)*>(entry);
  return {address, symbol.st_value, symbol.st_size, ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT};
}

}  // namespace

struct Code::Loaded {
  sdk::Library library;
  std::string path;
  std::pair<std::uint64_t, std::uint64_t> writable_range;
};

Result<Code> Code::load(std::string_view binary) {
  KERNPORT_LET(elf, Elf::read(binary));
  KERNPORT_TRY(check_instructions(elf.section(instructions_section)));
  const MemoryFile file;
  if (file.descriptor < 0) {
    return sdk::fail(Status::io_failed, "cannot make a file in memory for compiled kernels: " +
                                            std::generic_category().message(errno));
  }
  std::string path = unused_path(file.descriptor);
  KERNPORT_TRY(sdk::write_file(path, binary));
  KERNPORT_LET(library, open_kernels(path));
  return Code(
      std::make_shared<Loaded>(Loaded{std::move(library), std::move(path), elf.writable_range()}));
}

void* Code::function(const char* name) const {
  const Definition found = own_definition(loaded_->library, loaded_->path, name);
  return found.is_data ? nullptr : found.address;
}

Code::Variable Code::variable(const char* name) const {
  const Definition found = own_definition(loaded_->library, loaded_->path, name);
  if (!found.is_data) return {};
  const auto [begin, end] = loaded_->writable_range;
  return {{static_cast<std::byte*>(found.address), found.size},
          found.offset >= begin && found.offset < end};
}

}  // namespace kernport::cpu
