// Each operation in the host's own arithmetic, with the language's answer where C++ has none.
#include "support/reference/operations.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <stdexcept>

namespace kernport::test {
namespace {

using codegen::Op;

[[noreturn]] void ill_typed(Op op) {
  throw std::logic_error("operation " + std::to_string(int(op)) + " has operands of a wrong type");
}

template <class T>
struct Division {
  T quotient;
  T remainder;
};

// Rounds as NumPy does: the remainder is exact, and the quotient is made to agree with it.
template <std::floating_point T>
Division<T> divide_down(T a, T b) {
  T remainder = std::fmod(a, b);
  if (b == 0) return {a / b, remainder};
  T nearly_whole = (a - remainder) / b;
  if (remainder == 0) {
    remainder = std::copysign(T(0), b);
  } else if ((remainder < 0) != (b < 0)) {
    remainder += b;
    nearly_whole -= 1;
  }
  if (nearly_whole == 0) return {std::copysign(T(0), a / b), remainder};
  const T below = std::floor(nearly_whole);
  return {nearly_whole - below > T(0.5) ? below + 1 : below, remainder};
}

template <std::integral T>
Division<T> divide_down(T a, T b) {
  if (b == 0) return {0, 0};
  if constexpr (std::is_signed_v<T>) {
    if (b == -1) return {T(0 - std::uint64_t(a)), 0};
    if (a % b != 0 && (a < 0) != (b < 0)) return {a / b - 1, a % b + b};
  }
  return {a / b, a % b};
}

template <std::floating_point T>
T arithmetic(Op op, T a, T b) {
  const bool a_is_lower = a < b || (a == b && std::signbit(a));
  switch (op) {
    case Op::negate: return -a;
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::floor_divide: return divide_down(a, b).quotient;
    case Op::modulo: return divide_down(a, b).remainder;
    case Op::abs: return std::abs(a);
    case Op::min: return std::isunordered(a, b) ? a + b : a_is_lower ? a : b;
    case Op::max: return std::isunordered(a, b) ? a + b : a_is_lower ? b : a;
    default: ill_typed(op);
  }
}

template <std::integral T>
T arithmetic(Op op, T a, T b) {
  const auto x = std::uint64_t(a);  // unsigned arithmetic wraps
  const auto y = std::uint64_t(b);
  const bool negative = std::is_signed_v<T> && x >> 63 != 0;
  const bool shifts_all_out = y >= 8 * sizeof(T);
  switch (op) {
    case Op::negate: return T(0 - x);
    case Op::add: return T(x + y);
    case Op::subtract: return T(x - y);
    case Op::multiply: return T(x * y);
    case Op::floor_divide: return divide_down(a, b).quotient;
    case Op::modulo: return divide_down(a, b).remainder;
    case Op::abs: return T(negative ? 0 - x : x);
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::bit_not: return ~a;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shift_left: return shifts_all_out ? 0 : T(x << y);
    case Op::shift_right: return shifts_all_out ? T(negative ? -1 : 0) : a >> y;
    default: ill_typed(op);
  }
}

template <class T>
Number arithmetic_in(Op op, Number left, Number right) {
  return Number::of(left.type, arithmetic(op, left.as<T>(), right.as<T>()));
}

Number truth(bool value) { return {Type::boolean, value}; }

}  // namespace

Number compute(Op op, Number left, Number right) {
  if (left.type != right.type) ill_typed(op);
  switch (op) {
    case Op::less: return truth(value_of(left) < value_of(right));
    case Op::less_equal: return truth(value_of(left) <= value_of(right));
    case Op::equal: return truth(value_of(left) == value_of(right));
    case Op::not_equal: return truth(value_of(left) != value_of(right));
    case Op::logical_not: return truth(left.bits == 0);
    case Op::logical_and: return truth(left.bits != 0 && right.bits != 0);
    case Op::logical_or: return truth(left.bits != 0 || right.bits != 0);
    default: break;
  }
  switch (left.type) {
    case Type::f32: return arithmetic_in<float>(op, left, right);
    case Type::f64: return arithmetic_in<double>(op, left, right);
    case Type::i32: return arithmetic_in<std::int32_t>(op, left, right);
    case Type::i64: return arithmetic_in<std::int64_t>(op, left, right);
    case Type::u32: return arithmetic_in<std::uint32_t>(op, left, right);
    case Type::u64: return arithmetic_in<std::uint64_t>(op, left, right);
    default: ill_typed(op);
  }
}

}  // namespace kernport::test
