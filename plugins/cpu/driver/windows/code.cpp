// Loads code as a DLL. Windows loads only files, and cannot remove one while it is loaded.
#include "driver/code.hpp"

#include <windows.h>

#include <chrono>
#include <kernport/sdk/files.hpp>
#include <mutex>

#include "driver/binary.hpp"
#include "driver/instructions.hpp"

namespace kernport::cpu {
namespace {

constexpr const char* loaded_name = "kernport-kernels.dll";

// Refuses all but a whole DLL for this kind of processor. Empty if it has no such section.
Result<std::string_view> section_of(std::string_view file, std::string_view name) {
  if (!file.starts_with("MZ")) return refuse_binary("that is not a DLL");
  KERNPORT_LET(stub, read_table<IMAGE_DOS_HEADER>(file, 0, 1));
  const std::uint64_t start = static_cast<std::uint32_t>(stub[0].e_lfanew);
  KERNPORT_LET(headers, read_table<IMAGE_NT_HEADERS>(file, start, 1));
  const IMAGE_FILE_HEADER& header = headers[0].FileHeader;
  if (headers[0].Signature != IMAGE_NT_SIGNATURE ||
      (header.Characteristics & IMAGE_FILE_DLL) == 0) {
    return refuse_binary("that is not a DLL");
  }
  const std::uint64_t table =
      start + offsetof(IMAGE_NT_HEADERS, OptionalHeader) + header.SizeOfOptionalHeader;
  KERNPORT_LET(sections, read_table<IMAGE_SECTION_HEADER>(file, table, header.NumberOfSections));
  std::string_view found;
  for (const IMAGE_SECTION_HEADER& section : sections) {
    KERNPORT_TRY(check_within(file, section.PointerToRawData, section.SizeOfRawData));
    if (name ==
        std::string_view(reinterpret_cast<const char*>(section.Name), sizeof section.Name)) {
      found = file.substr(section.PointerToRawData, section.SizeOfRawData);
    }
  }
  return found;
}

// What processes still had loaded when they ended. A DLL that is in use cannot be removed.
void remove_leftovers(const std::filesystem::path& temporaries) {
  namespace fs = std::filesystem;
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
  std::error_code error;
  for (fs::directory_iterator at(temporaries, error), end; at != end; at.increment(error)) {
    if (!at->path().filename().native().starts_with(L"kernport-")) continue;
    const fs::path file = at->path() / loaded_name;
    std::error_code gone;
    if (fs::last_write_time(file, gone) < long_ago && !gone && fs::remove(file, gone)) {
      fs::remove(at->path(), gone);
    }
  }
}

}  // namespace

struct Code::Loaded {
  std::unique_ptr<sdk::TemporaryDirectory> directory;
  sdk::Library library;  // closed first
};

Result<Code> Code::load(std::string_view binary) {
  KERNPORT_LET(instructions, section_of(binary, instructions_section));
  KERNPORT_TRY(check_instructions(instructions));
  KERNPORT_LET(directory, sdk::TemporaryDirectory::create());
  static std::once_flag swept;
  std::call_once(swept, remove_leftovers, directory->path().parent_path());

  const std::filesystem::path file = directory->path() / loaded_name;
  KERNPORT_TRY(sdk::write_file(file, binary));
  KERNPORT_LET(library, open_kernels(sdk::text_of(file)));
  return Code(std::make_shared<Loaded>(Loaded{std::move(directory), std::move(library)}));
}

void* Code::function(const char* name) const {
  void* address = loaded_->library.symbol(name);
  MEMORY_BASIC_INFORMATION page{};
  if (address == nullptr || VirtualQuery(address, &page, sizeof page) == 0) return nullptr;
  return (page.Protect & (PAGE_EXECUTE | PAGE_EXECUTE_READ)) != 0 ? address : nullptr;
}

}  // namespace kernport::cpu
