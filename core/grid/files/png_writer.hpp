// Writes a PNG with a palette, row by row.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "grid/files/png_calls.hpp"
#include "support/whole_file.hpp"

namespace kernport::files {

class PngWriter {
 public:
  explicit PngWriter(WholeFile& file);
  PngWriter(const PngWriter&) = delete;
  PngWriter& operator=(const PngWriter&) = delete;
  ~PngWriter();

  [[nodiscard]] Result<> begin(std::uint32_t width, std::uint32_t height,
                               std::span<const png_color> palette, std::string comment);
  // One index into the palette for each pixel.
  [[nodiscard]] Result<> add_row(const std::uint8_t* pixels);
  [[nodiscard]] Result<> end();

 private:
  template <class Calls>
  Result<> guarded(Calls calls);

  WholeFile& file_;
  Result<> written_;
  PngComplaint complaint_;
  png_structp png_;
  png_infop info_;
};

}  // namespace kernport::files
