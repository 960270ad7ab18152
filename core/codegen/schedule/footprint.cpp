#include "codegen/schedule/footprint.hpp"

#include <algorithm>
#include <map>

#include "codegen/ir/functions.hpp"

namespace kernport::codegen {
namespace {

std::vector<Expr> results_of(const Kernel& kernel) {
  std::vector<Expr> results;
  for (const Store& store : kernel.stores) results.push_back(store.value);
  for (const Reduction& reduction : kernel.reductions) results.push_back(reduction.value);
  for (const Step& step : kernel.body)
    results.insert(results.end(), step.operands.begin(), step.operands.end());
  return results;
}

constexpr int fold_size = 4;
constexpr std::size_t many_streams = 8;

std::vector<Expr> nodes_of_rules(const Kernel& kernel) {
  std::vector<Expr> values;
  for_each_rule(kernel, [&](const Rule& rule) {
    if (changes_values(rule.kind)) values.push_back(rule.value);
  });
  return kernel.graph.reachable(values);
}

// What it needs beyond the cells near its own: the clock, lengths, and cells at absolute indices.
void note_far_needs(const Program& program, const Kernel& kernel, std::map<int, FieldUse>& uses,
                    Footprint& footprint) {
  const auto note = [&](int field, bool reads, bool writes) {
    FieldUse& use = uses[field];
    if (!use.indexed) footprint.bytes += size_of(program.fields[field].type);
    use.indexed = true;
    use.read |= reads;
    use.written |= writes;
    footprint.grids.insert(program.fields[field].grid);
    footprint.code_size += fold_size * program.grids[program.fields[field].grid].rank;
  };
  for (const std::vector<Expr>& nodes : {footprint.nodes, nodes_of_rules(kernel)}) {
    for (const Expr expr : nodes) {
      const Node node = kernel.graph[expr];
      footprint.counts_steps |=
          node.op == Op::iteration || node.op == Op::uniform || node.op == Op::normal;
      if (node.op == Op::length) footprint.grids.insert(static_cast<int>(node.payload / max_rank));
      if (node.op == Op::gather) note(kernel.gathered[node.payload].field, true, false);
    }
  }
  for (const Step& step : kernel.body)
    if (step.kind >= Step::load && step.kind <= Step::update && !step.is_shared)
      note(step.which, step.kind != Step::store, step.kind != Step::load);
}

void note_offset(const Kernel& kernel, const Store& store, Footprint& footprint) {
  for (int axis = 0; axis < max_rank; ++axis) {
    footprint.reach[axis].include(store.offset[axis]);
    footprint.store_reach[axis].include(store.offset[axis]);
    if (rule_met_by(kernel, store, axis) == Rule::none) continue;
    footprint.ruled_reach[axis].include(store.offset[axis]);
    footprint.code_size += fold_size;
  }
}

}  // namespace

int cost_of(const Node& node) {
  switch (node.op) {
    case Op::constant:
    case Op::parameter:
    case Op::access: return 0;
    case Op::gather:
    case Op::divide: return 8;
    case Op::floor_divide:
    case Op::modulo: return 30;
    case Op::call: return functions[node.payload].cost;
    case Op::uniform:
    case Op::normal: return 100;
    default: return 1;
  }
}

bool is_padded_with_zeros(const Kernel& kernel, const Source& source) {
  bool is_padded = false;
  for (const Sides& sides : source.rules) {
    for (const Rule& rule : {sides.low, sides.high}) {
      if (!changes_values(rule.kind)) continue;
      const Node value = kernel.graph[rule.value];
      if (rule.kind != Rule::constant || value.op != Op::constant || value.payload != 0)
        return false;
      is_padded = true;
    }
  }
  return is_padded;
}

std::vector<Access> accesses_among(const Kernel& kernel, std::span<const Expr> nodes) {
  std::vector<Access> accesses;
  for (const Expr expr : nodes)
    if (const Node node = kernel.graph[expr]; node.op == Op::access)
      accesses.push_back(kernel.accesses[node.payload]);
  return accesses;
}

Footprint footprint_of(const Program& program, const Kernel& kernel) {
  Footprint footprint;
  footprint.nodes = kernel.graph.reachable(results_of(kernel));

  std::map<int, FieldUse> uses;
  note_far_needs(program, kernel, uses, footprint);
  std::map<int, std::set<PerAxis<int>>> rows;  // by source
  for (const Expr expr : footprint.nodes) {
    const Node node = kernel.graph[expr];
    footprint.operations += cost_of(node);
    if (node.type == Type::f64) footprint.widest = 8;
    if (node.op != Op::access) continue;

    auto [source_index, offset] = kernel.accesses[node.payload];
    const Source& source = kernel.sources[source_index];
    ++footprint.code_size;
    uses[source.field].read = uses[source.field].relative = true;
    uses[source.field].read_at_offset |= offset != PerAxis<int>{};
    if (!rows.contains(source_index)) footprint.bytes += size_of(program.fields[source.field].type);
    for (int axis = 0; axis < program.rank; ++axis) {
      footprint.reach[axis].include(offset[axis]);

      if (rule_of(source, axis, offset[axis] >= 0).kind != Rule::none) {
        footprint.ruled_reach[axis].include(offset[axis]);
        if (offset[axis] != 0) footprint.code_size += fold_size;
      }
    }
    offset[program.rank - 1] = 0;
    rows[source_index].insert(offset);
    footprint.most_rows =
        std::max(footprint.most_rows, static_cast<int>(rows[source_index].size()));
  }

  for (const auto& [source, offsets] : rows)
    footprint.leading.push_back({source, *offsets.rbegin()});
  footprint.has_many_streams = std::min(kernel.stores.size(), rows.size()) >= many_streams &&
                               accesses_among(kernel, footprint.nodes).size() <= 3 * rows.size();

  footprint.code_size += footprint.operations + static_cast<int>(kernel.body.size());
  for (const Reduction& reduction : kernel.reductions)
    footprint.sums_floats |=
        reduction.reducer == Reducer::sum && is_float(program.totals[reduction.total].type);
  for (const Store& store : kernel.stores) {
    uses[store.field].written = uses[store.field].relative = true;
    uses[store.field].written_at_offset |= store.is_at_offset();
    footprint.bytes += size_of(program.fields[store.field].type);
    note_offset(kernel, store, footprint);
  }
  for (auto [field, use] : uses) {
    use.field = field;
    footprint.fields.push_back(use);
    if (use.read && !use.read_at_offset && !use.indexed)
      footprint.lone_bytes += size_of(program.fields[field].type);
    footprint.widest = std::max(footprint.widest, size_of(program.fields[field].type));
  }
  return footprint;
}

bool needs_f64(const Program& program) {
  return std::ranges::any_of(program.kernels, [](const Kernel& kernel) {
    return std::ranges::any_of(kernel.graph.reachable(results_of(kernel)),
                               [&](Expr expr) { return kernel.graph[expr].type == Type::f64; });
  });
}

}  // namespace kernport::codegen
