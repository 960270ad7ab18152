// Looks into a shared library before it is loaded: the loader crashes on one that is cut short.
#pragma once

#include <link.h>

#include <kernport/sdk/types.hpp>

namespace kernport::cpu {

class Elf {
 public:
  // Refuses all but a whole shared library for this kind of processor. It refers to `file`.
  [[nodiscard]] static Result<Elf> read(std::string_view file);

  // Empty if there is none.
  [[nodiscard]] std::string_view section(std::string_view name) const;
  // The first and the last address, plus one, of what stays writable once it is loaded.
  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> writable_range() const;

 private:
  using Segment = ElfW(Phdr);
  using Section = ElfW(Shdr);

  [[nodiscard]] std::string_view content(const Section& section) const;

  std::string_view file_;
  std::string_view section_names_;
  std::vector<Segment> segments_;
  std::vector<Section> sections_;
};

}  // namespace kernport::cpu
