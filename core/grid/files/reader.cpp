#include "grid/files/reader.hpp"

#include <array>

#include "support/text.hpp"

namespace kernport::files {
namespace {

using namespace std::string_view_literals;

// A name may lie: editors and browsers save other pictures as .png.
Result<bool> is_png(InputFile& file) {
  std::string start(4, ' ');
  file.stream.read(start.data(), std::ssize(start));
  file.stream.clear();
  file.stream.seekg(0);
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> others = {
      {{"\xFF\xD8\xFF", "JPEG"},
       {"BM", "BMP"},
       {"GIF8", "GIF"},
       {"II*\0"sv, "TIFF"},
       {"MM\0*"sv, "TIFF"}}};
  for (const auto& [signature, name] : others)
    if (start.starts_with(signature))
      return file.refuse_because(fmt::format("it is a {} picture; convert it to PNG", name));
  return start == "\x89PNG" || lower_case(file.path).ends_with(".png");
}

}  // namespace

Result<Reader> Reader::open(const std::string& path, kernport_type type, std::int64_t components) {
  KERNPORT_LET(file, InputFile::open(path));
  Reader reader;
  reader.path_ = path;
  reader.type_ = type;
  KERNPORT_LET(is_picture, is_png(file));
  if (is_picture) {
    KERNPORT_LET(png, PngReader::open(std::move(file), type, components));
    reader.shape_ = png.shape();
    reader.format_ = std::move(png);
  } else {
    KERNPORT_LET(npy, NpyReader::open(std::move(file)));
    reader.shape_ = npy.header().shape;
    reader.format_ = std::move(npy);
  }
  return reader;
}

bool Reader::has_fortran_order() const {
  const auto* npy = std::get_if<NpyReader>(&format_);
  return npy != nullptr && npy->header().fortran_order;
}

Result<> Reader::read(std::int64_t first, std::int64_t count, std::byte* out) {
  if (auto* npy = std::get_if<NpyReader>(&format_)) return npy->read(first, count, type_, out);
  return std::get<PngReader>(format_).read(count, out);
}

Failure Reader::refuse_because(std::string_view cause) const {
  return InputFile{path_}.refuse_because(cause);
}

}  // namespace kernport::files
