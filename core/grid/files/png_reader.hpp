// Reads a picture as the cells of a field, by the rules in docs/command.md.
#pragma once

#include <kernport/simulation.hpp>
#include <memory>
#include <vector>

#include "grid/files/png_decoder.hpp"

namespace kernport::files {

class PngReader {
 public:
  [[nodiscard]] static Result<PngReader> open(InputFile file, kernport_type type,
                                              std::int64_t components);

  // With the components as a last axis.
  Shape shape() const;
  // The next elements, in C order.
  [[nodiscard]] Result<> read(std::int64_t count, std::byte* out);

 private:
  Result<> load_row();
  void survey_mask();

  std::unique_ptr<PngDecoder> png_;
  kernport_type type_ = 0;
  std::int64_t components_ = 0;
  std::int64_t rows_done_ = 0;
  std::vector<PngDecoder::Pixel> pixels_;
  std::vector<std::byte> row_;
  std::size_t bytes_left_ = 0;  // at the end of that row

  // Of a mask.
  bool has_black_ = false;
  std::int64_t nearly_black_ = 0;
  double brightest_ = 0;
};

}  // namespace kernport::files
