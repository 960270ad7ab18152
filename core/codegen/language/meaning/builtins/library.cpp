#include "codegen/language/meaning/builtins/library.hpp"

#include <algorithm>

#include "codegen/ir/functions.hpp"
#include "codegen/language/meaning/values/expansions.hpp"

namespace kernport::codegen::language {
namespace {

Type integer_of_size(int bytes, bool has_sign) {
  return *std::ranges::find_if(all_types, [&](Type type) {
    return size_of(type) == bytes && (has_sign ? is_signed(type) : is_unsigned(type));
  });
}

Value given_as(const Use& use, Expr expr, Type type) {
  return {use.typing.widen(use.typing.convert(expr, type)), use.name.at};
}

// Unlike arithmetic, these functions keep a narrow type, since its width is their meaning.
Result<Type> declared_type(const Use& use, std::span<const Value> values) {
  std::optional<Type> widest;
  for (const Value& value : values) {
    if (value.typed() == nullptr) continue;
    const Type type = value.is_bool() ? Type::i32 : value.typed()->type;
    if (!widest || size_of(type) > size_of(*widest)) widest = type;
  }
  if (!widest) return Type::i64;
  for (const Value& value : values)
    if (const Typed* typed = value.typed(); typed != nullptr && !value.is_bool() &&
                                            typed->type != *widest &&
                                            size_of(typed->type) == size_of(*widest))
      return use.typing.text().error(
          use.name.at, "{0} and {1} differ in sign; cast one of them with {0}(...) or {1}(...)",
          name_of(*widest), name_of(typed->type));
  return *widest;
}

Result<> require_integers(const Use& use) {
  for (const Value& value : use.arguments) KERNPORT_TRY(require_integer(use, value, "argument"));
  return {};
}

Result<Value> call_on_integers(const Use& use, const MathFunction& function) {
  KERNPORT_TRY(require_integers(use));
  // A count has no say in the width, and may be negative.
  const std::size_t peers = function.name == "rotate" ? 1 : use.arguments.size();
  KERNPORT_LET(declared, declared_type(use, use.arguments.first(peers)));
  const Type type = function.name.ends_with("24") ? widened(declared) : declared;

  std::vector<Expr> operands;
  for (const Value& value : use.arguments) {
    KERNPORT_LET(operand, operands.size() < peers ? use.typing.assign(value, type, use.name.text)
                                                  : use.typing.cast(value, type));
    operands.push_back(operand);
  }
  const Expr result = use.typing.make(Op::call, type, operands, call_of(function.name).payload);
  const bool drops_sign = function.gives == MathFunction::unsigned_twin;
  return given_as(use, result, drops_sign ? integer_of_size(size_of(type), false) : type);
}

Result<Value> call_on_floats(const Use& use, const MathFunction& function) {
  if (function.name == "pown" || function.name == "rootn")
    KERNPORT_TRY(require_integer(use, use.arguments[1], "second argument"));
  KERNPORT_LET(
      value, use.typing.apply(call_of(function.name), Domain::floats, use.arguments, use.name.at));
  if (function.gives == MathFunction::same) return value;
  KERNPORT_LET(settled, use.typing.settle(value, Domain::floats));
  return given_as(use, settled.expr, Type::i32);
}

// An integer mask would be rounded on its way to a float, so the two kinds do not mix.
Result<Value> select_bits(const Use& use, const MathFunction& function) {
  const auto floats = std::ranges::count_if(use.arguments, &Value::is_float);
  if (floats == 0) return call_on_integers(use, function);
  if (floats == std::ssize(use.arguments)) return call_on_floats(use, function);
  return use.typing.text().error(
      use.name.at,
      "'bitselect' takes three integers or three floats; as_f32(...) and its kin keep "
      "a value's bits");
}

// A value with no type takes the one of the right size.
Type type_of_bits(const Value& value, int bytes) {
  if (value.typed() != nullptr) return value.typed()->type;
  if (value.is_float()) return bytes <= 2 ? Type::f16 : bytes == 4 ? Type::f32 : Type::f64;
  return integer_of_size(bytes, value.literal() != nullptr && value.literal()->saturated() < 0);
}

Result<Value> cast_bits(const Use& use) {
  const Value& value = use.arguments[0];
  const Type to = find_type(use.name.text.substr(cast_prefix.size())).value();
  const Type from = type_of_bits(value, size_of(to));
  if (size_of(from) != size_of(to) || from == Type::boolean)
    return use.typing.text().error(value.at,
                                   "'{}' takes a number of {} bits, but this is {}; cast it first",
                                   use.name.text, bits_of(to), name_of(from));
  KERNPORT_LET(operand, use.typing.assign(value, from, use.name.text));
  return given_as(use, use.typing.make(Op::call, to, {operand}, call_of(use.name.text).payload),
                  to);
}

}  // namespace

Result<Value> call_library(const Use& use) {
  const Operation operation = call_of(use.name.text);
  const MathFunction& function = functions[operation.payload];
  switch (function.kind) {
    case MathFunction::integer: return call_on_integers(use, function);
    case MathFunction::cast: return cast_bits(use);
    case MathFunction::number:
      if (function.name == "bitselect") return select_bits(use, function);
      return use.typing.apply(operation, Domain::numbers, use.arguments, use.name.at);
    default: return call_on_floats(use, function);
  }
}

Result<Value> upsample(const Use& use) {
  Typing& typing = use.typing;
  KERNPORT_TRY(require_integers(use));
  KERNPORT_LET(half, declared_type(use, use.arguments.first(1)));
  if (size_of(half) == 8)
    return typing.text().error(use.arguments[0].at,
                               "'upsample' doubles the width of its first argument, which is {}; "
                               "cast it to 32 bits or fewer",
                               name_of(half));
  KERNPORT_LET(high, typing.cast(use.arguments[0], half));
  KERNPORT_LET(low, typing.cast(use.arguments[1], integer_of_size(size_of(half), false)));

  const Type whole = integer_of_size(2 * size_of(half), is_signed(half));
  const Type type = widened(whole);
  const Expr count = typing.constant(Literal(bits_of(half)), type);
  const Expr raised = typing.make(Op::shift_left, type, {typing.convert(high, type), count});
  return given_as(use, typing.make(Op::bit_or, type, {raised, typing.convert(low, type)}), whole);
}

Result<> require_integer(const Use& use, const Value& value, std::string_view what) {
  if (!value.is_float()) return {};
  return use.typing.text().error(
      value.at, "the {} of '{}' must be an integer; cast it with i64(...)", what, use.name.text);
}

}  // namespace kernport::codegen::language
