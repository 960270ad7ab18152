#include "codegen/language/meaning/values/literal.hpp"

#include <algorithm>
#include <bit>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>

#include "codegen/language/limits.hpp"
#include "codegen/language/unicode.hpp"

namespace kernport::codegen::language {

using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                              boost::multiprecision::et_off>;

// In lowest terms. Infinity is 1/0 and NaN is 0/0.
struct Literal::Fraction {
  Integer top;
  Integer bottom = 1;  // never negative
  bool is_float = false;
  bool minus = false;  // the sign, which a float keeps even at zero
};

namespace {

using Fraction = Literal::Fraction;

unsigned width_of(const Integer& number) { return number.is_zero() ? 0 : msb(abs(number)) + 1; }

std::optional<Literal> reduced(Fraction fraction) {
  if (fraction.bottom != 1 && !(fraction.top.is_zero() && fraction.bottom.is_zero())) {
    const Integer divisor = gcd(abs(fraction.top), fraction.bottom);
    fraction.top /= divisor;
    fraction.bottom /= divisor;
  }
  if (std::max(width_of(fraction.top), width_of(fraction.bottom)) > max_literal_bits)
    return std::nullopt;
  return Literal(std::move(fraction));
}

Integer floor_of(const Integer& top, const Integer& bottom) {
  Integer quotient;
  Integer rest;
  divide_qr(top, bottom, quotient, rest);
  return !rest.is_zero() && (rest < 0) != (bottom < 0) ? quotient - 1 : quotient;
}

// A negative count shifts every bit out, as it does at run time.
std::optional<Literal> shifted(Op op, const Integer& number, const Integer& count) {
  if (op == Op::shift_left && count < 0) return Literal(0);
  const bool far = count < 0 || count > max_literal_bits;
  const Integer factor = Integer(1) << (far ? max_literal_bits + 1 : count.convert_to<unsigned>());
  return reduced({op == Op::shift_left ? number * factor : floor_of(number, factor)});
}

// The exponent after 'e' or 'p', held far below overflow and far above every limit.
std::int64_t read_exponent(std::string_view text) {
  std::int64_t exponent = 0;
  for (const char digit : text)
    if (is_digit(digit)) exponent = std::min(exponent * 10 + (digit - '0'), std::int64_t{1} << 40);
  return text.starts_with('-') ? -exponent : exponent;
}

Integer read_digits(std::string_view digits, int base) {
  Integer number;
  for (const char digit : digits) {
    number *= base;
    number += is_digit(digit) ? digit - '0' : (digit | 0x20) - 'a' + 10;
  }
  return number;
}

struct FloatFormat {
  int fraction_bits;
  int exponent_bits;

