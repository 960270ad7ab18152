// The built-in functions by their definitions, in wider types where that is plainer.
#include "codegen/ir/functions.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "support/half_turns.hpp"
#include "support/reference/operations.hpp"

namespace kernport::test {
namespace {

__extension__ using Wide = __int128;
__extension__ using WideBits = unsigned __int128;

bool is_odd(Exact x) { return std::abs(std::fmod(x, 2)) == 1; }

Exact root(Exact x, Exact n) {
  if (is_odd(n)) return std::copysign(std::pow(std::abs(x), 1 / n), x);
  return x < 0 || n == 0 ? NAN : std::pow(std::abs(x), 1 / n);
}

int exponent_of(Exact x) { return std::isfinite(x) && x != 0 ? std::ilogb(x) + 1 : 0; }

Exact low_quotient(Exact x, Exact y) {
  const Exact rest = std::fmod(x, 128 * y);
  return std::fmod(std::rint((rest - std::remainder(rest, y)) / y), 128);
}

template <class T>
T smooth(T t) {
  t = std::clamp<T>(t, 0, 1);
  return t * t * (3 - 2 * t);
}

// clang-format off
#define FUNCTION(name, ...) \
  {#name, [](T a, [[maybe_unused]] T b, [[maybe_unused]] T c) -> T { return __VA_ARGS__; }}
#define UNARY(name) FUNCTION(name, std::name(a))
#define BINARY(name) FUNCTION(name, std::name(a, b))

template <class T>
const std::map<std::string_view, T (*)(T, T, T)> library = {
    UNARY(sqrt), UNARY(cbrt), UNARY(exp), UNARY(exp2), UNARY(expm1),
    UNARY(log), UNARY(log2), UNARY(log10), UNARY(log1p), UNARY(logb),
    UNARY(sin), UNARY(cos), UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan),
    UNARY(sinh), UNARY(cosh), UNARY(tanh), UNARY(asinh), UNARY(acosh), UNARY(atanh),
    UNARY(erf), UNARY(erfc), UNARY(tgamma), UNARY(lgamma),
    UNARY(floor), UNARY(ceil), UNARY(trunc), UNARY(round), UNARY(rint),
    BINARY(hypot), BINARY(pow), BINARY(atan2), BINARY(fmod), BINARY(remainder),
    BINARY(copysign), BINARY(nextafter), BINARY(fdim), BINARY(fmin), BINARY(fmax),
    FUNCTION(fma, std::fma(a, b, c)),
    FUNCTION(rsqrt, 1 / std::sqrt(a)),
    FUNCTION(div, a / b),
    FUNCTION(recip, 1 / a),
    FUNCTION(powr, std::isnan(b * std::log(Exact{a})) ? NAN : std::pow(std::abs(a), b)),
    FUNCTION(pown, std::pow(a, b)),
    FUNCTION(rootn, root(a, b)),
    FUNCTION(exp10, std::pow(10.0L, a)),
    FUNCTION(sinpi, kp_sinpi(a)),
    FUNCTION(cospi, kp_cospi(a)),
    FUNCTION(tanpi, kp_sinpi(a) / kp_cospi(a)),
    FUNCTION(asinpi, std::asin(Exact{a}) / kp_pi),
    FUNCTION(acospi, std::acos(Exact{a}) / kp_pi),
    FUNCTION(atanpi, std::atan(Exact{a}) / kp_pi),
    FUNCTION(atan2pi, std::atan2(Exact{a}, Exact{b}) / kp_pi),
    FUNCTION(degrees, a / kp_pi * 180),
    FUNCTION(radians, a * kp_pi / 180),
    FUNCTION(lgamma_sign, a > 0 ? 1 : !(a > std::floor(a)) ? 0 : is_odd(std::floor(a)) ? -1 : 1),
    FUNCTION(fract, a == 0 || std::isinf(a) ? std::copysign(0, a)
                                            : std::min(a - std::floor(a), std::nextafter(T(1), T(0)))),
    FUNCTION(modf, std::modf(a, &c)),
    FUNCTION(remquo_quotient, low_quotient(a, b)),
    FUNCTION(frexp, std::ldexp(a, -exponent_of(a))),
    FUNCTION(frexp_exponent, exponent_of(a)),
    FUNCTION(mad, a * b + c),
    FUNCTION(minmag, std::abs(a) < std::abs(b) ? a : std::abs(b) < std::abs(a) ? b : std::fmin(a, b)),
    FUNCTION(maxmag, std::abs(a) > std::abs(b) ? a : std::abs(b) > std::abs(a) ? b : std::fmax(a, b)),
    FUNCTION(mix, a + (b - a) * c),
    FUNCTION(step_at, b < a ? 0 : 1),
    FUNCTION(smoothstep, smooth((c - a) / (b - a))),
    FUNCTION(sign, a == 0 ? a : (a > 0) - (a < 0)),
};

// Of exact values. What does not fit the type wraps.
#define INTEGER(name, ...) \
  {#name, [](Wide a, [[maybe_unused]] Wide b, [[maybe_unused]] Wide c, \
             [[maybe_unused]] Type type) -> Wide { return __VA_ARGS__; }}
// clang-format on

std::uint64_t low_bits(Wide x, Type type) { return wrapped(type, std::uint64_t(x)).bits; }

Wide saturated(Wide x, Type type) {
  const Wide end = Wide{1} << (bits_of(type) - (is_signed(type) ? 1 : 0));
  return std::clamp(x, is_signed(type) ? -end : 0, end - 1);
}

Wide low_24(Wide x, Type type) {
  x &= 0xFFFFFF;
  return is_signed(type) && x >= 0x800000 ? x - 0x1000000 : x;
}

Wide high_product(Wide a, Wide b, Type type) { return Wide(WideBits(a) * b >> bits_of(type)); }

Wide rotated(Wide a, Wide count, Type type) {
  const WideBits shifted = WideBits{low_bits(a, type)} << (low_bits(count, type) % bits_of(type));
  return Wide(shifted | shifted >> bits_of(type));
}

// clang-format off
const std::map<std::string_view, Wide (*)(Wide, Wide, Wide, Type)> integer_library = {
    INTEGER(abs_diff, std::max(a - b, b - a)),
    INTEGER(add_sat, saturated(a + b, type)),
    INTEGER(sub_sat, saturated(a - b, type)),
    // Only a product of two u64 can overflow here.
    INTEGER(mad_sat, Exact(a) * Exact(b) > 0x1p126L ? -1 : saturated(a * b + c, type)),
    INTEGER(hadd, (a + b) >> 1),
    INTEGER(rhadd, (a + b + 1) >> 1),
    INTEGER(mul_hi, high_product(a, b, type)),
    INTEGER(mad_hi, high_product(a, b, type) + c),
    INTEGER(mul24, low_24(a, type) * low_24(b, type)),
    INTEGER(mad24, low_24(a, type) * low_24(b, type) + c),
    INTEGER(clz, bits_of(type) - std::bit_width(low_bits(a, type))),
    INTEGER(popcount, std::popcount(low_bits(a, type))),
    INTEGER(rotate, rotated(a, b, type)),
    INTEGER(sign, (a > 0) - (a < 0)),
};
// clang-format on

template <class T>
Number call_in(std::string_view name, Number first, Number second, Number third) {
  return Number::of(first.type, library<T>.at(name)(first.as<T>(), second.as<T>(), third.as<T>()));
}

}  // namespace

Number call_function(std::string_view name, Number first, Number second, Number third) {
  if (name.starts_with(codegen::fast_prefix)) name.remove_prefix(codegen::fast_prefix.size());
  if (name == "bitselect")
    return {first.type, (first.bits & ~third.bits) | (second.bits & third.bits)};
  if (name.starts_with(codegen::cast_prefix)) {
    name.remove_prefix(codegen::cast_prefix.size());
    return {*std::ranges::find(codegen::all_types, name, codegen::name_of), first.bits};
  }
  if (first.type == Type::f32) return call_in<float>(name, first, second, third);
  if (first.type == Type::f64) return call_in<double>(name, first, second, third);
  const Wide result = integer_library.at(name)(Wide(value_of(first)), Wide(value_of(second)),
                                               Wide(value_of(third)), first.type);
  return wrapped(first.type, std::uint64_t(result));
}

}  // namespace kernport::test
