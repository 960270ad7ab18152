#include "codegen/language/meaning/kernels/finish.hpp"

#include "codegen/ir/rewrite.hpp"
#include "codegen/language/meaning/kernels/divergence.hpp"
#include "codegen/language/meaning/kernels/independence.hpp"

namespace kernport::codegen::language {
namespace {

// A store that a step must make, since its place is not the cell that the kernel's grid gives.
struct StoreByStep {
  Cells::Stored stored;
  Expr value{};
  std::optional<int> source = {};  // which has the rules for its offset
};

// Undoes the widening with which a slot holds it.
Expr narrowed(Typing& typing, Expr expr, Type type) {
  const Graph& graph = typing.graph();
  if (type != widened(type) && graph[expr].op == Op::convert &&
      graph[graph.operand(expr, 0)].type == type)
    return graph.operand(expr, 0);
  return typing.convert(expr, type);
}

// Where steps store, all values are pinned first: a read must not be put off until after a store.
std::vector<StoreByStep> collect_results(Draft& draft) {
  Typing& typing = draft.typing;
  const auto needs_step = [&](const Cells::Stored& stored) {
    return draft.cells.follows_list() || stored.slot.offset != PerAxis<int>{};
  };
  const bool pins = std::ranges::any_of(draft.cells.stored(), needs_step);
  const auto pinned = [&](const std::string& name, Expr expr) {
    return pins ? draft.steps.pin(name, expr) : expr;
  };

  std::vector<StoreByStep> by_steps;
  for (const Cells::Stored& stored : draft.cells.stored()) {
    const Slot& slot = stored.slot;
    const Value* held = draft.flow.find(slot);
    if (held == nullptr) continue;
    const Expr value = narrowed(
        typing, pinned(typing.context().field(slot.which).name, held->typed()->expr), *slot.type);
    if (needs_step(stored))
      by_steps.push_back({stored, value});
    else
      draft.kernel.stores.push_back({slot.which, slot.component, value});
  }
  for (const Slot& slot : draft.reductions) {
    Expr value = draft.flow.value_of(slot, 0).value()->typed()->expr;
    if (const Guard guard = draft.flow.guard())
      value = typing.make(Op::select, *slot.type,
                          {*guard, value, identity_of(typing, slot).typed()->expr});
    draft.kernel.reductions.push_back(
        {slot.which, static_cast<Reducer>(slot.component),
         pinned(typing.context().program.totals[slot.which].name, value)});
  }
  return by_steps;
}

// Beyond the edge, a store wraps around where the rule is `periodic`, and is dropped otherwise.
void write_store(Draft& draft, const StoreByStep& store) {
  Typing& typing = draft.typing;
  const Slot& slot = store.stored.slot;
  const int leading_axes = typing.context().program.rank - draft.cells.axes();
  Step step{Step::store, {store.value}, slot.which, slot.component};
  for (int own = 0; Expr index : draft.cells.coordinates(slot.offset)) {
    const int axis = leading_axes + own;
    const int offset = slot.offset[axis];
    const Expr length = draft.cells.length(own++);
    const auto is_below = [&](Expr limit) {
      return typing.make(Op::less, Type::boolean, {index, limit});
    };
    const Expr zero = typing.constant(Literal(0), Type::i64);
    if (offset != 0 &&
        rule_of(draft.kernel.sources[*store.source], axis, offset > 0).kind == Rule::periodic) {
      // A division is slow, and one cell beyond the edge needs none.
      if (offset == 1)
        index = typing.make(Op::select, Type::i64, {is_below(length), index, zero});
      else if (offset == -1)
        index =
            typing.make(Op::select, Type::i64,
                        {is_below(zero), typing.make(Op::add, Type::i64, {index, length}), index});
      else
        index = typing.make(Op::modulo, Type::i64, {index, length});
    }
    step.operands.push_back(index);
  }
  draft.steps.add(std::move(step), draft.kernel.group ? Guard(draft.cells.is_on_grid()) : Guard());
}

// Only now, since a weak `let` gets its node when it is used.
void record_names(Draft& draft) {
  for (const auto& [value, name] : draft.lets)
    for (int component = 0; const Value& scalar : value.scalars()) {
      if (const std::optional<Expr> node = draft.typing.node_of(scalar))
        draft.kernel.names.emplace_back(
            *node, value.is_scalar() ? name : fmt::format("{}_{}", name, component));
      ++component;
    }
}

// extent() means the grid of the fields, even in a kernel that runs over a list or over one cell.
void measure_fields_grid(Draft& draft) {
  const Graph& graph = draft.kernel.graph;
  const int leading_axes = draft.typing.context().program.rank - draft.cells.axes();
  rewrite(draft.kernel, [&](Expr old, std::span<const Expr>) -> std::optional<Expr> {
    if (graph[old].op != Op::extent) return std::nullopt;
    return draft.cells.length(static_cast<int>(graph[old].payload) - leading_axes);
  });
}

}  // namespace

Result<> finish_kernel(Draft& draft, Evaluator& evaluator, const Boundaries& boundaries) {
  Kernel& kernel = draft.kernel;
  std::vector<StoreByStep> by_steps = collect_results(draft);
  record_names(draft);
  evaluator.drop_unused_reads(kernel);
  for (StoreByStep& store : by_steps)
    if (!draft.cells.follows_list())
      store.source = draft.cells.add_access(store.stored.slot, store.stored.at).source;

  KERNPORT_TRY(boundaries.attach(kernel, draft.cells.listed()));
  KERNPORT_TRY(check_independence(draft));
  if (!kernel.over) KERNPORT_TRY(draft.cells.warn_of_missing_boundaries());
  if (kernel.group) KERNPORT_TRY(refuse_divergence(draft));

  for (const StoreByStep& store : by_steps) write_store(draft, store);
  if (kernel.grid != draft.cells.grid()) measure_fields_grid(draft);
  return {};
}

}  // namespace kernport::codegen::language
