// The calls to libpng.
#include "grid/files/png_writer.hpp"

#include "support/fail.hpp"

namespace kernport::files {

PngWriter::PngWriter(WholeFile& file)
    : file_(file),
      png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, &complaint_, PngComplaint::on_error,
                                   nullptr)),
      info_(png_create_info_struct(png_)) {}

PngWriter::~PngWriter() { png_destroy_write_struct(&png_, &info_); }

template <class Calls>
Result<> PngWriter::guarded(Calls calls) {
  if (info_ != nullptr && call_png(png_, calls)) return written_;
  return fail(Status::io_failed, "cannot encode a PNG: {}", complaint_.text);
}

Result<> PngWriter::begin(std::uint32_t width, std::uint32_t height,
                          std::span<const png_color> palette, std::string comment) {
  const auto on_write = [](png_structp png, png_bytep data, std::size_t size) {
    auto& self = *static_cast<PngWriter*>(png_get_io_ptr(png));
    if (self.written_) self.written_ = self.file_.write(std::as_bytes(std::span(data, size)));
  };
  std::string key = "Comment";
  const png_text text = {PNG_TEXT_COMPRESSION_NONE, key.data(), comment.data()};
  return guarded([&] {
    png_set_write_fn(png_, this, on_write, [](png_structp) {});
    png_set_compression_level(png_, 1);  // the default takes many times as long on noisy fields
    png_set_IHDR(png_, info_, width, height, 8, PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(png_, info_, palette.data(), static_cast<int>(palette.size()));
    png_set_text(png_, info_, &text, 1);
    png_write_info(png_, info_);
  });
}

Result<> PngWriter::add_row(const std::uint8_t* pixels) {
  return guarded([&] { png_write_row(png_, pixels); });
}

Result<> PngWriter::end() {
  return guarded([&] { png_write_end(png_, nullptr); });
}

}  // namespace kernport::files
