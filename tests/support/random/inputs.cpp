// The distributions of data, shapes, schedules and views.
#include "support/random/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kernport::test {
namespace {

std::vector<Number> float_edges(Type type) {
  const Number infinity = number_of(type, INFINITY);
  const std::uint64_t least_normal = infinity.bits & (0 - infinity.bits);
  std::vector<Exact> magnitudes = {0, 0.1L, 0.5, 1, 1.5, 2, 2.5, 3, 7, 1000.25, INFINITY};
  for (const std::uint64_t bits :
       {std::uint64_t{1}, least_normal - 1, least_normal, infinity.bits - 1})
    magnitudes.push_back(value_of({type, bits}));
  std::vector<Number> edges = {number_of(type, NAN)};
  for (const Exact magnitude : magnitudes)
    for (const Exact value : {magnitude, -magnitude}) edges.push_back(number_of(type, value));
  return edges;
}

std::vector<Number> integer_edges(Type type) {
  std::vector<Number> edges;
  const std::uint64_t top = std::uint64_t{1} << (bits_of(type) - 1);
  for (const std::uint64_t bits : {top - 2, top - 1, top, top + 1, top / 2, top / 3})
    edges.push_back(wrapped(type, bits));
  for (const int value : {0, 1, 2, 3, 7, 10, 31, 32, 33, 63, 64, 65, -1, -2, -3, -7, -10, -32, -64})
    edges.push_back(wrapped(type, std::uint64_t(value)));
  return edges;
}

Number modest_number(Dice& dice, Type type) {
  if (is_float(type)) return number_of(type, Exact(std::int64_t(dice.bits())) * 0x1p-60L);
  return wrapped(type, std::uint64_t(dice.between(is_unsigned(type) ? 0 : -120, 120)));
}

// Such as "4x2", with a product of at most `limit`.
std::string random_extents(Dice& dice, std::initializer_list<int> sizes, int limit) {
  std::string text;
  for (int count = dice.between(1, 3); count > 0; --count) {
    const int size = std::min(dice.pick(sizes), limit);
    limit /= size;
    text = std::to_string(size) + (text.empty() ? "" : "x") + text;
  }
  return text;
}

}  // namespace

std::vector<Number> edge_values(Type type) {
  if (type == Type::boolean) return {{type, 0}, {type, 1}};
  return is_float(type) ? float_edges(type) : integer_edges(type);
}

Numbers modest_numbers(Dice& dice, Type type, std::size_t count) {
  Numbers numbers(type, count);
  for (std::size_t at = 0; at < count; ++at)
    numbers.set(at,
                type == Type::boolean ? Number{type, dice.bits() % 2} : modest_number(dice, type));
  return numbers;
}

Numbers random_numbers(Dice& dice, Type type, std::size_t count) {
  const std::vector<Number> edges = edge_values(type);
  // NaN and infinity spread, and would leave nothing to compare if they were always common.
  const int rarity = is_float(type) ? dice.pick({16, 64, 512}) : dice.pick({2, 16});
  Numbers numbers(type, count);
  for (std::size_t at = 0; at < count; ++at) {
    if (!dice.one_in(rarity))
      numbers.set(at, modest_number(dice, type));
    else
      numbers.set(at, dice.one_in(3) ? wrapped(type, dice.bits()) : dice.pick(edges));
  }
  return numbers;
}

Shape tiny_shape(Dice& dice, int rank) {
  Shape shape;
  for (int axis = 0; axis < rank; ++axis) shape.push_back(dice.pick({1, 1, 2, 3, 4, 7}));
  return shape;
}

Shape tiled_shape(Dice& dice, int rank, bool whole_rows) {
  constexpr std::array longest = {0, 70, 21, 9};
  Shape shape;
  for (int axis = 1; axis < rank; ++axis) {
    const int most = longest.at(std::size_t(rank - 1));
    shape.push_back(dice.one_in(8) ? dice.between(1, 3) : dice.between(most / 2, most));
  }
  const int vectors = dice.between(1, rank == 1 ? 300 : rank == 4 ? 4 : 9);
  shape.push_back(16 * vectors + (whole_rows ? 0 : dice.between(1, 15)));
  return shape;
}

std::string random_schedule(Dice& dice) {
  std::string text;
  const auto maybe = [&](std::string_view key, const auto& value) {
    if (!dice.one_in(4)) text += fmt::format("{}{}={}", text.empty() ? "" : ",", key, value);
  };
  maybe("lanes", dice.pick({1, 2, 4, 8, 16}));
  maybe("tile", random_extents(dice, {1, 2, 2, 3, 4}, 8));
  maybe("group", random_extents(dice, {1, 2, 3, 4, 8, 32, 64}, 256));
  maybe("stream", dice.between(0, 1));
  maybe("split", dice.between(0, 1));
  return text;
}

std::size_t View::address_of(std::size_t position) const {
  const Place place = place_of(position, shape);
  return std::size_t(std::inner_product(place.begin(), place.end(), strides.begin(), offset));
}

View dense_view(Dice& dice, const Shape& shape) {
  View view{dice.pick({64, 128, 65, 67}), shape, std::vector<std::int64_t>(shape.size(), 1)};
  for (std::size_t axis = shape.size() - 1; axis > 0; --axis)
    view.strides[axis - 1] = view.strides[axis] * shape[axis];
  return view;
}

View strided_view(Dice& dice, const Shape& shape) {
  View view = dense_view(dice, shape);
  std::vector<std::size_t> fastest_first(shape.size());
  std::iota(fastest_first.rbegin(), fastest_first.rend(), 0);
  for (std::size_t& axis : fastest_first)
    if (dice.one_in(5)) std::swap(axis, fastest_first[dice.bits() % shape.size()]);
  std::int64_t stride = 1;
  for (const std::size_t axis : fastest_first) {
    if (dice.one_in(5)) stride *= dice.between(2, 3);
    const bool backward = dice.one_in(5);
    view.strides[axis] = backward ? -stride : stride;
    if (backward) view.offset += (shape[axis] - 1) * stride;
    stride = stride * shape[axis] + dice.pick({0, 0, 1, 16});
  }
  return view;
}

}  // namespace kernport::test
