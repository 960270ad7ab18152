#include "codegen/split/anchor.hpp"

namespace kernport::codegen {
namespace {

constexpr std::int64_t farthest_near = 1 << 16;

std::optional<int> small_literal(const Graph& graph, Expr expr) {
  const auto value = static_cast<std::int64_t>(graph[expr].payload);
  if (graph[expr].op != Op::constant || value < -farthest_near || value > farthest_near)
    return std::nullopt;
  return static_cast<int>(value);
}

std::optional<int> distance_from(const Graph& graph, Expr base, Expr index) {
  int offset = 0;
  while (index != base) {
    const Op op = graph[index].op;
    if ((op != Op::add && op != Op::subtract) || std::abs(offset) > farthest_near)
      return std::nullopt;
    const int literal_at = op == Op::add && small_literal(graph, graph.operand(index, 0)) ? 0 : 1;
    const std::optional<int> literal = small_literal(graph, graph.operand(index, literal_at));
    if (!literal) return std::nullopt;
    offset += op == Op::add ? *literal : -*literal;
    index = graph.operand(index, 1 - literal_at);
  }
  return offset;
}

}  // namespace

Anchor anchor_at_index(Graph& graph, int rank) {
  Anchor anchor(rank);
  for (int axis = 0; axis < rank; ++axis) anchor[axis] = graph.make(Op::index, Type::i64, {}, axis);
  return anchor;
}

std::optional<Near> nearness(const Kernel& kernel, const Anchor& anchor, int axis, Expr index) {
  if (anchor.empty()) return std::nullopt;
  const Graph& graph = kernel.graph;
  const bool wraps = graph[index].op == Op::modulo &&
                     main_axis_measured(kernel, graph[graph.operand(index, 1)]) == axis;
  if (const auto offset =
          distance_from(graph, anchor[axis], wraps ? graph.operand(index, 0) : index))
    return Near{*offset, wraps};
  return std::nullopt;
}

std::optional<int> main_axis_measured(const Kernel& kernel, const Node& node) {
  const bool measures = node.op == Op::extent ? kernel.grid == main_grid
                                              : node.op == Op::length && node.payload < max_rank;
  return measures ? std::optional(static_cast<int>(node.payload)) : std::nullopt;
}

}  // namespace kernport::codegen
