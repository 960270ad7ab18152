// Copies between an array and host memory in NumPy's C order, with components as the last axis.
#pragma once

#include "grid/storage/array.hpp"

namespace kernport::grid {

// Both begin at element `first` of that order, and wait for the copy.
[[nodiscard]] Result<> upload(const Queue& queue, const Grid& grid, const Array& to,
                              std::int64_t first, std::span<const std::byte> from);
[[nodiscard]] Result<> download(const Queue& queue, const Grid& grid, const Array& from,
                                std::int64_t first, std::span<std::byte> to);

// Some cells of an array, as an array of their own.
struct Window {
  Grid grid;
  Array array;
};
Window window_on(Grid grid, Array array, const codegen::Box& box);

}  // namespace kernport::grid
