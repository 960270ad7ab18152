// The binaries that modules are loaded from: the vendor's image, and before it, if it has instances
// of templates, a table of their symbols.
#pragma once

#include <array>
#include <cstring>
#include <kernport/sdk/types.hpp>
#include <map>

namespace kernport::cuda_family {

// From an expression such as "scale<float>" to its mangled symbol.
using Instances = std::map<std::string, std::string>;

struct Binary {
  std::string image;  // what the driver takes: aligned, and followed by a zero
  Instances instances = {};
};

// With no instances, this is the image itself.
[[nodiscard]] std::string pack(Binary binary);
[[nodiscard]] Result<Binary> unpack(std::string_view bytes);

// The mangled name of an instance, or any other name itself.
[[nodiscard]] const char* symbol_of(const Instances& instances, const std::string& name);

[[nodiscard]] Failure truncated(std::string_view what);

// The start of an image. Drivers are not told an image's size, so this refuses one that is shorter
// than its header says.
template <class Header>
[[nodiscard]] Result<Header> read_header(std::string_view image, std::string_view what) {
  Header header{};
  if (image.size() < sizeof header) return truncated(what);
  std::memcpy(&header, image.data(), sizeof header);
  if (!header.fits(image.size())) return truncated(what);
  return header;
}

// Both vendors' machine code comes as 64-bit ELF.
struct ElfHeader {
  static constexpr std::string_view magic = "\177ELF";

  std::array<char, 16> identity;
  std::uint16_t type;
  std::uint16_t machine;
  std::uint32_t version;
  std::uint64_t entry;
  std::uint64_t segments_offset;
  std::uint64_t sections_offset;
  std::uint32_t flags;
  std::uint16_t header_size;
  std::uint16_t segment_size;
  std::uint16_t segment_count;
  std::uint16_t section_size;
  std::uint16_t section_count;
  std::uint16_t names_section;

  // One of these two tables comes last in the file.
  [[nodiscard]] bool fits(std::uint64_t size) const {
    return segments_offset <= size && sections_offset <= size &&
           std::uint64_t{segment_size} * segment_count <= size - segments_offset &&
           std::uint64_t{section_size} * section_count <= size - sections_offset;
  }
};

}  // namespace kernport::cuda_family
