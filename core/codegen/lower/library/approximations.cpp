// The fast functions of f32 for a dialect that has no intrinsics. They are short series with no
// calls and no branches, so vectors stay whole.
#include <limits>
#include <numbers>

#include "codegen/lower/library/library.hpp"

namespace kernport::codegen::library {
namespace {

using std::numbers::ln2;

// Adding this rounds a number below 2^22 to a whole one, and leaves that in the low bits.
constexpr double rounder = 0x1.8p23;

Value mad(Value a, Operand auto b, Operand auto c) { return use("mad", {a, a.like(b), a.like(c)}); }

// The coefficients begin with that of the highest power.
Value polynomial(Value x, std::initializer_list<double> coefficients) {
  Value sum = x.like(*coefficients.begin());
  for (const double coefficient : std::span(coefficients).subspan(1))
    sum = mad(sum, x, coefficient);
  return sum;
}

// The ends of the clamp give 0 and infinity, and NaN passes it.
Value two_to_the(Value x) {
  const Value held = lesser(x.like(128), greater(x.like(-127), x));
  const Value whole = held + rounder;
  const Value rest = (held - (whole - rounder)) * ln2;
  const Value scale = ((whole.as(Type::u32) + 127) << 23).as(Type::f32);
  return polynomial(rest, {1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1}) * scale;
}

// With the significand m within a factor of √2 of 1, log m is 2 atanh((m - 1) / (m + 1)).
Value binary_logarithm(Value x) {
  constexpr std::uint32_t root_of_half = 0x3F3504F3;
  constexpr double endless = std::numeric_limits<double>::infinity();
  const Value bits = x.as(Type::u32);
  const Value exponent = (bits - root_of_half).to(Type::i32) >> 23;
  const Value m = (bits - (exponent.to(Type::u32) << 23)).as(Type::f32);
  const Value s = (m - 1) / (m + 1);
  const Value series = polynomial(s * s, {1. / 7, 1. / 5, 1. / 3, 1}) * s;
  const Value other = select(x < 0, x.like(std::numeric_limits<double>::quiet_NaN()),
                             select(equal(x, 0), x.like(-endless), x));
  return select(x > 0 && x < endless, mad(series, 2 / ln2, exponent.to(Type::f32)), other);
}

// sin(x + pi * lead). Small multiples of the first part of pi are exact.
Value sine(Value x, double lead) {
  constexpr double most_of_pi = 3.140625;
  const Value whole = mad(x, std::numbers::inv_pi, lead) + rounder;
  const Value turns = whole - rounder - lead;
  const Value rest = mad(turns, most_of_pi - std::numbers::pi, mad(turns, -most_of_pi, x));
  const Value series =
      polynomial(rest * rest, {-1. / 39916800, 1. / 362880, -1. / 5040, 1. / 120, -1. / 6, 1});
  return ((series * rest).as(Type::u32) ^ whole.as(Type::u32) << 31).as(Type::f32);
}

constexpr auto approximations = std::to_array<Recipe>({
    {"fast_pow", [](Value x, Value y, Value) { return two_to_the(y * binary_logarithm(x)); }},
    {"fast_exp", [](Value x, Value, Value) { return two_to_the(x * std::numbers::log2e); }},
    {"fast_exp2", [](Value x, Value, Value) { return two_to_the(x); }},
    {"fast_exp10",
     [](Value x, Value, Value) { return two_to_the(x * (std::numbers::ln10 / ln2)); }},
    {"fast_log", [](Value x, Value, Value) { return binary_logarithm(x) * ln2; }},
    {"fast_log2", [](Value x, Value, Value) { return binary_logarithm(x); }},
    {"fast_log10",
     [](Value x, Value, Value) { return binary_logarithm(x) * (ln2 / std::numbers::ln10); }},
    {"fast_sin", [](Value x, Value, Value) { return sine(x, 0); }},
    {"fast_cos", [](Value x, Value, Value) { return sine(x, 0.5); }},
    {"fast_tan", [](Value x, Value, Value) { return sine(x, 0) / sine(x, 0.5); }},
});

}  // namespace

std::span<const Recipe> approximate_recipes() { return approximations; }

}  // namespace kernport::codegen::library
