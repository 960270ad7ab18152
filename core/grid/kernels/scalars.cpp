#include "grid/kernels/scalars.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "support/fail.hpp"

namespace kernport::grid {
namespace {

using codegen::Type;

// A scalar of an integer type, or a whole number that one of them could hold.
struct Integer {
  bool negative;
  std::uint64_t magnitude;
};

std::optional<Integer> integer_in(const kernport_scalar& scalar) {
  const auto type = static_cast<Type>(scalar.type);
  if (!is_float(type)) {
    if (!is_signed(type)) return Integer{false, scalar.as.natural};
    const auto bits = static_cast<std::uint64_t>(scalar.as.integer);
    return scalar.as.integer < 0 ? Integer{true, 0 - bits} : Integer{false, bits};
  }
  const double size = std::abs(scalar.as.real);
  if (size != std::trunc(size) || size >= 0x1p64) return std::nullopt;
  return Integer{scalar.as.real < 0, static_cast<std::uint64_t>(size)};
}

// A double that rounds to `type` as the scalar itself would. Bits that a double cannot hold leave
// a trace in a higher one, so that a narrower type meets no false tie.
double real_for(Type type, const kernport_scalar& scalar) {
  if (is_float(static_cast<Type>(scalar.type))) return scalar.as.real;
  auto [negative, magnitude] = *integer_in(scalar);
  constexpr std::uint64_t trace = 1 << 11;
  if (type != Type::f64 && magnitude >> 53 != 0 && magnitude % trace != 0)
    magnitude = (magnitude - magnitude % trace) | trace;
  return negative ? -static_cast<double>(magnitude) : static_cast<double>(magnitude);
}

double round_to_digits(double value, int digits, int least_exponent) {
  int exponent = 0;
  std::frexp(value, &exponent);
  const int last_place = std::max(exponent, least_exponent) - digits;
  return std::ldexp(std::nearbyint(std::ldexp(value, -last_place)), last_place);
}

std::uint64_t float_bits(Type type, double value) {
  if (type == Type::f64) return std::bit_cast<std::uint64_t>(value);
  if (type == Type::bf16) value = round_to_digits(value, 8, -125);
  if (type == Type::f16) {
    value = round_to_digits(value, 11, -13);
    if (std::abs(value) > 65504) value *= std::numeric_limits<double>::infinity();
  }
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

bool holds(Type type, Integer value) {
  const int value_bits = type == Type::boolean ? 1 : bits_of(type) - (is_signed(type) ? 1 : 0);
  const std::uint64_t largest = UINT64_MAX >> (64 - value_bits);
  if (value.negative) return is_signed(type) && value.magnitude - 1 <= largest;
  return value.magnitude <= largest;
}

std::string text_of(const kernport_scalar& scalar) {
  const auto type = static_cast<Type>(scalar.type);
  if (is_float(type)) return fmt::format("{}", scalar.as.real);
  return is_signed(type) ? std::to_string(scalar.as.integer) : std::to_string(scalar.as.natural);
}

}  // namespace

Scalars::Scalars(const codegen::Program& program) : parameters_(program.parameters) {}

Result<> Scalars::set(int parameter, const kernport_scalar& value) {
  codegen::Parameter& target = parameters_[parameter];
  KERNPORT_LET(bits,
               bits_from_scalar(target.type.value_or(Type::f64), value, "parameter", target.name));
  target.bits = bits;
  return {};
}

kernport_scalar Scalars::get(int parameter) const {
  return scalar_from_bits(parameters_[parameter].type.value_or(Type::f64),
                          parameters_[parameter].bits);
}

std::uint64_t Scalars::bits(int parameter, Type type) const {
  const codegen::Parameter& source = parameters_[parameter];
  return source.type ? source.bits : float_bits(type, std::bit_cast<double>(source.bits));
}

std::optional<std::uint64_t> Scalars::rounds_of(const codegen::Loop& loop) const {
  if (!loop.parameter) return loop.rounds;
  const Integer count = *integer_in(get(*loop.parameter));
  return count.negative ? 0 : count.magnitude;
}

Result<std::uint64_t> bits_from_scalar(Type type, const kernport_scalar& value,
                                       std::string_view kind, std::string_view name) {
  if (kernport_type_name(value.type) == nullptr) return refuse("{} is not a type", value.type);
  if (is_float(type)) return float_bits(type, real_for(type, value));
  if (const auto whole = integer_in(value); whole && holds(type, *whole))
    return whole->negative ? 0 - whole->magnitude : whole->magnitude;
  return refuse("{} '{}' is {}, which cannot hold {}", kind, name, name_of(type), text_of(value));
}

kernport_scalar scalar_from_bits(Type type, std::uint64_t bits) {
  kernport_scalar scalar{static_cast<kernport_type>(type)};
  const auto narrow = static_cast<std::uint32_t>(bits);
  const bool is_wide = size_of(type) == 8;
  if (is_float(type))
    scalar.as.real = is_wide ? std::bit_cast<double>(bits) : std::bit_cast<float>(narrow);
  else if (is_signed(type))
    scalar.as.integer =
        is_wide ? static_cast<std::int64_t>(bits) : static_cast<std::int32_t>(narrow);
  else
    scalar.as.natural = is_wide ? bits : narrow;
  return scalar;
}

double to_double(const kernport_scalar& scalar) { return real_for(Type::f64, scalar); }

}  // namespace kernport::grid
