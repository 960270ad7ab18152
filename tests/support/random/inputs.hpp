// All that a run needs beside its text: data, a shape, a schedule and the layout of its arrays.
#pragma once

#include <string>
#include <vector>

#include "support/random/dice.hpp"
#include "support/reference/number.hpp"
#include "support/reference/shape.hpp"

namespace kernport::test {

// Where arithmetic goes wrong: zeros, extremes, denormals, infinities, NaN and shift counts.
std::vector<Number> edge_values(Type type);

// Floats from -8 to 8, and integers that fit any type.
Numbers modest_numbers(Dice& dice, Type type, std::size_t count);
// Mostly of modest size, with edge values and arbitrary bits among them.
Numbers random_numbers(Dice& dice, Type type, std::size_t count);

// Extents from 1 to about a stencil's radius.
Shape tiny_shape(Dice& dice, int rank);
// Several tiles and a remainder. With `whole_rows` the last extent is a multiple of 16.
Shape tiled_shape(Dice& dice, int rank, bool whole_rows);

std::string random_schedule(Dice& dice);

// Where the elements of an array lie in a stretch of memory.
struct View {
  std::int64_t offset = 0;
  Shape shape;
  std::vector<std::int64_t> strides;

  // Of the element at that position in C order.
  std::size_t address_of(std::size_t position) const;
};

// Both leave room before the first element. The second has gaps, and turns and reorders axes.
View dense_view(Dice& dice, const Shape& shape);
View strided_view(Dice& dice, const Shape& shape);

}  // namespace kernport::test
