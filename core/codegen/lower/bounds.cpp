#include "codegen/lower/bounds.hpp"

#include <algorithm>

#include "codegen/schedule/plan.hpp"

namespace kernport::codegen {
namespace {

Bound bound_of_type(Type type) {
  if (!is_integer(type) || size_of(type) == 8) return {};
  const std::int64_t count = std::int64_t{1} << bits_of(type);
  return is_signed(type) ? Bound{-count / 2, count / 2 - 1} : Bound{0, count - 1};
}

Bound hull(std::initializer_list<std::int64_t> numbers) {
  return {std::min(numbers), std::max(numbers)};
}

// Only of operands that are too small to overflow an i64.
Bound bound_of_arithmetic(Op op, Bound a, Bound b) {
  if (!a.fits(Type::i32) || !b.fits(Type::i32)) return {};
  const bool shifts_up = a.low >= 0 && b.lies_in({0, 31});
  switch (op) {
    case Op::negate: return {-a.high, -a.low};
    case Op::add: return {a.low + b.low, a.high + b.high};
    case Op::subtract: return {a.low - b.high, a.high - b.low};
    case Op::multiply:
      return hull({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    case Op::shift_left: return shifts_up ? Bound{a.low << b.low, a.high << b.high} : Bound{};
    default: return {};
  }
}

Bound bound_of_operation(Op op, Bound a, Bound b) {
  const bool is_natural = a.low >= 0 && b.low >= 0;
  const bool is_exact = is_natural && a.low == a.high && b.low == b.high;
  switch (op) {
    case Op::convert: return a;
    case Op::select: return hull({a.low, a.high, b.low, b.high});
    case Op::min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::floor_divide:
      return is_natural && b.low > 0 ? Bound{a.low / b.high, a.high / b.low} : Bound{};
    case Op::modulo:
      if (b.low <= 0) return {};
      return is_exact ? hull({a.low % b.low}) : Bound{0, b.high - 1};
    case Op::bit_and:
      if (is_exact) return hull({a.low & b.low});
      return b.low >= 0 ? Bound{0, b.high} : a.low >= 0 ? Bound{0, a.high} : Bound{};
    case Op::shift_right:
      return is_natural && b.high < 32 ? Bound{a.low >> b.high, a.high >> b.low} : Bound{};
    default: return bound_of_arithmetic(op, a, b);
  }
}

}  // namespace

bool Bound::fits(Type type) const { return lies_in(bound_of_type(type)); }

std::optional<GroupCoordinate> group_coordinate(const Kernel& kernel, Expr expr) {
  const Graph& graph = kernel.graph;
  const Op op = graph[expr].op;
  if (!kernel.group || (op != Op::modulo && op != Op::floor_divide)) return std::nullopt;
  const Node index = graph[graph.operand(expr, 0)];
  const Node side = graph[graph.operand(expr, 1)];
  if (index.op != Op::index || side.op != Op::constant ||
      side.payload != static_cast<std::uint64_t>((*kernel.group)[index.payload]))
    return std::nullopt;
  return GroupCoordinate{static_cast<int>(index.payload), op == Op::modulo};
}

Bounds::Bounds(const Task& task, Type index)
    : program_(task.program), kernel_(task.kernel), index_(index), bounds_(kernel_.graph.size()) {
  find(task.footprint.nodes);
}

void Bounds::focus(std::span<const Expr> nodes, const PerAxis<int>& item) {
  item_ = item;
  find(nodes);
}

void Bounds::find(std::span<const Expr> nodes) {
  for (const Expr expr : nodes) {
    const Type type = graph()[expr].type;
    if (!is_integer(type) || type == Type::u64) continue;
    // What may have wrapped can be anything.
    const Bound bound = of(expr);
    bounds_[Graph::position(expr)] = bound.fits(type) ? bound : bound_of_type(type);
  }
}

Bound Bounds::of(Expr expr) const {
  if (const auto coordinate = group_coordinate(kernel_, expr); coordinate && item_)
    if (coordinate->is_local) return hull({(*item_)[coordinate->axis]});

  const Node node = graph()[expr];
  switch (node.op) {
    case Op::constant: {
      const int spare = is_signed(node.type) ? 64 - bits_of(node.type) : 0;
      return hull({static_cast<std::int64_t>(node.payload << spare) >> spare});
    }
    case Op::index: return of_index(static_cast<int>(node.payload));
    case Op::length:
    case Op::extent: return {1, index_ == Type::i32 ? most_narrow_cells : Bound().high};
    case Op::access: return of_cells(kernel_.sources[kernel_.accesses[node.payload].source]);
    case Op::gather: return of_cells(kernel_.gathered[node.payload]);
    case Op::result: return of_result(kernel_.body[node.payload]);
    default: break;
  }
  const std::span<const Expr> operands = graph().operands(expr);
  if (operands.empty()) return {};
  return bound_of_operation(node.op, (*this)[operands[node.op == Op::select ? 1 : 0]],
                            (*this)[operands.back()]);
}

// Lanes and items may lie a little past the grid.
Bound Bounds::of_index(int axis) const {
  if (index_ != Type::i32) return {0, Bound().high};
  const Bound any{0, most_narrow_cells + (1 << 14)};
  if (!kernel_.group) return any;
  return {0, std::min(any.high, most_narrow_groups * (*kernel_.group)[axis] - 1)};
}

Bound Bounds::of_result(const Step& step) const {
  if (step.kind != Step::loop) return {};
  const Bound first = (*this)[step.operands[0]];
  const Bound stop = (*this)[step.operands[1]];
  if ((*this)[step.operands[2]].low <= 0) return hull({first.low, first.high, stop.low, stop.high});
  return {first.low, stop.high > first.low ? stop.high - 1 : first.low};
}

Bound Bounds::of_cells(const Source& source) const {
  for (const Sides& sides : source.rules)
    if (changes_values(sides.low.kind) || changes_values(sides.high.kind)) return {};
  return bound_of_type(program_.fields[source.field].type);
}

}  // namespace kernport::codegen
