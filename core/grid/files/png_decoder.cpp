#include "grid/files/png_decoder.hpp"

#include <fmt/core.h>

namespace kernport::files {

PngDecoder::PngDecoder(InputFile file)
    : file_(std::move(file)),
      png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, &complaint_, PngComplaint::on_error,
                                  [](png_structp, const char*) {})),
      info_(png_create_info_struct(png_)) {}

PngDecoder::~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

template <class Calls>
Result<> PngDecoder::guarded(Calls calls) {
  if (info_ != nullptr && call_png(png_, calls)) return {};
  return file_.refuse_because(fmt::format("it is not a valid PNG: {}", complaint_.text));
}

Result<> PngDecoder::begin(bool as_indices) {
  const auto on_read = [](png_structp png, png_bytep data, std::size_t size) {
    auto& stream = *static_cast<std::istream*>(png_get_io_ptr(png));
    if (!stream.read(reinterpret_cast<char*>(data), static_cast<std::streamsize>(size)))
      png_error(png, "it is truncated");
  };
  return guarded([&] {
    png_set_read_fn(png_, &file_.stream, on_read);
    // Of the optional chunks only transparency counts. libpng would make room for any other first.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
    constexpr std::uint64_t best_compression = 1032;  // that deflate can reach
    if (png_get_rowbytes(png_, info_) * height() / best_compression > file_.size)
      png_error(png_, "it is truncated, or claims more pixels than it holds");
    const bool has_palette = png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE;
    top_level_ = has_palette ? 255 : (1 << png_get_bit_depth(png_, info_)) - 1;
    if (has_palette && as_indices) {
      png_set_packing(png_);
    } else {
      png_set_expand_16(png_);
      png_set_gray_to_rgb(png_);
      png_set_add_alpha(png_, 0xFFFF, PNG_FILLER_AFTER);
    }
    passes_ = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
  });
}

Result<> PngDecoder::decode_more() {
  const std::size_t row_bytes = png_get_rowbytes(png_, info_);
  const std::int64_t rows = passes_ > 1 ? height() : 1;
  // Not zeroed, so that rows which a truncated file never gives take no memory.
  if (!decoded_) decoded_ = std::make_unique_for_overwrite<png_byte[]>(rows * row_bytes);
  return guarded([&] {
    for (int pass = 0; pass < passes_; ++pass)
      for (std::int64_t row = 0; row < rows; ++row)
        png_read_row(png_, &decoded_[row * row_bytes], nullptr);
    if (rows_done_ + rows == height()) png_read_end(png_, nullptr);
  });
}

Result<> PngDecoder::next_row(std::vector<Pixel>& row) {
  if (passes_ == 1 || rows_done_ == 0) KERNPORT_TRY(decode_more());
  const png_byte* next = &decoded_[passes_ > 1 ? rows_done_ * png_get_rowbytes(png_, info_) : 0];
  ++rows_done_;
  const bool are_indices = png_get_channels(png_, info_) == 1;
  row.resize(width());
  for (Pixel& pixel : row) {
    if (are_indices) {
      const auto level = static_cast<std::uint16_t>(*next++ * 0x101);
      pixel = {level, level, level, 0xFFFF};
      continue;
    }
    for (std::uint16_t& sample : pixel) {
      sample = static_cast<std::uint16_t>(next[0] << 8 | next[1]);
      next += 2;
    }
  }
  return {};
}

}  // namespace kernport::files
