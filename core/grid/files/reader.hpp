// An open input of either format, whose elements are read as a field's type.
#pragma once

#include <variant>

#include "grid/files/npy_reader.hpp"
#include "grid/files/png_reader.hpp"

namespace kernport::files {

class Reader {
 public:
  // A path that ends in .png is a picture, and any other a .npy file.
  [[nodiscard]] static Result<Reader> open(const std::string& path, kernport_type type,
                                           std::int64_t components);

  // With any components as a last axis.
  const Shape& shape() const { return shape_; }
  bool has_fortran_order() const;
  bool can_skip() const { return std::holds_alternative<NpyReader>(format_); }

  // Elements are numbered in the order of the file. Unless it can skip, take them in turn.
  [[nodiscard]] Result<> read(std::int64_t first, std::int64_t count, std::byte* out);

  // An error that names the file.
  [[nodiscard]] Failure refuse_because(std::string_view cause) const;

 private:
  std::variant<NpyReader, PngReader> format_;
  std::string path_;
  kernport_type type_ = 0;
  Shape shape_;
};

}  // namespace kernport::files
