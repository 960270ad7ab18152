#include "grid/files/reader.hpp"

#include "support/text.hpp"

namespace kernport::files {

Result<Reader> Reader::open(const std::string& path, kernport_type type, std::int64_t components) {
  KERNPORT_LET(file, InputFile::open(path));
  Reader reader;
  reader.path_ = path;
  reader.type_ = type;
  if (lower_case(path).ends_with(".png")) {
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
