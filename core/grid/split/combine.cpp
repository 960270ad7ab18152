#include "grid/split/combine.hpp"

#include <bit>
#include <cmath>
#include <type_traits>

namespace kernport::grid {
namespace {

using codegen::Reducer;

template <class Number>
std::uint64_t apply_as(std::uint64_t a, std::uint64_t b, const auto& operation) {
  using Bits = std::conditional_t<sizeof(Number) == 8, std::uint64_t, std::uint32_t>;
  const Number result = operation(std::bit_cast<Number>(static_cast<Bits>(a)),
                                  std::bit_cast<Number>(static_cast<Bits>(b)));
  return std::bit_cast<Bits>(result);
}

// Signed integers that are not `compared` count as unsigned, and so wrap.
std::uint64_t apply_to_bits(codegen::Type type, bool compared, std::uint64_t a, std::uint64_t b,
                            const auto& operation) {
  const bool is_wide = size_of(type) == 8;
  if (is_float(type))
    return is_wide ? apply_as<double>(a, b, operation) : apply_as<float>(a, b, operation);
  if (compared && is_signed(type))
    return is_wide ? apply_as<std::int64_t>(a, b, operation)
                   : apply_as<std::int32_t>(a, b, operation);
  return is_wide ? apply_as<std::uint64_t>(a, b, operation)
                 : apply_as<std::uint32_t>(a, b, operation);
}

// NaN wins, and -0 is less than +0.
template <class Number>
Number extreme_of(Number a, Number b, bool is_least) {
  if constexpr (std::is_floating_point_v<Number>) {
    if (std::isnan(a) || std::isnan(b)) return a + b;
    if (a == b) return std::signbit(a) == is_least ? a : b;
  }
  return (a < b) == is_least ? a : b;
}

}  // namespace

std::uint64_t combine(Reducer reducer, codegen::Type type, std::uint64_t a, std::uint64_t b) {
  if (reducer == Reducer::sum) return apply_to_bits(type, false, a, b, std::plus());
  if (reducer == Reducer::product) return apply_to_bits(type, false, a, b, std::multiplies());
  return apply_to_bits(type, true, a, b,
                       [=](auto x, auto y) { return extreme_of(x, y, reducer == Reducer::min); });
}

std::uint64_t difference(codegen::Type type, std::uint64_t a, std::uint64_t b) {
  return apply_to_bits(type, false, a, b, std::minus());
}

}  // namespace kernport::grid
