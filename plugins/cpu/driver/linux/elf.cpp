#include "elf.hpp"

#include <dlfcn.h>

#include <cstring>

#include "driver/binary.hpp"

namespace kernport::cpu {
namespace {

using Header = ElfW(Ehdr);

bool is_for_this_machine(const Header& header) {
  Dl_info plugin{};
  dladdr(reinterpret_cast<void*>(&is_for_this_machine), &plugin);
  const auto& own = *static_cast<const Header*>(plugin.dli_fbase);
  return header.e_machine == own.e_machine &&
         std::memcmp(header.e_ident, own.e_ident, EI_VERSION) == 0;
}

}  // namespace

Result<Elf> Elf::read(std::string_view file) {
  if (!file.starts_with(ELFMAG)) return refuse_binary("that is not a shared library");
  KERNPORT_LET(headers, read_table<Header>(file, 0, 1));
  const Header& header = headers.front();
  if (!is_for_this_machine(header)) return refuse_binary("for another kind of processor");
  if (header.e_type != ET_DYN) return refuse_binary("that is not a shared library");

  KERNPORT_LET(segments, read_table<Segment>(file, header.e_phoff, header.e_phnum));
  KERNPORT_LET(sections, read_table<Section>(file, header.e_shoff, header.e_shnum));
  for (const Segment& segment : segments) {
    KERNPORT_TRY(check_within(file, segment.p_offset, segment.p_filesz));
  }
  Elf elf;
  elf.file_ = file;
  if (header.e_shstrndx < sections.size()) {
    elf.section_names_ = elf.content(sections[header.e_shstrndx]);
  }
  elf.segments_ = std::move(segments);
  elf.sections_ = std::move(sections);
  return elf;
}

std::string_view Elf::content(const Section& section) const {
  return file_.substr(std::min<std::uint64_t>(section.sh_offset, file_.size()), section.sh_size);
}

std::string_view Elf::section(std::string_view name) const {
  for (const Section& section : sections_) {
    if (section.sh_name >= section_names_.size()) continue;
    const std::string_view rest = section_names_.substr(section.sh_name);
    if (rest.substr(0, rest.find('\0')) == name) return content(section);
  }
  return {};
}

// Linkers put data last, and begin it with what the loader protects after it has relocated it.
std::pair<std::uint64_t, std::uint64_t> Elf::writable_range() const {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  for (const Segment& segment : segments_) {
    const bool loaded = segment.p_type == PT_LOAD;
    const std::uint64_t after = segment.p_vaddr + segment.p_memsz;
    if (loaded && (segment.p_flags & PF_W) != 0) {
      end = std::max(end, after);
    } else if (loaded || segment.p_type == PT_GNU_RELRO) {
      begin = std::max(begin, after);
    }
  }
  return {begin, end};
}

}  // namespace kernport::cpu
