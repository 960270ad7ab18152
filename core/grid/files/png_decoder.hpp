// Reads the pixels of a PNG of any kind, row by row.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "grid/files/input_file.hpp"
#include "grid/files/png_calls.hpp"

namespace kernport::files {

class PngDecoder {
 public:
  // Red, green, blue and alpha, each stretched to 16 bits.
  using Pixel = std::array<std::uint16_t, 4>;

  explicit PngDecoder(InputFile file);
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder();

  // Reads the header. With `as_indices`, a picture that has a palette is not looked up in it, and
  // the index of each pixel stands for its level of grey.
  [[nodiscard]] Result<> begin(bool as_indices);
  std::int64_t width() const { return png_get_image_width(png_, info_); }
  std::int64_t height() const { return png_get_image_height(png_, info_); }
  // The highest level that the file can store, which is stretched to 65535.
  int top_level() const { return top_level_; }

  [[nodiscard]] Result<> next_row(std::vector<Pixel>& row);

  const InputFile& file() const { return file_; }

 private:
  template <class Calls>
  Result<> guarded(Calls calls);
  Result<> decode_more();

  InputFile file_;
  PngComplaint complaint_;
  png_structp png_;
  png_infop info_;
  int top_level_ = 0;
  int passes_ = 1;
  std::int64_t rows_done_ = 0;
  std::unique_ptr<png_byte[]> decoded_;  // one row, or all if the picture is interlaced
};

}  // namespace kernport::files
