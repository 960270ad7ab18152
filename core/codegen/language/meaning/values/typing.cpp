#include "codegen/language/meaning/values/typing.hpp"

#include <algorithm>

#include "codegen/language/meaning/values/vectors.hpp"

namespace kernport::codegen::language {
namespace {

Type computed_in(Type type) { return type == Type::boolean ? Type::i32 : widened(type); }

// Floats rank above integers, and wide types above narrow ones.
int rank_of(Type type) { return (is_float(type) ? 16 : 0) + size_of(type); }

bool any_float(std::span<const Value> values) {
  return std::any_of(values.begin(), values.end(), [](const Value& v) { return v.is_float(); });
}

}  // namespace

Type default_float_for(std::span<const Type> field_types) {
  bool touches_floats = false;
  for (const Type type : field_types) {
    if (type == Type::f64) return Type::f64;
    touches_floats |= is_float(type);
  }
  return touches_floats ? Type::f32 : Type::f64;
}

Expr Typing::make(Op op, Type type, std::initializer_list<Expr> operands, std::uint64_t payload) {
  return make(op, type, std::span(operands.begin(), operands.size()), payload);
}

Expr Typing::make(Op op, Type type, std::span<const Expr> operands, std::uint64_t payload) {
  if (!operands.empty()) ++context_.operations.built;
  return graph_.make(op, type, operands, payload);
}

Expr Typing::convert(Expr expr, Type type) {
  return graph_[expr].type == type ? expr : make(Op::convert, type, {expr});
}

Expr Typing::constant(const Literal& literal, Type type) {
  return make(Op::constant, widened(type), {}, literal.bits(type));
}

Result<std::optional<Type>> Typing::common_type(std::span<const Value> operands, Domain domain,
                                                Place at) const {
  for (const Value& value : operands) KERNPORT_TRY(require_scalar(value));
  std::optional<Type> highest;
  for (const Value& value : operands)
    if (const Typed* typed = value.typed())
      if (!highest || rank_of(typed->type) > rank_of(*highest)) highest = typed->type;
  if (!highest) return highest;
  if (is_float(*highest)) return widened(*highest);
  if (domain == Domain::floats || any_float(operands)) return default_float_;

  for (const Value& value : operands) {
    const Type type = value.typed() != nullptr ? value.typed()->type : *highest;
    if (size_of(type) == size_of(*highest) && computed_in(type) != computed_in(*highest))
      return text().error(at,
                          "{0} and {1} differ in sign; cast one of them with {0}(...) or {1}(...)",
                          name_of(*highest), name_of(type));
  }
  return computed_in(*highest);
}

Result<Type> Typing::settled_type(std::span<const Value> operands, Domain domain, Place at) const {
  KERNPORT_LET(common, common_type(operands, domain, at));
  if (common) return *common;
  return domain == Domain::floats || any_float(operands) ? default_float_ : Type::i64;
}

Result<Value> Typing::apply(const Operation& operation, Domain domain,
                            std::span<const Value> operands, Place at) {
  KERNPORT_LET(type, common_type(operands, domain, at));
  if (type) {
    KERNPORT_LET(expr, build(operation, operands, *type));
    return Value{Typed{expr, *type}, at};
  }
  const Weak weak{static_cast<std::uint32_t>(recipes_.size()),
                  domain == Domain::floats || any_float(operands)};
  recipes_.push_back({operation, {operands.begin(), operands.end()}});
  if (!operands.empty()) context_.operations.deferred += 1 + operands.size() / 4;
  return Value{weak, at};
}

Result<Expr> Typing::operand(const Value& value, Type type) {
  if (const Typed* typed = value.typed()) return convert(typed->expr, type);
  if (const Weak* weak = value.weak()) return build(*weak, type);
  KERNPORT_TRY(require_scalar(value));
  KERNPORT_TRY(check_fit(*value.literal(), type, value.at));
  return constant(*value.literal(), type);
}

Result<Typed> Typing::settle(const Value& value, Domain domain) {
  KERNPORT_LET(type, settled_type({&value, 1}, domain, value.at));
  KERNPORT_LET(expr, operand(value, type));
  return Typed{expr, type};
}

Result<Expr> Typing::cast(const Value& value, Type type) {
  if (const Typed* typed = value.typed()) return convert(typed->expr, type);
  if (const Literal* literal = value.literal()) {
    if (is_float(type)) KERNPORT_TRY(check_fit(*literal, type, value.at));
    return convert(constant(*literal, type), type);
  }
  // A weak integer is computed in 64 bits, so that a cast to fewer wraps it as it does a literal.
  KERNPORT_LET(own_type, settled_type({&value, 1}, Domain::numbers, value.at));
  KERNPORT_LET(expr, operand(value, is_float(type) ? widened(type) : own_type));
  return convert(expr, type);
}

Result<Expr> Typing::assign(const Value& value, Type type, std::string_view holder) {
  if (!is_integer(type)) return cast(value, type);
  if (value.is_float())
    return text().error(value.at,
                        "{0} is {1}, but this value is a float; truncate it with the cast {1}(...)",
                        quote(holder), name_of(type));
  if (const Literal* literal = value.literal()) KERNPORT_TRY(check_fit(*literal, type, value.at));
  if (value.weak() == nullptr) return cast(value, type);
  KERNPORT_LET(expr, operand(value, widened(type)));
  return convert(expr, type);
}

Typed Typing::widen(Expr expr) {
  const Type type = graph_[expr].type;
  return {convert(expr, widened(type)), type};
}

std::pair<Operation, std::vector<Value>> Typing::recipe_of(Weak weak) const {
  return {recipes_[weak.recipe].operation, recipes_[weak.recipe].operands};
}

std::optional<Expr> Typing::node_of(const Value& value) const {
  if (const Typed* typed = value.typed()) return typed->expr;
  if (const Weak* weak = value.weak())
    for (const std::optional<Expr>& expr : recipes_[weak->recipe].built)
      if (expr) return expr;
  return std::nullopt;
}

Result<> Typing::require_scalar(const Value& value) const {
  if (value.is_scalar()) return {};
  return text().error(value.at, "a scalar is needed here, but this is {}",
                      describe(value.dimensions()));
}

std::optional<Expr>& Typing::built(Weak weak, Type type) {
  const std::size_t family = is_float(type) ? 0 : is_signed(type) ? 1 : 2;
  return recipes_[weak.recipe].built[2 * family + (size_of(type) == 8 ? 1 : 0)];
}

Result<Expr> Typing::build(Weak weak, Type type) {
  std::vector<Weak> unfinished = {weak};
  while (!unfinished.empty()) {
    const Weak next = unfinished.back();
    const Recipe& recipe = recipes_[next.recipe];
    const std::size_t waiting = unfinished.size();
    for (const Value& value : recipe.operands)
      if (value.weak() != nullptr && !built(*value.weak(), type))
        unfinished.push_back(*value.weak());
    if (unfinished.size() > waiting) continue;

    unfinished.pop_back();
    if (built(next, type)) continue;
    KERNPORT_LET(expr, build(recipe.operation, recipe.operands, type));
    built(next, type) = expr;
  }
  return *built(weak, type);
}

Result<Expr> Typing::build(const Operation& operation, std::span<const Value> operands, Type type) {
  if (operation.op == Op::entry) return build_entry(*operation.lead, operands, type);
  std::array<Expr, 3> exprs{};
  std::size_t count = 0;
  if (operation.lead) exprs[count++] = *operation.lead;
  for (const Value& value : operands) {
    KERNPORT_LET(expr, operand(value, type));
    exprs[count++] = expr;
  }
  return make(operation.op, type, std::span(exprs).first(count), operation.payload);
}

Result<Expr> Typing::build_entry(Expr position, std::span<const Value> literals, Type type) {
  std::vector<std::uint64_t> entries;
  for (const Value& value : literals) {
    KERNPORT_TRY(check_fit(*value.literal(), type, value.at));
    entries.push_back(value.literal()->bits(type));
  }
  auto& tables = context_.program.tables;
  const auto [table, is_new] = tables_.try_emplace({type, entries}, tables.size());
  if (is_new) tables.push_back(std::move(entries));
  return make(Op::entry, type, {position}, table->second);
}

Result<> Typing::check_fit(const Literal& literal, Type type, Place at) const {
  if (!literal.is_finite() || literal.fits(type)) return {};
  if (is_float(type)) {
    text().warn(
        at, fmt::format("this number is too large for {}, and becomes infinity", name_of(type)));
    return {};
  }
  const std::string number = literal.fits(Type::i64)   ? std::to_string(literal.saturated())
                             : literal.fits(Type::u64) ? std::to_string(literal.bits(Type::u64))
                                                       : "this number";
  return text().error(at, "{0} does not fit in {1}; use a wider type, or wrap it with {1}(...)",
                      number, name_of(type));
}

}  // namespace kernport::codegen::language
