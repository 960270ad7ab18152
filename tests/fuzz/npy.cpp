// A .npy file: its header, and then its data as each type of field.
#include <sys/mman.h>
#include <unistd.h>

#include <sstream>

#include "fuzz/target.hpp"
#include "grid/files/convert.hpp"
#include "grid/files/field.hpp"
#include "grid/files/npy_reader.hpp"

namespace kernport::fuzz {
namespace {

Result<files::NpyHeader> header_of(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  return files::read_npy_header(stream, bytes.size());
}

files::InputFile file_with(std::string_view bytes) {
  static const int descriptor = memfd_create("input", 0);
  require(ftruncate(descriptor, 0) == 0 &&
              pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
          "the input can be put in a file");
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
  return {path, std::ifstream(path, std::ios::binary), bytes.size()};
}

void check_printing(const files::NpyHeader& header, std::string_view data) {
  const std::string printed = files::print_npy_header(header.type, header.shape);
  const Result<files::NpyHeader> again = header_of(printed + std::string(data));
  require(again && again->type == header.type && again->shape == header.shape &&
              again->data_offset == std::ssize(printed),
          "a header reads back", printed);
  require(!header_of(printed + std::string(data.substr(1))), "a missing byte is noticed");
}

void check_reading(files::NpyReader& reader, kernport_type as) {
  const std::int64_t count = files::volume(reader.header().shape);
  const std::size_t size = files::size_of(as);
  std::vector<std::byte> whole(count * size);
  if (const Result<> read = reader.read(0, count, as, whole.data()); !read) {
    require(as > KERNPORT_F64, "a float takes any number", read.error().message);
    return require_printable_refusal(read.error());
  }
  const std::int64_t first = count / 2;
  std::vector<std::byte> end((count - first) * size);
  require(reader.read(first, count - first, as, end.data()) &&
              std::equal(end.rbegin(), end.rend(), whole.rbegin()),
          "a part is as in the whole");
  require(as != KERNPORT_BOOL || std::ranges::max(whole) <= std::byte{1}, "a bool is 0 or 1");
}

void fuzz_npy(std::string_view input) {
  const Result<files::NpyHeader> header = header_of(input);
  if (!header) return require_printable_refusal(header.error());

  const std::size_t data_bytes = files::volume(header->shape) * files::size_of(header->type);
  require(header->data_offset + data_bytes <= input.size(), "the data is all there");
  // No field has a shape without axes, so none is printed.
  if (!header->shape.empty())
    check_printing(*header, input.substr(header->data_offset, data_bytes));

  Result<files::NpyReader> reader = files::NpyReader::open(file_with(input));
  require(reader.has_value(), "a file is judged as its bytes are");
  for (kernport_type as = KERNPORT_F16; as <= KERNPORT_BOOL; ++as) check_reading(*reader, as);
}

}  // namespace
}  // namespace kernport::fuzz

KERNPORT_FUZZ(kernport::fuzz::fuzz_npy)
