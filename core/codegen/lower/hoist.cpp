#include "codegen/lower/hoist.hpp"

#include <algorithm>
#include <set>

namespace kernport::codegen {

void hoist_invariants(Function& function, std::size_t opening) {
  const Graph& graph = function.graph;
  std::vector<Expr> roots;
  for (const Statement& statement : std::span(function.body).subspan(opening + 1))
    roots.insert(roots.end(), statement.operands.begin(), statement.operands.end());

  const SymbolId counter = function.body[opening].symbol;
  std::vector<bool> varies(graph.size());
  std::set<Expr> hoisted;
  const auto hoist = [&](Expr expr) {
    if (!varies[Graph::position(expr)] && graph[expr].operand_count > 0) hoisted.insert(expr);
  };
  for (const Expr expr : graph.reachable(roots)) {
    const Node node = graph[expr];
    const bool counts = node.op == Op::symbol && symbol_of(node) >= counter &&
                        function.symbols[position(symbol_of(node))].kind == Symbol::variable;
    if (counts || node.op == Op::read || node.op == Op::shuffle ||
        std::ranges::any_of(graph.operands(expr),
                            [&](Expr operand) { return varies[Graph::position(operand)]; })) {
      varies[Graph::position(expr)] = true;
      std::ranges::for_each(graph.operands(expr), hoist);
    }
  }
  std::ranges::for_each(roots, hoist);

  std::vector<Statement> statements;
  for (const Expr expr : hoisted) statements.push_back({Statement::evaluate, {}, {expr}});
  function.body.insert(function.body.begin() + static_cast<std::ptrdiff_t>(opening),
                       statements.begin(), statements.end());
}

}  // namespace kernport::codegen
