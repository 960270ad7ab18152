// Dresses a library for the CPU as a code object, so that the plugin reads it as it reads AMD's.
#include <elf.h>

#include <kernport/sdk/files.hpp>
#include <kernport/sdk/library.hpp>
#include <nlohmann/json.hpp>

#include "include/machine.hpp"
#include "steps.hpp"

namespace kernport::test::hip {
namespace {

using nlohmann::json;

constexpr Elf64_Word amdgpu_metadata = 32;

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

json describe(const std::string& name, const kp_kernel& kernel) {
  json arguments = json::array();
  const auto add = [&](unsigned offset, unsigned size, const char* kind) {
    arguments.push_back({{".offset", offset}, {".size", size}, {".value_kind", kind}});
  };
  for (const kp_parameter& each : std::span(kernel.parameters, kernel.parameter_count))
    add(each.offset, each.size, each.is_pointer ? "global_buffer" : "by_value");
  add((kernel.argument_bytes + 7) / 8 * 8, 8, "hidden_global_offset_x");
  return {{".name", name}, {".args", arguments}};
}

std::string note_of(const json& metadata) {
  std::string packed;
  json::to_msgpack(metadata, packed);
  constexpr char owner[8] = "AMDGPU";
  const Elf64_Nhdr header{sizeof "AMDGPU", static_cast<Elf64_Word>(packed.size()), amdgpu_metadata};
  packed.resize((packed.size() + 3) / 4 * 4);
  return bytes_of(header) + bytes_of(owner) + packed;
}

}  // namespace

Result<std::string> package(const std::filesystem::path& library,
                            std::span<const std::string> kernels) {
  KERNPORT_LET(code, sdk::read_file(library));
  KERNPORT_LET(loaded, sdk::Library::open(library.string()));
  json described = json::array();
  for (const std::string& name : kernels) {
    const void* kernel = loaded.symbol(("kp_kernel_" + name).c_str());
    described.push_back(describe(name, *static_cast<const kp_kernel*>(kernel)));
  }
  const std::string note = note_of({{"amdhsa.kernels", described}});

  Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB},
                    .e_type = ET_DYN,
                    .e_machine = EM_AMDGPU,
                    .e_phoff = sizeof header,
                    .e_phentsize = sizeof(Elf64_Phdr),
                    .e_phnum = 2};
  const Elf64_Off start = header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr);
  const Elf64_Phdr segments[] = {
      {.p_type = PT_LOAD, .p_offset = start + note.size(), .p_filesz = code.size()},
      {.p_type = PT_NOTE, .p_offset = start, .p_filesz = note.size()}};
  return bytes_of(header) + bytes_of(segments) + note + code;
}

}  // namespace kernport::test::hip
