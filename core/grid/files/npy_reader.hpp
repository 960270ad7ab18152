// An open .npy file, any part of which can be read as any type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "grid/files/input_file.hpp"
#include "grid/files/npy_header.hpp"

namespace kernport::files {

class NpyReader {
 public:
  [[nodiscard]] static Result<NpyReader> open(InputFile file);

  const NpyHeader& header() const { return header_; }

  // Elements are numbered in the order of the file.
  [[nodiscard]] Result<> read(std::int64_t first, std::int64_t count, kernport_type as,
                              std::byte* out);

 private:
  Result<> read_as_stored(std::int64_t first, std::span<std::byte> out);
  Shape place_of(std::int64_t element) const;

  InputFile file_;
  NpyHeader header_;
  std::vector<std::byte> stored_;
};

}  // namespace kernport::files
