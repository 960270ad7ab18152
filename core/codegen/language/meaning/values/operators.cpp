#include "codegen/language/meaning/values/operators.hpp"

#include "codegen/language/meaning/builtins/algebra.hpp"
#include "codegen/language/meaning/values/expansions.hpp"
#include "codegen/language/meaning/values/vectors.hpp"

namespace kernport::codegen::language {
namespace {

constexpr std::int64_t most_multiplied_out = 16;

struct Pair {
  Expr a;
  Expr b;
  Type type;
};

// Both operands in one type, now.
Result<Pair> settle_pair(Typing& typing, const Value& a, const Value& b, Place at) {
  KERNPORT_LET(type, typing.settled_type(std::array{a, b}, Domain::numbers, at));
  KERNPORT_LET(left, typing.operand(a, type));
  KERNPORT_LET(right, typing.operand(b, type));
  return Pair{left, right, type};
}

Value boolean(Expr expr, Place at) { return {Typed{expr, Type::boolean}, at}; }

Result<Value> logical(Typing& typing, Op op, const Value& a, const Value& b, Place at) {
  KERNPORT_LET(left, typing.cast(a, Type::boolean));
  KERNPORT_LET(right, typing.cast(b, Type::boolean));
  return boolean(typing.make(op, Type::boolean, {left, right}), at);
}

bool holds(Op comparison, std::strong_ordering order) {
  switch (comparison) {
    case Op::less: return std::is_lt(order);
    case Op::less_equal: return std::is_lteq(order);
    case Op::equal: return std::is_eq(order);
    default: return std::is_neq(order);
  }
}

Result<Value> compare(Typing& typing, Op op, const Value& a, const Value& b, Place at) {
  if (a.literal() != nullptr && b.literal() != nullptr &&
      Literal::folds(op, *a.literal(), *b.literal())) {
    const bool result = holds(op, a.literal()->compare(*b.literal()));
    return boolean(typing.make(Op::constant, Type::boolean, {}, result ? 1 : 0), at);
  }
  KERNPORT_LET(pair, settle_pair(typing, a, b, at));
  return boolean(typing.make(op, Type::boolean, {pair.a, pair.b}), at);
}

Failure needs_integers(const Typing& typing, Token sign) {
  return typing.text().error(sign.at, "'{}' works on integers, not on floats{}",
                             sign.spelling(typing.text()),
                             sign.kind == Token::caret ? "; for a power write '**'" : "");
}

Result<Value> bitwise(Typing& typing, Op op, Token sign, const Value& a, const Value& b) {
  if (a.is_float() || b.is_float()) return needs_integers(typing, sign);
  if (a.is_bool() && b.is_bool()) {
    if (op == Op::bit_and) return logical(typing, Op::logical_and, a, b, sign.at);
    if (op == Op::bit_or) return logical(typing, Op::logical_or, a, b, sign.at);
    if (op == Op::bit_xor) return compare(typing, Op::not_equal, a, b, sign.at);
  }
  return arithmetic(typing, op, a, b, sign.at);
}

// Whether an operation on weak integers would mean the same in whatever type they end up in.
bool can_wait(Op op) {
  return op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::divide ||
         op == Op::min || op == Op::max;
}

Result<Value> multiply_out(Typing& typing, Value base, const Literal& exponent, Place at) {
  const std::int64_t count = exponent.saturated();
  const Domain domain = count < 0 || exponent.is_float() ? Domain::floats : Domain::numbers;
  const Value one{domain == Domain::floats || base.is_float() ? Literal(1).as_float() : Literal(1),
                  at};
  if (base.typed() != nullptr) {
    KERNPORT_LET(typed, typing.settle(base, domain));
    if (count == 0) return Value{Typed{typing.constant(Literal(1), typed.type), typed.type}, at};
    base.form = typed;
  }
  if (count == 0) return one;

  Result<Value> product = base;
  // Multiplying by one changes no value, but makes a weak integer a float.
  if (count == 1 && one.is_float() && !base.is_float())
    product = typing.apply({Op::multiply}, domain, std::array{base, one}, at);
  for (std::int64_t factors = 1; product && factors < std::abs(count); ++factors)
    product = typing.apply({Op::multiply}, domain, std::array{*product, base}, at);
  return product && count < 0 ? arithmetic(typing, Op::divide, one, *product, at) : product;
}

Result<Value> power(Typing& typing, const Value& base, const Value& exponent, Place at) {
  bool negative = false;
  if (const Literal* whole = exponent.literal(); whole != nullptr && whole->is_whole()) {
    if (base.literal() != nullptr && base.literal()->is_finite())
      return exact(typing.context(), base.literal()->power(*whole), at);
    if (whole->magnitude().saturated() <= most_multiplied_out)
      return multiply_out(typing, base, *whole, at);
    negative = whole->saturated() < 0;
  }
  if (negative || base.is_float() || exponent.is_float())
    return typing.apply(call_of("pow"), Domain::floats, std::array{base, exponent}, at);
  KERNPORT_LET(pair, settle_pair(typing, base, exponent, at));
  return Value{Typed{integer_power(typing, pair.a, pair.b), pair.type}, at};
}

Result<Value> invert(Typing& typing, Token sign, const Value& x) {
  if (x.is_float()) return needs_integers(typing, sign);
  if (x.literal() != nullptr) return arithmetic(typing, Op::subtract, {Literal(-1)}, x, sign.at);
  KERNPORT_LET(typed, typing.settle(x));
  return Value{Typed{typing.make(Op::bit_not, typed.type, {typed.expr}), typed.type}, sign.at};
}

}  // namespace

Result<Value> exact(Context& context, const std::optional<Literal>& literal, Place at) {
  if (!literal)
    return context.text.error(at,
                              "this number needs more than {} bits to be kept exact, which is the "
                              "limit; a cast such as f64(...) rounds a part of it earlier",
                              max_literal_bits);
  // Bringing a fraction to lowest terms takes quadratic time.
  const std::size_t words = literal->bulk();
  context.operations.evaluated += words * words / 8;
  return Value{*literal, at};
}

Result<Value> arithmetic(Typing& typing, Op op, const Value& a, const Value& b, Place at) {
  if (!a.is_scalar() || !b.is_scalar())
    return element_wise(typing.context(), std::array{a, b}, at, [&](std::span<const Value> pair) {
      return arithmetic(typing, op, pair[0], pair[1], at);
    });
  if (a.literal() != nullptr && b.literal() != nullptr &&
      Literal::folds(op, *a.literal(), *b.literal()))
    return exact(typing.context(), Literal::fold(op, *a.literal(), *b.literal()), at);
  if (can_wait(op) || a.is_float() || b.is_float())
    return typing.apply({op}, op == Op::divide ? Domain::floats : Domain::numbers, std::array{a, b},
                        at);
  KERNPORT_LET(pair, settle_pair(typing, a, b, at));
  return Value{Typed{typing.make(op, pair.type, {pair.a, pair.b}), pair.type}, at};
}

Result<Value> prefix(Typing& typing, Token sign, const Value& x) {
  if (!x.is_scalar())
    return element_wise(typing.context(), {&x, 1}, sign.at,
                        [&](std::span<const Value> one) { return prefix(typing, sign, one[0]); });
  if (sign.kind == Token::logical_not || (sign.kind == Token::tilde && x.is_bool())) {
    KERNPORT_LET(truth, typing.cast(x, Type::boolean));
    return boolean(typing.make(Op::logical_not, Type::boolean, {truth}), sign.at);
  }
  if (sign.kind == Token::tilde) return invert(typing, sign, x);
  if (sign.kind == Token::minus) {
    if (x.literal() != nullptr) return exact(typing.context(), x.literal()->negated(), sign.at);
    return typing.apply({Op::negate}, Domain::numbers, {&x, 1}, sign.at);
  }
  if (x.typed() == nullptr) return x;
  KERNPORT_LET(typed, typing.settle(x));
  return Value{typed, sign.at};
}

Result<Value> infix(Typing& typing, Token sign, const Value& a, const Value& b) {
  const Place at = sign.at;
  if (sign.kind == Token::at_sign) return matrix_product(typing, a, b, at);
  if (!a.is_scalar() || !b.is_scalar())
    return element_wise(typing.context(), std::array{a, b}, at, [&](std::span<const Value> pair) {
      return infix(typing, sign, pair[0], pair[1]);
    });
  switch (sign.kind) {
    case Token::plus: return arithmetic(typing, Op::add, a, b, at);
    case Token::minus: return arithmetic(typing, Op::subtract, a, b, at);
    case Token::times: return arithmetic(typing, Op::multiply, a, b, at);
    case Token::slash: return arithmetic(typing, Op::divide, a, b, at);
    case Token::double_slash: return arithmetic(typing, Op::floor_divide, a, b, at);
    case Token::percent: return arithmetic(typing, Op::modulo, a, b, at);
    case Token::power: return power(typing, a, b, at);
    case Token::ampersand: return bitwise(typing, Op::bit_and, sign, a, b);
    case Token::bar: return bitwise(typing, Op::bit_or, sign, a, b);
    case Token::caret: return bitwise(typing, Op::bit_xor, sign, a, b);
    case Token::shift_left: return bitwise(typing, Op::shift_left, sign, a, b);
    case Token::shift_right: return bitwise(typing, Op::shift_right, sign, a, b);
    case Token::less: return compare(typing, Op::less, a, b, at);
    case Token::less_equal: return compare(typing, Op::less_equal, a, b, at);
    case Token::greater: return compare(typing, Op::less, b, a, at);
    case Token::greater_equal: return compare(typing, Op::less_equal, b, a, at);
    case Token::equal: return compare(typing, Op::equal, a, b, at);
    case Token::not_equal: return compare(typing, Op::not_equal, a, b, at);
    case Token::logical_and: return logical(typing, Op::logical_and, a, b, at);
    default: return logical(typing, Op::logical_or, a, b, at);
  }
}

}  // namespace kernport::codegen::language
