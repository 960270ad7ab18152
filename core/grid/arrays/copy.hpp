// Work that stores every cell of an array: fills, random numbers, copies and swaps.
#pragma once

#include <kernport/runtime.hpp>

#include "grid/arrays/view.hpp"

namespace kernport::arrays {

// A cell of that type, as the unsigned integer of its size.
[[nodiscard]] Result<std::uint64_t> bits_for(kernport_type type, const kernport_scalar& value);

// These trust that what they write is writable, and that two views have one type and shape.
[[nodiscard]] Result<> fill(const Queue& queue, View to, std::uint64_t bits);
[[nodiscard]] Result<> randomise(const Queue& queue, View to, std::uint64_t seed);
[[nodiscard]] Result<> copy(const Queue& queue, View to, View from);
[[nodiscard]] Result<> swap_cells(const Queue& queue, View a, View b);

}  // namespace kernport::arrays
