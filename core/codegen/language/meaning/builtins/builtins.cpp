#include "codegen/language/meaning/builtins/builtins.hpp"

#include "codegen/ir/functions.hpp"
#include "codegen/language/meaning/builtins/library.hpp"
#include "codegen/language/meaning/values/expansions.hpp"
#include "codegen/language/meaning/values/integers.hpp"
#include "codegen/language/meaning/values/operators.hpp"

namespace kernport::codegen::language {
namespace {

Value result(const Use& use, Expr expr) { return {use.typing.widen(expr), use.name.at}; }

template <Literal (*value)()>
Result<Value> number(const Use& use) {
  return Value{value(), use.name.at};
}

template <bool value>
Result<Value> truth(const Use& use) {
  return result(use, use.typing.make(Op::constant, Type::boolean, {}, value ? 1 : 0));
}

Result<Value> cast(const Use& use) {
  const Type type = find_type(use.name.text).value();
  KERNPORT_LET(expr, use.typing.cast(use.arguments[0], type));
  // A literal is rounded already, and stays a constant.
  if (const Literal* literal = use.arguments[0].literal())
    return Value{Typed{use.typing.constant(*literal, type), type}, use.name.at};
  return result(use, expr);
}

Result<Value> on_floats(const Use& use, const Operation& operation) {
  return use.typing.apply(operation, Domain::floats, use.arguments, use.name.at);
}

Result<Value> nearbyint(const Use& use) { return on_floats(use, call_of("rint")); }
Result<Value> fabs(const Use& use) { return on_floats(use, {Op::abs}); }

Result<Value> abs(const Use& use) {
  if (const Literal* literal = use.arguments[0].literal())
    return exact(use.typing.context(), literal->magnitude(), use.name.at);
  return use.typing.apply({Op::abs}, Domain::numbers, use.arguments, use.name.at);
}

template <Op op>
Result<Value> extreme(const Use& use) {
  Result<Value> best = use.arguments[0];
  for (const Value& next : use.arguments.subspan(1))
    if (best) best = arithmetic(use.typing, op, *best, next, use.name.at);
  return best;
}

Result<Value> clamp(const Use& use) {
  KERNPORT_LET(raised,
               arithmetic(use.typing, Op::max, use.arguments[0], use.arguments[1], use.name.at));
  return arithmetic(use.typing, Op::min, raised, use.arguments[2], use.name.at);
}

Result<Value> select(const Use& use) {
  KERNPORT_LET(condition, use.typing.cast(use.arguments[0], Type::boolean));
  const Value& a = use.arguments[1];
  const Value& b = use.arguments[2];
  if (a.is_bool() && b.is_bool())
    return result(use, use.typing.make(Op::select, Type::boolean,
                                       {condition, a.typed()->expr, b.typed()->expr}));
  if (const Node known = use.typing.graph()[condition];
      known.op == Op::constant && a.literal() != nullptr && b.literal() != nullptr) {
    const Literal& chosen = *(known.payload != 0 ? a : b).literal();
    return Value{a.is_float() || b.is_float() ? chosen.as_float() : chosen, use.name.at};
  }
  return use.typing.apply({.op = Op::select, .lead = condition}, Domain::numbers,
                          use.arguments.subspan(1), use.name.at);
}

template <Expr (*expansion)(Typing&, Expr)>
Result<Value> of_float(const Use& use) {
  KERNPORT_LET(x, use.typing.settle(use.arguments[0], Domain::floats));
  return result(use, expansion(use.typing, x.expr));
}

Result<Value> comparison(const Use& use, Token::Kind sign, const Value& a, const Value& b) {
  return infix(use.typing, {sign, use.name.at}, a, b);
}

template <Token::Kind sign>
Result<Value> ordered(const Use& use) {
  return comparison(use, sign, use.arguments[0], use.arguments[1]);
}

Result<Value> islessgreater(const Use& use) {
  KERNPORT_LET(less, ordered<Token::less>(use));
  KERNPORT_LET(greater, ordered<Token::greater>(use));
  return comparison(use, Token::logical_or, less, greater);
}

Result<Value> isunordered(const Use& use) {
  KERNPORT_LET(first, comparison(use, Token::not_equal, use.arguments[0], use.arguments[0]));
  KERNPORT_LET(second, comparison(use, Token::not_equal, use.arguments[1], use.arguments[1]));
  return comparison(use, Token::logical_or, first, second);
}

Result<Value> isordered(const Use& use) {
  KERNPORT_LET(unordered, isunordered(use));
  return prefix(use.typing, {Token::logical_not, use.name.at}, unordered);
}

Result<Value> ldexp(const Use& use) {
  KERNPORT_TRY(require_integer(use, use.arguments[1], "exponent"));
  KERNPORT_LET(x, use.typing.settle(use.arguments[0], Domain::floats));
  KERNPORT_LET(exponent, use.typing.settle(use.arguments[1]));
  return result(use, scale_by_power_of_two(use.typing, x.expr, exponent.expr));
}

template <Op op>
Result<Value> along_axis(const Use& use) {
  KERNPORT_LET(axis, literal_axis(use.typing.context(), use.arguments[0]));
  return result(use, use.typing.make(op, Type::i64, {}, static_cast<std::uint64_t>(axis)));
}

Result<Value> iteration(const Use& use) {
  return result(use, use.typing.make(Op::iteration, Type::i64));
}

template <Op op>
Result<Value> noise(const Use& use) {
  const Value& seed = use.arguments[0];
  KERNPORT_TRY(require_integer(use, seed, "seed"));
  KERNPORT_LET(bits, use.typing.cast(seed, Type::u64));
  return use.typing.apply({op, use.random_call, bits}, Domain::floats, {}, use.name.at);
}

const std::unordered_map<std::string_view, Builtin>& builtins() {
  static const auto table = [] {
    std::unordered_map<std::string_view, Builtin> all = {
        {"pi", {Builtin::constant, number<Literal::pi>}},
        {"inf", {Builtin::constant, number<Literal::infinity>}},
        {"nan", {Builtin::constant, number<Literal::nan>}},
        {"true", {Builtin::constant, truth<true>}},
        {"false", {Builtin::constant, truth<false>}},

        {"select", {3, select}},
        {"min", {Builtin::two_or_more, extreme<Op::min>}},
        {"max", {Builtin::two_or_more, extreme<Op::max>}},
        {"clamp", {3, clamp}},
        {"abs", {1, abs}},

        {"fabs", {1, fabs}},
        {"nearbyint", {1, nearbyint}},
        {"ldexp", {2, ldexp}},
        {"scalbn", {2, ldexp}},
        {"scalbln", {2, ldexp}},
        {"ilogb", {1, of_float<binary_exponent>}},
        {"lround", {1, of_float<round_to_i64>}},
        {"llround", {1, of_float<round_to_i64>}},
        {"lrint", {1, of_float<rint_to_i64>}},
        {"llrint", {1, of_float<rint_to_i64>}},
        {"isnan", {1, of_float<is_nan>}},
        {"isinf", {1, of_float<is_infinite>}},
        {"isfinite", {1, of_float<is_finite>}},
        {"isnormal", {1, of_float<is_normal>}},
        {"signbit", {1, of_float<sign_bit>}},
        {"isequal", {2, ordered<Token::equal>}},
        {"isnotequal", {2, ordered<Token::not_equal>}},
        {"isless", {2, ordered<Token::less>}},
        {"islessequal", {2, ordered<Token::less_equal>}},
        {"isgreater", {2, ordered<Token::greater>}},
        {"isgreaterequal", {2, ordered<Token::greater_equal>}},
        {"islessgreater", {2, islessgreater}},
        {"isordered", {2, isordered}},
        {"isunordered", {2, isunordered}},
        {"upsample", {2, upsample}},

        {"index", {1, along_axis<Op::index>, Builtin::of_the_run}},
        {"extent", {1, along_axis<Op::extent>, Builtin::of_the_run}},
        {"iteration", {0, iteration, Builtin::of_the_run}},
        {"uniform", {1, noise<Op::uniform>, Builtin::random}},
        {"normal", {1, noise<Op::normal>, Builtin::random}},
    };
    for (const Type type : all_types) all[name_of(type)] = {1, cast};
    for (const MathFunction& function : functions)
      all[function.name] = {function.arity, call_library};
    return all;
  }();
  return table;
}

}  // namespace

const Builtin* find_builtin(std::string_view name) {
  const auto found = builtins().find(name);
  return found == builtins().end() ? nullptr : &found->second;
}

std::vector<std::string_view> builtin_names() {
  std::vector<std::string_view> names;
  for (const auto& [name, builtin] : builtins()) names.push_back(name);
  return names;
}

std::optional<Type> find_type(std::string_view name) {
  for (const Type type : all_types)
    if (name_of(type) == name) return type;
  return std::nullopt;
}

}  // namespace kernport::codegen::language
