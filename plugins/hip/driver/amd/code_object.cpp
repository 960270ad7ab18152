// Reads AMD's binaries: a code object, which is ELF with its metadata in a note, or a bundle that
// holds one for each architecture.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "driver/platform.hpp"
#include "shared/cuda_family/binary.hpp"

namespace kernport::hip {
namespace {

using cuda_family::ElfHeader;
using nlohmann::json;

constexpr std::string_view bundle_magic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view compressed_bundle_magic = "CCOB";
constexpr std::uint16_t amdgpu_machine = 224;
constexpr std::uint32_t note_segment = 4;
constexpr std::uint32_t metadata_note = 32;

struct BundleEntry {
  std::uint64_t offset;
  std::uint64_t size;
  std::uint64_t name_size;
};

struct Segment {
  std::uint32_t type;
  std::uint32_t flags;
  std::uint64_t offset;
  std::array<std::uint64_t, 2> addresses;
  std::uint64_t size;
};

struct Note {
  std::uint32_t name_size;
  std::uint32_t size;
  std::uint32_t type;
};

Result<std::string_view> part_of(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    return cuda_family::truncated("binary");
  return bytes.substr(offset, size);
}

template <class T>
Result<T> value_at(std::string_view bytes, std::uint64_t offset) {
  KERNPORT_LET(part, part_of(bytes, offset, sizeof(T)));
  T value{};
  std::memcpy(&value, part.data(), sizeof value);
  return value;
}

// Never none. A bundle's entry for the host is empty.
Result<std::vector<std::string_view>> code_objects_of(std::string_view image) {
  if (image.starts_with(compressed_bundle_magic)) {
    return sdk::fail(Status::unsupported,
                     "the binary is a compressed bundle: build it with --no-offload-compress");
  }
  std::vector<std::string_view> objects;
  if (image.starts_with(bundle_magic)) {
    KERNPORT_LET(count, value_at<std::uint64_t>(image, bundle_magic.size()));
    for (std::uint64_t at = bundle_magic.size() + sizeof count; count > 0; --count) {
      KERNPORT_LET(entry, value_at<BundleEntry>(image, at));
      KERNPORT_LET(name, part_of(image, at + sizeof entry, entry.name_size));
      KERNPORT_LET(object, part_of(image, entry.offset, entry.size));
      if (!object.empty()) objects.push_back(object);
      at += sizeof entry + name.size();
    }
  }
  if (objects.empty()) objects.push_back(image);
  return objects;
}

Failure not_a_code_object() {
  return sdk::fail(Status::bad_input,
                   "the binary is neither an AMD GPU's code object nor a bundle of them");
}

// Empty if these notes do not hold it.
Result<std::string_view> find_metadata(std::string_view notes) {
  const auto padded = [](std::uint64_t size) { return (size + 3) / 4 * 4; };
  for (std::uint64_t at = 0; at < notes.size();) {
    KERNPORT_LET(note, value_at<Note>(notes, at));
    at += sizeof note + padded(note.name_size);
    if (note.type == metadata_note) return part_of(notes, at, note.size);
    at += padded(note.size);
  }
  return {};
}

// In MessagePack.
Result<std::string_view> metadata_of(std::string_view object) {
  if (!object.starts_with(ElfHeader::magic)) return not_a_code_object();
  KERNPORT_LET(header, cuda_family::read_header<ElfHeader>(object, "binary"));
  if (header.machine != amdgpu_machine) return not_a_code_object();
  std::string_view metadata;
  for (std::uint64_t at = 0; at < header.segment_count; ++at) {
    KERNPORT_LET(segment,
                 value_at<Segment>(object, header.segments_offset + at * header.segment_size));
    KERNPORT_LET(contents, part_of(object, segment.offset, segment.size));
    if (segment.type != note_segment || !metadata.empty()) continue;
    KERNPORT_LET(found, find_metadata(contents));
    metadata = found;
  }
  if (!metadata.empty()) return metadata;
  return sdk::fail(Status::bad_input,
                   "the binary does not describe its kernels: it must be a linked code object, of "
                   "version 3 or later");
}

// The runtime itself supplies the hidden arguments, which come last.
Layout read_layout(const json& kernel) {
  Layout layout;
  for (const json& argument : kernel.value(".args", json::array())) {
    if (argument.at(".value_kind").get<std::string>().starts_with("hidden_")) break;
    layout.offsets.push_back(argument.at(".offset").get<std::uint32_t>());
    layout.sizes.push_back(argument.at(".size").get<std::uint32_t>());
  }
  return layout;
}

}  // namespace

Result<> check_image(std::string_view image) {
  KERNPORT_LET(objects, code_objects_of(image));
  for (const std::string_view object : objects) KERNPORT_TRY(metadata_of(object));
  return {};
}

// A kernel has the same parameters on every architecture of a bundle that has it.
Result<Layout> layout_of(hipFunction_t, std::string_view image, const std::string& symbol) try {
  KERNPORT_LET(objects, code_objects_of(image));
  for (const std::string_view object : objects) {
    KERNPORT_LET(packed, metadata_of(object));
    const json metadata = json::from_msgpack(packed);
    for (const json& kernel : metadata.at("amdhsa.kernels")) {
      if (kernel.at(".name") == symbol) return read_layout(kernel);
    }
  }
  return sdk::no_such_kernel(symbol);
} catch (const json::exception& exception) {
  return sdk::fail(Status::bad_input,
                   fmt::format("the binary's metadata is damaged: {}", exception.what()));
}

}  // namespace kernport::hip
