#include "codegen/ir/rewrite.hpp"

namespace kernport::codegen {

void rewrite(Kernel& kernel, const Replacer& replacer) {
  Graph& graph = kernel.graph;
  std::vector<Expr> replacements(graph.size());
  const auto replace = [&](Expr& expr) { expr = replacements[Graph::position(expr)]; };
  for (std::uint32_t at = 0; at < replacements.size(); ++at) {
    const Node node = graph[Expr{at}];
    const std::span<const Expr> before = graph.operands(Expr{at});
    std::vector<Expr> operands(before.begin(), before.end());
    for (Expr& operand : operands) replace(operand);
    const std::optional<Expr> other = replacer(Expr{at}, operands);
    replacements[at] = other ? *other : graph.make(node.op, node.type, operands, node.payload);
  }

  for (Store& store : kernel.stores) replace(store.value);
  for (Reduction& reduction : kernel.reductions) replace(reduction.value);
  for (Step& step : kernel.body)
    for (Expr& operand : step.operands) replace(operand);
  for (auto& [expr, name] : kernel.names) replace(expr);
}

}  // namespace kernport::codegen
