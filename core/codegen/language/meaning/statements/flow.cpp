#include "codegen/language/meaning/statements/flow.hpp"

#include <utility>

#include "codegen/language/meaning/values/vectors.hpp"

namespace kernport::codegen::language {
namespace {

Condition both_conditions(Typing& typing, const Condition& a, const Condition& b) {
  return {both_guards(typing, a.guard, b.guard), a.stored_field ? a.stored_field : b.stored_field};
}

Condition either_condition(Typing& typing, const Condition& a, const Condition& b) {
  if (!a.guard || !b.guard) return {};
  return {typing.make(Op::logical_or, Type::boolean, {*a.guard, *b.guard}),
          a.stored_field ? a.stored_field : b.stored_field};
}

// Gives up once the budget is spent.
std::optional<bool> outcome_within(int& budget, const Graph& graph, Expr expr) {
  const Node node = graph[expr];
  if (node.op == Op::constant) return node.payload != 0;
  if (--budget < 0) return std::nullopt;
  if (node.op == Op::logical_not) {
    const std::optional<bool> inner = outcome_within(budget, graph, graph.operand(expr, 0));
    return inner ? std::optional(!*inner) : std::nullopt;
  }
  if (node.op != Op::logical_and && node.op != Op::logical_or) return std::nullopt;
  const bool decisive = node.op == Op::logical_or;
  const std::optional<bool> a = outcome_within(budget, graph, graph.operand(expr, 0));
  const std::optional<bool> b = outcome_within(budget, graph, graph.operand(expr, 1));
  if (a == decisive || b == decisive) return decisive;
  return a && b ? a : std::nullopt;
}

}  // namespace

Guard both_guards(Typing& typing, Guard a, Guard b) {
  if (!a || !b) return a ? a : b;
  return typing.make(Op::logical_and, Type::boolean, {*a, *b});
}

Result<Condition> condition_of(Typing& typing, const Value& value) {
  if (value.literal() != nullptr)
    return Condition{typing.constant(*value.literal(), Type::boolean)};
  KERNPORT_LET(truth, typing.cast(value, Type::boolean));
  return Condition{truth, value.stored_field};
}

Condition opposite(Typing& typing, const Condition& condition) {
  return {typing.make(Op::logical_not, Type::boolean, {*condition.guard}), condition.stored_field};
}

std::optional<bool> outcome_of(const Graph& graph, const Condition& condition) {
  int budget = 64;
  return outcome_within(budget, graph, *condition.guard);
}

Result<std::optional<Value>> Flow::value_of(const Slot& slot, Place at) const {
  if (const Value* value = find(slot)) return *value;
  if (slot.kind > Slot::reduction) return std::nullopt;
  return untouched_(slot, at);
}

void Flow::set(const Slot& slot, Value value) {
  path_.slots.set(slot, std::move(value), ++versions_);
}

void Flow::forget_variables_from(int first) { path_.slots.erase_from({Slot::variable, first}); }

Guard Flow::guard() const { return both_guards(typing_, outer_, path_.taken.guard); }

Result<> Flow::branch(Fork& fork, const Condition& condition, const Action& body) {
  Path rest = path_;
  path_.taken = both_conditions(typing_, path_.taken, condition);
  KERNPORT_TRY(body());
  fork.branches.emplace_back(condition, std::exchange(path_, std::move(rest)));
  path_.taken = both_conditions(typing_, path_.taken, opposite(typing_, condition));
  return {};
}

Result<> Flow::join(Fork fork, Place at) {
  for (; !fork.branches.empty(); fork.branches.pop_back())
    KERNPORT_TRY(merge(fork.branches.back().first, std::move(fork.branches.back().second), at));
  if (exits_.size() == fork.exits) path_.taken = fork.taken;
  return {};
}

Result<> Flow::when(const Condition& condition, Place at, const Action& body) {
  if (const std::optional<bool> outcome = outcome_of(typing_.graph(), condition))
    return *outcome ? body() : Result<>();
  Fork one = fork();
  KERNPORT_TRY(branch(one, condition, body));
  return join(std::move(one), at);
}

Result<> Flow::region(Place at, const Action& body) {
  const Guard outer = std::exchange(outer_, guard());
  const Condition taken = std::exchange(path_.taken, {});
  std::vector<Path> earlier = std::exchange(exits_, {});
  KERNPORT_TRY(body());
  for (; !exits_.empty(); exits_.pop_back()) {
    const Condition left = exits_.back().taken;
    KERNPORT_TRY(merge(left, std::move(exits_.back()), at));
  }
  exits_ = std::move(earlier);
  path_.taken = taken;
  outer_ = outer;
  return {};
}

void Flow::leave() { exits_.push_back(std::exchange(path_, {.has_ended = true})); }

Result<> Flow::round(const Action& body) {
  Path before = path_;
  const Guard outer = std::exchange(outer_, {});
  path_.taken = {};
  KERNPORT_TRY(body());
  path_ = std::move(before);
  outer_ = outer;
  return {};
}

Result<> Flow::merge(const Condition& condition, Path other, Place at) {
  if (other.has_ended) return {};
  if (path_.has_ended) {
    path_ = std::move(other);
    return {};
  }
  std::vector<Slot> differing = other.slots.unlike(path_.slots);
  for (const Slot& slot : path_.slots.unlike(other.slots))
    if (other.slots.find(slot) == nullptr) differing.push_back(slot);
  typing_.context().operations.evaluated += differing.size();

  for (const Slot& slot : differing) {
    KERNPORT_LET(if_not, value_of(slot, at));
    std::swap(path_, other);
    KERNPORT_LET(if_so, value_of(slot, at));
    std::swap(path_, other);
    if (if_so && if_not) {
      KERNPORT_LET(value, merged(slot, condition, *if_so, *if_not, at));
      set(slot, value);
    } else if (if_so && slot.kind == Slot::result) {
      set(slot, *if_so);
    }
  }
  path_.taken = either_condition(typing_, other.taken, path_.taken);
  return typing_.context().check_operations(at);
}

Result<Value> Flow::merged(const Slot& slot, const Condition& condition, const Value& if_so,
                           const Value& if_not, Place at) {
  KERNPORT_LET(value, either(typing_, *condition.guard, if_so, if_not, at));
  if (slot.type) std::get<Typed>(value.form).type = *slot.type;
  for (const auto& field : {condition.stored_field, if_so.stored_field, if_not.stored_field})
    if (field) value.stored_field = field;
  return value;
}

}  // namespace kernport::codegen::language
