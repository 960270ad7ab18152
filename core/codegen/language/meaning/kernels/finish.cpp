#include "codegen/language/meaning/kernels/finish.hpp"

#include "codegen/ir/rewrite.hpp"
#include "codegen/language/meaning/kernels/divergence.hpp"
#include "codegen/language/meaning/kernels/independence.hpp"

namespace kernport::codegen::language {
namespace {

// Narrowing a choice rounds whatever it chooses, so its branches need not be rounded first.
Expr without_rounding(Typing& typing, Expr expr, Type type, int depth = 4) {
  const Graph& graph = typing.graph();
  const Node node = graph[expr];
  if (node.op == Op::select && depth > 0) {
    const Expr yes = without_rounding(typing, graph.operand(expr, 1), type, depth - 1);
    const Expr no = without_rounding(typing, graph.operand(expr, 2), type, depth - 1);
    return typing.make(Op::select, node.type, {graph.operand(expr, 0), yes, no});
  }
  if (node.op != Op::convert) return expr;
  const Expr rounded = graph.operand(expr, 0);
  if (graph[rounded].op != Op::convert || graph[rounded].type != type) return expr;
  return graph[graph.operand(rounded, 0)].type == node.type ? graph.operand(rounded, 0) : expr;
}

// Undoes the widening with which a slot holds it.
Expr narrowed(Typing& typing, Expr expr, Type type) {
  const Graph& graph = typing.graph();
  if (type == widened(type)) return typing.convert(expr, type);
  if (graph[expr].op == Op::convert && graph[graph.operand(expr, 0)].type == type)
    return graph.operand(expr, 0);
  return typing.convert(without_rounding(typing, expr, type), type);
}

// Over a list steps must store, since the place is not the cell that the kernel's grid gives. Those
// are returned. All values are then pinned first: a read must not be put off until after a store.
std::vector<Store> collect_results(Draft& draft) {
  Typing& typing = draft.typing;
  const bool by_steps = draft.cells.follows_list() && !draft.cells.stored().empty();
  const auto pinned = [&](const std::string& name, Expr expr) {
    return by_steps ? draft.steps.pin(name, expr) : expr;
  };

  std::vector<Store> listed;
  for (const Cells::Stored& stored : draft.cells.stored()) {
    const Slot& slot = stored.slot;
    const Value* held = draft.flow.find(slot);
    if (held == nullptr) continue;
    const Expr value = narrowed(
        typing, pinned(typing.context().field(slot.which).name, held->typed()->expr), *slot.type);
    (by_steps ? listed : draft.kernel.stores)
        .push_back({slot.which, slot.component, value, slot.offset});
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
  return listed;
}

// By its access, a store at an offset gets boundary rules and a say in the cells covered.
void add_accesses_of_stores(Draft& draft) {
  auto store = draft.kernel.stores.begin();
  for (const Cells::Stored& stored : draft.cells.stored()) {
    if (draft.cells.follows_list() || draft.flow.find(stored.slot) == nullptr) continue;
    if (store->is_at_offset())
      store->source = draft.cells.add_access(stored.slot, stored.at).source;
    ++store;
  }
}

// Over a list it gets them by a read of its place, which nothing need use.
void add_reads_of_listed_stores(Draft& draft, std::vector<Store>& listed) {
  for (Store& store : listed) {
    if (!store.is_at_offset()) continue;
    const Slot slot{Slot::cell, store.field, store.component, store.offset,
                    draft.typing.context().field(store.field).type};
    store.source = draft.cells.gathered_source(slot);
  }
}

// Beyond the edge, a store wraps around where the rule is `periodic`, and is dropped otherwise.
void write_listed_store(Draft& draft, const Store& store) {
  const Cells& cells = draft.cells;
  const int leading_axes = draft.typing.context().program.rank - cells.axes();
  Step step{Step::store, {store.value}, store.field, store.component};
  for (int axis = 0; Expr index : cells.coordinates(store.offset)) {
    const int offset = store.offset[leading_axes + axis];
    if (offset != 0 &&
        rule_of(draft.kernel.gathered[store.source], axis, offset > 0).kind == Rule::periodic)
      index = draft.typing.make(Op::modulo, Type::i64, {index, cells.length(axis)});
    step.operands.push_back(index);
    ++axis;
  }
  // An offset could lead from a row that is off the grid back onto it.
  draft.steps.add(std::move(step), store.is_at_offset() ? Guard(cells.is_on_grid()) : Guard());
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
  std::vector<Store> listed = collect_results(draft);
  record_names(draft);
  evaluator.drop_unused_reads(kernel);
  add_accesses_of_stores(draft);
  add_reads_of_listed_stores(draft, listed);

  KERNPORT_TRY(boundaries.attach(kernel, draft.cells.listed()));
  KERNPORT_TRY(check_independence(draft));
  if (!kernel.over) KERNPORT_TRY(draft.cells.warn_of_missing_boundaries());
  if (kernel.group) KERNPORT_TRY(refuse_divergence(draft));

  for (const Store& store : listed) write_listed_store(draft, store);
  if (kernel.grid != draft.cells.grid()) measure_fields_grid(draft);
  return {};
}

}  // namespace kernport::codegen::language