  int lowest_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  std::uint64_t infinity() const { return ((1ULL << exponent_bits) - 1) << fraction_bits; }
};

FloatFormat format_of(Type type) {
  switch (type) {
    case Type::f16: return {10, 5};
    case Type::bf16: return {7, 8};
    case Type::f32: return {23, 8};
    default: return {52, 11};
  }
}

// The bits of the nearest float, without the sign; ties go to even.
std::uint64_t rounded_magnitude(const Fraction& fraction, FloatFormat format) {
  if (fraction.bottom.is_zero())
    return format.infinity() | (fraction.top.is_zero() ? 1ULL << (format.fraction_bits - 1) : 0);
  if (fraction.top.is_zero()) return 0;

  const auto over_two_to = [&](int exponent) {
    return std::pair(abs(fraction.top) << std::max(-exponent, 0),
                     fraction.bottom << std::max(exponent, 0));
  };
  int exponent = static_cast<int>(width_of(fraction.top) - width_of(fraction.bottom));
  if (const auto [top, bottom] = over_two_to(exponent); top < bottom) --exponent;
  if (exponent > 1 - format.lowest_exponent()) return format.infinity();
  exponent = std::max(exponent, format.lowest_exponent());

  const auto [top, bottom] = over_two_to(exponent - format.fraction_bits);
  auto significand = (top / bottom).convert_to<std::uint64_t>();
  const Integer twice_rest = 2 * (top % bottom);
  if (twice_rest > bottom || (twice_rest == bottom && significand % 2 == 1)) ++significand;
  // The significand's leading one, and a carry out of it, add to the exponent's bits.
  const auto steps = static_cast<std::uint64_t>(exponent - format.lowest_exponent());
  return (steps << format.fraction_bits) + significand;
}

std::uint64_t f16_as_f32(std::uint64_t magnitude) {
  if (magnitude >= 0x7C00) return 0x7F800000U | magnitude << 13U;
  if (magnitude >= 0x400) return (magnitude << 13U) + ((127U - 15U) << 23U);
  return std::bit_cast<std::uint32_t>(std::ldexp(static_cast<float>(magnitude), -24));
}

std::uint64_t float_bits(const Fraction& fraction, Type type) {
  std::uint64_t magnitude = rounded_magnitude(fraction, format_of(type));
  if (type == Type::f16) magnitude = f16_as_f32(magnitude);
  if (type == Type::bf16) magnitude <<= 16U;
  return magnitude | std::uint64_t{fraction.minus} << (bits_of(widened(type)) - 1);
}

Integer lowest_of(Type type) {
  return is_signed(type) ? -(Integer(1) << (bits_of(type) - 1)) : Integer(0);
}

Integer highest_of(Type type) { return lowest_of(type) + (Integer(1) << bits_of(type)) - 1; }

Integer saturated_to(const Fraction& fraction, Type type) {
  const Integer whole = fraction.bottom.is_zero() ? fraction.top * (Integer(1) << 64)
                                                  : fraction.top / fraction.bottom;
  return std::clamp(whole, lowest_of(type), highest_of(type));
}

Integer low_bits(const Integer& number, int count) {
  const Integer modulus = Integer(1) << count;
  return number - floor_of(number, modulus) * modulus;
}

Integer wrapped_to(const Integer& number, Type type) {
  return low_bits(number - lowest_of(type), bits_of(type)) + lowest_of(type);
}

}  // namespace

Literal::Literal(std::int64_t whole) : Literal(Fraction{whole}) {}

Literal::Literal(Fraction fraction) {
  if (!fraction.top.is_zero() || !fraction.is_float) fraction.minus = fraction.top < 0;
  fraction_ = std::make_shared<const Fraction>(std::move(fraction));
}

std::optional<Literal> Literal::parse(std::string_view spelling) {
  constexpr auto npos = std::string_view::npos;
  const bool hex = spelling.starts_with("0x") || spelling.starts_with("0X");
  if (hex) spelling.remove_prefix(2);
  const std::size_t marker = spelling.find_first_of(hex ? "pP" : "eE");
  const std::size_t point = spelling.find('.');
  const bool is_float = marker != npos || point != npos;

  std::string digits(spelling.substr(0, marker));
  if (point != npos) digits.erase(point, 1);
  const auto whole_digits = static_cast<std::int64_t>(std::min(point, digits.size()));
  digits.erase(digits.find_last_not_of('0') + 1);
  std::int64_t exponent = (whole_digits - std::ssize(digits)) * (hex ? 4 : 1);
  if (marker != npos) exponent += read_exponent(spelling.substr(marker + 1));
  digits.erase(0, digits.find_first_not_of('0'));

  if (digits.empty()) return Literal(Fraction{0, 1, is_float});
  if (digits.size() > max_literal_bits || std::abs(exponent) > max_literal_bits)
    return std::nullopt;
  const Integer number = read_digits(digits, hex ? 16 : 10);
  const Integer scale = pow(Integer(hex ? 2 : 10), static_cast<unsigned>(std::abs(exponent)));
  return reduced(exponent < 0 ? Fraction{number, scale, true}
                              : Fraction{number * scale, 1, is_float});
}

Literal Literal::pi() {
  static const Literal value = *parse("3.14159265358979323846264338327950288419716939937511");
  return value;
}

Literal Literal::infinity() { return Literal(Fraction{1, 0, true}); }
Literal Literal::nan() { return Literal(Fraction{0, 0, true}); }

bool Literal::is_float() const { return fraction_->is_float; }
bool Literal::is_whole() const { return fraction_->bottom == 1; }
bool Literal::is_finite() const { return !fraction_->bottom.is_zero(); }
bool Literal::is_zero() const { return is_finite() && fraction_->top.is_zero(); }

std::size_t Literal::bulk() const {
  return std::max(width_of(fraction_->top), width_of(fraction_->bottom)) / 64;
}

Literal Literal::as_float() const {
  return Literal(Fraction{fraction_->top, fraction_->bottom, true, fraction_->minus});
}

Literal Literal::negated() const {
  return Literal(Fraction{-fraction_->top, fraction_->bottom, is_float(), !fraction_->minus});
}

Literal Literal::magnitude() const { return fraction_->minus ? negated() : *this; }

bool Literal::folds(Op op, const Literal& a, const Literal& b) {
  const bool rounds_down = op == Op::floor_divide || op == Op::modulo;
  if (rounds_down && b.is_zero()) return !a.is_float() && !b.is_float();
  return a.is_finite() && b.is_finite();
}

std::optional<Literal> Literal::fold(Op op, const Literal& a, const Literal& b) {
  const Fraction& x = *a.fraction_;
  const Fraction& y = *b.fraction_;
  const bool is_float = x.is_float || y.is_float;
  const bool signs_differ = x.minus != y.minus;
  const Integer left = x.top * y.bottom;  // both over the one denominator
  const Integer right = y.top * x.bottom;
  const Integer bottom = x.bottom * y.bottom;
  switch (op) {
    case Op::add: return reduced({left + right, bottom, is_float, x.minus && y.minus});
    case Op::subtract: return reduced({left - right, bottom, is_float, x.minus && !y.minus});
    case Op::multiply: return reduced({x.top * y.top, bottom, is_float, signs_differ});
    case Op::divide: return reduced({y.minus ? -left : left, abs(right), true, signs_differ});
    case Op::floor_divide:
      return b.is_zero() ? b : reduced({floor_of(left, right), 1, is_float, signs_differ});
    case Op::modulo:
      return b.is_zero()
                 ? b
                 : reduced({left - floor_of(left, right) * right, bottom, is_float, y.minus});
    case Op::min:
    case Op::max: {
      const bool a_is_lower = signs_differ ? x.minus : left < right;
      const Literal& chosen = a_is_lower == (op == Op::min) ? a : b;
      return is_float ? chosen.as_float() : chosen;
    }
    case Op::bit_and: return reduced({x.top & y.top});
    case Op::bit_or: return reduced({x.top | y.top});
    case Op::bit_xor: return reduced({x.top ^ y.top});
    default: return shifted(op, x.top, y.top);
  }
}

std::optional<Literal> Literal::power(const Literal& exponent) const {
  const Fraction& x = *fraction_;
  const Integer& signed_count = exponent.fraction_->top;
  Integer count = abs(signed_count);
  const unsigned growth = std::max(width_of(x.top), width_of(x.bottom)) - 1;
  if (growth == 0 && count > 2) count = 2 - count % 2;  // of 0, 1 and -1 only the parity matters
  if (count * growth > max_literal_bits) return std::nullopt;

  const auto times = count.convert_to<unsigned>();
  auto result = reduced({pow(x.top, times), pow(x.bottom, times), x.is_float || exponent.is_float(),
                         x.minus && times % 2 == 1});
  return result && signed_count < 0 ? fold(Op::divide, Literal(1), *result) : result;
}

std::strong_ordering Literal::compare(const Literal& other) const {
  const Integer left = fraction_->top * other.fraction_->bottom;
  return left.compare(other.fraction_->top * fraction_->bottom) <=> 0;
}

bool Literal::fits(Type type) const {
  if (codegen::is_float(type))
    return rounded_magnitude(*fraction_, format_of(type)) < format_of(type).infinity();
  return is_whole() && fraction_->top >= lowest_of(type) && fraction_->top <= highest_of(type);
}

std::uint64_t Literal::bits(Type type) const {
  if (type == Type::boolean) return is_zero() ? 0 : 1;
  if (codegen::is_float(type)) return float_bits(*fraction_, type);
  const Integer value =
      is_float() ? saturated_to(*fraction_, type) : wrapped_to(fraction_->top, type);
  return low_bits(value, bits_of(widened(type))).convert_to<std::uint64_t>();
}

std::int64_t Literal::saturated() const {
  return saturated_to(*fraction_, Type::i64).convert_to<std::int64_t>();
}

}  // namespace kernport::codegen::language
