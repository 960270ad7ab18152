#include "codegen/lower/arithmetic.hpp"

#include <limits>

#include "codegen/lower/conversion.hpp"
#include "codegen/lower/library/library.hpp"

namespace kernport::codegen {
namespace {

struct Division {
  Value quotient;
  Value remainder;
};

// Signed overflow is undefined, and unsigned overflow wraps.
Value wrapping(Op op, std::vector<Value> operands) {
  const Value first = operands.front();
  for (Value& operand : operands) operand = operand.to(unsigned_like(first.type()));
  return first.values()
      .apply(op, unsigned_like(first.type()), std::move(operands))
      .to(first.type());
}

Division divide_integers(Value a, Value b) {
  const Value by_zero = equal(b, 0);
  const Value by_minus_one = is_signed(a.type()) ? equal(b, -1) : a.values().truth(false);
  const Value divisor = select(by_zero || by_minus_one, b.like(1), b);
  Division result{a / divisor, a % divisor};
  if (is_signed(a.type())) {
    const Value rounded_up = differ(result.remainder, 0) && (result.remainder ^ divisor) < 0;
    result = {select(by_minus_one, wrapping(Op::negate, {a}),
                     result.quotient - select(rounded_up, a.like(1), a.like(0))),
              result.remainder + select(rounded_up, divisor, a.like(0))};
  }
  return {select(by_zero, a.like(0), result.quotient), result.remainder};
}

// Step for step what NumPy does, since the rounding of each shows in the result.
Division divide_floats(Value a, Value b) {
  const Value zero = a.like(0);
  const Value left = call("fmod", {a, b});
  const Value rounded_up = (left < 0 && b > 0) || (left > 0 && b < 0);
  const Value near = select(rounded_up, (a - left) / b - 1, (a - left) / b);
  const Value below = call("floor", {near});
  const Value whole = select(equal(near, 0), call("copysign", {zero, a / b}),
                             select(near - below > 0.5, below + 1, below));
  return {select(equal(b, 0), a / b, whole),
          select(equal(left, 0), call("copysign", {zero, b}), select(rounded_up, left + b, left))};
}

Division divide(Value a, Value b) {
  return is_float(a.type()) ? divide_floats(a, b) : divide_integers(a, b);
}

// The two orders disagree only on a NaN and on zeros of both signs, where OR picks the NaN or -0.
Value float_min(Value a, Value b) {
  const Type bits = unsigned_like(a.type());
  return (lesser(a, b).as(bits) | lesser(b, a).as(bits)).as(a.type());
}

Value absolute(Value a) {
  if (is_unsigned(a.type())) return a;
  if (is_signed(a.type())) return select(a < 0, wrapping(Op::negate, {a}), a);
  const std::uint64_t all_but_sign = ~std::uint64_t{0} >> (65 - bits_of(a.type()));
  return (a.as(unsigned_like(a.type())) & all_but_sign).as(a.type());
}

Value shift(Op op, Value a, Value count) {
  const int width = bits_of(a.type());
  const Value fits = count.to(unsigned_like(count.type())) < width;
  const Value safe = select(fits, count, count.like(width - 1)).to(a.type());
  if (op == Op::shift_right && is_signed(a.type())) return a >> safe;
  return select(fits, wrapping(op, {a, safe}), a.like(0));
}

}  // namespace

Value compute(Op op, Type type, std::vector<Value> operands, std::uint64_t payload) {
  const Value a = operands.front();
  const Value b = operands.back();
  switch (op) {
    case Op::negate:
    case Op::add:
    case Op::subtract:
    case Op::multiply:
      if (is_signed(type)) return wrapping(op, std::move(operands));
      break;
    case Op::floor_divide: return divide(a, b).quotient;
    case Op::modulo: return divide(a, b).remainder;
    case Op::abs: return absolute(a);
    case Op::min: return is_float(type) ? float_min(a, b) : lesser(a, b);
    case Op::max: return is_float(type) ? -float_min(-a, -b) : greater(a, b);
    case Op::shift_left:
    case Op::shift_right: return shift(op, a, b);
    case Op::call: return apply_function(payload, type, std::move(operands));
    case Op::equal:
    case Op::not_equal:
      // A dialect may spell true in more than one way.
      if (a.type() == Type::boolean)
        for (Value& operand : operands) operand = convert(operand, Type::boolean, Type::i32);
      break;
    default: break;
  }
  return a.values().apply(op, type, std::move(operands));
}

Value combine(Reducer reducer, Value a, Value b) {
  constexpr std::array ops = {Op::add, Op::multiply, Op::min, Op::max};
  return compute(ops[static_cast<std::size_t>(reducer)], a, b);
}

Value identity(Values& values, Reducer reducer, Type type) {
  if (reducer == Reducer::sum) return values.integer(type, 0);
  if (reducer == Reducer::product) return values.integer(type, 1);
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (is_float(type)) return values.real(type, reducer == Reducer::min ? infinity : -infinity);
  const std::uint64_t most = ~std::uint64_t{0} >> (64 - bits_of(type) + (is_signed(type) ? 1 : 0));
  return values.bits(type, reducer == Reducer::min ? most : ~most);
}

}  // namespace kernport::codegen
