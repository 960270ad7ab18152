#include "codegen/lower/simplify.hpp"

namespace kernport::codegen {
namespace {

std::optional<Value> fold(Op op, Value left, Value right) {
  const auto known_left = left.known();
  const auto known_right = right.known();
  if (!known_left || !known_right) return std::nullopt;

  Values& values = left.values();
  const auto a = static_cast<std::uint64_t>(*known_left);
  const auto b = static_cast<std::uint64_t>(*known_right);
  const bool less = is_signed(left.type()) ? *known_left < *known_right : a < b;
  switch (op) {
    case Op::add: return left.like(a + b);
    case Op::subtract: return left.like(a - b);
    case Op::multiply: return left.like(a * b);
    case Op::quotient:
    case Op::remainder:
      if (*known_left < 0 || *known_right <= 0) return std::nullopt;
      return left.like(op == Op::quotient ? a / b : a % b);
    case Op::bit_and: return left.like(a & b);
    case Op::bit_or: return left.like(a | b);
    case Op::bit_xor: return left.like(a ^ b);
    case Op::less: return values.truth(less);
    case Op::less_equal: return values.truth(less || a == b);
    case Op::equal: return values.truth(a == b);
    case Op::not_equal: return values.truth(a != b);
    default: return std::nullopt;
  }
}

std::optional<Value> drop_identity(Op op, Value a, Value b) {
  const auto left = a.known();
  const auto right = b.known();
  switch (op) {
    case Op::add:
      if (is_signed(b.type()) && right && *right < 0 && *right >= -(1 << 30)) return a - -*right;
      [[fallthrough]];
    case Op::bit_or:
    case Op::bit_xor:
      if (left == 0) return b;
      [[fallthrough]];
    case Op::subtract:
    case Op::shift_left:
    case Op::shift_right: return right == 0 ? std::optional(a) : std::nullopt;
    case Op::quotient: return right == 1 ? std::optional(a) : std::nullopt;
    case Op::remainder: return right == 1 ? std::optional(a.like(0)) : std::nullopt;
    case Op::multiply:
    case Op::logical_and:
      if (left == 0 || right == 1) return a;
      if (right == 0 || left == 1) return b;
      return std::nullopt;
    case Op::logical_or:
      if (left == 1 || right == 0) return a;
      if (right == 1 || left == 0) return b;
      return std::nullopt;
    default: return std::nullopt;
  }
}

std::optional<Value> simplify_convert(Value from, Type to) {
  if (from.type() == to) return from;
  if (!is_integer(to) || !is_integer(from.type())) return std::nullopt;
  if (const auto number = from.known()) return from.values().integer(to, *number);
  // A change of sign alone is lost on the way to a type that is no wider.
  if (from.node().op == Op::convert && size_of(to) <= size_of(from.type())) {
    const Value inner = from.operand(0);
    if (is_integer(inner.type()) && size_of(inner.type()) == size_of(from.type()))
      return inner.to(to);
  }
  return std::nullopt;
}

std::optional<Value> simplify_select(Value condition, Value yes, Value no) {
  if (const auto holds = condition.known()) return *holds != 0 ? yes : no;
  if (yes.expr() == no.expr()) return yes;
  if (yes.node().op == Op::select && yes.operand(0).expr() == condition.expr())
    return select(condition, yes.operand(1), no);
  return std::nullopt;
}

}  // namespace

std::optional<Value> simplify(Op op, Type type, std::span<const Value> operands) {
  const Value first = operands[0];
  if (op == Op::convert) return simplify_convert(first, type);
  if (op == Op::select) return simplify_select(first, operands[1], operands[2]);
  if (op == Op::bitcast && first.node().op == Op::bitcast) return first.operand(0);
  if (op == Op::logical_not && first.known()) return first.values().truth(first.known() == 0);
  if (op == Op::negate && first.known()) return first.like(0) - first;
  if (operands.size() != 2 || is_float(first.type())) return std::nullopt;
  if (op == Op::subtract && first.node().op == Op::add &&
      first.operand(1).expr() == operands[1].expr())
    return first.operand(0);
  if (const auto folded = fold(op, first, operands[1])) return folded;
  return drop_identity(op, first, operands[1]);
}

}  // namespace kernport::codegen
