#include "codegen/lower/gather.hpp"

#include <limits>

#include "codegen/lower/boundary.hpp"
#include "codegen/lower/conversion.hpp"
#include "codegen/lower/narrow.hpp"

namespace kernport::codegen {
namespace {

// The slopes of a neumann rule add up to the square of the distance, which must fit in an i64.
constexpr std::int64_t farthest_slope = std::int64_t{1} << 30;

struct Crossing {
  Fold fold;
  int axis;
  bool high;
};

bool stops_at_edge(Rule::Kind rule) {
  return rule == Rule::none || rule == Rule::nearest || rule == Rule::halo ||
         rule == Rule::constant;
}

bool wraps_around(const Sides& sides) {
  return sides.low.kind == Rule::periodic && sides.high.kind == Rule::periodic;
}

// An index stays 32 bits wide only where the arrays are small and nothing can overflow.
Value wide_enough(const Signature& signature, const Sides& sides, Value index) {
  const bool is_plain =
      wraps_around(sides) || (stops_at_edge(sides.low.kind) && stops_at_edge(sides.high.kind));
  return is_plain && signature.index(0).type() == Type::i32 ? narrowest(index)
                                                            : index.to(Type::i64);
}

// Brings in an index from so far away that folding it would overflow.
Value within_reach(const Edge& edge, Value index) {
  if (edge.rule == Rule::neumann)
    return edge.high ? lesser(index, edge.extent + farthest_slope)
                     : greater(index, -farthest_slope);
  return edge.far && !edge.high ? greater(index, -std::numeric_limits<std::int64_t>::max()) : index;
}

// One division, where a fold for each side would take two.
Value wrap_around(Value index, Value extent) {
  const Value rest = index % extent;
  return rest + select(rest < 0, extent, extent.like(0));
}

}  // namespace

Location locate(const Frame& frame, int field, int component, std::span<const Value> indices) {
  Value inside = frame.writer().values().truth(true);
  std::vector<Value> cell;
  std::vector<Value> nearest;
  for (int axis = 0; axis < std::ssize(indices); ++axis) {
    const Value index = wide_enough(frame, {}, indices[axis]);
    const Value extent = frame.length(frame.program().fields[field].grid, axis).to(index.type());
    const Type word = unsigned_like(index.type());
    cell.push_back(index);
    nearest.push_back(lesser(greater(index, 0), extent - 1));
    inside = inside && index.to(word) < extent.to(word);
  }
  return {frame.buffer(field), frame.address(field, component, cell),
          frame.address(field, component, nearest), inside};
}

Value gather(const Signature& signature, const Kernel& kernel, Expr expr,
             std::span<const Value> indices, const Cells& cells) {
  const Source& source = kernel.gathered[kernel.graph[expr].payload];
  const Field& field = signature.program().fields[source.field];
  Point cell;
  std::vector<Crossing> crossings;
  for (int axis = 0; axis < std::ssize(indices); ++axis) {
    const Sides& sides = source.rules[axis];
    cell[axis] = wide_enough(signature, sides, indices[axis]);
    const Value extent = signature.length(field.grid, axis).to(cell[axis].type());
    if (wraps_around(sides)) {
      cell[axis] = wrap_around(cell[axis], extent);
      continue;
    }
    const bool is_natural =
        cells.bounds != nullptr && (*cells.bounds)[kernel.graph.operand(expr, axis)].low >= 0;
    for (const bool high : {false, true}) {
      const Rule::Kind rule = rule_of(source, axis, high).kind;
      if (!high && is_natural) continue;
      if (stops_at_edge(rule) && !changes_values(rule)) {
        cell[axis] = high ? lesser(cell[axis], extent - 1) : greater(cell[axis], 0);
        continue;
      }
      const Edge edge{rule, high, !stops_at_edge(rule), extent};
      const Value index = within_reach(edge, cell[axis]);
      crossings.push_back({fold(edge, index, is_beyond(edge, index)), axis, high});
      cell[axis] = crossings.back().fold.coordinate;
    }
  }

  const Value address =
      signature.address(source.field, source.component, std::span(cell).first(indices.size()));
  const SymbolId buffer = signature.buffer(source.field, Symbol::input);
  std::vector<Value> lanes(address.lanes());
  for (int lane = 0; lane < address.lanes(); ++lane)
    lanes[lane] = signature.writer().load(buffer, address.lane(lane));
  Value value = widen_cell(address.values().pack(lanes), field.type);
  for (const auto& [folded, axis, high] : crossings) {
    const Rule& rule = rule_of(source, axis, high);
    if (!changes_values(rule.kind)) continue;
    Cells edge{.first = cell, .step = cells.step};
    edge.first[axis] = high ? signature.length(field.grid, axis) - 1 : signature.index(0);
    value = apply_rule(folded, value, Evaluation(signature, kernel, {}, edge).need(rule.value));
  }
  return value;
}

}  // namespace kernport::codegen
