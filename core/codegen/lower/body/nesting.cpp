#include "codegen/lower/body/nesting.hpp"

#include <algorithm>
#include <limits>

namespace kernport::codegen {
namespace {

// In steps.
struct Lifetime {
  int ready = 0;  // all results that it takes have been given
  int first_use = std::numeric_limits<int>::max();
  int last_use = 0;

  void use(int first, int last) {
    first_use = std::min(first_use, first);
    last_use = std::max(last_use, last);
  }
};

}  // namespace

Nesting::Nesting(const std::vector<Step>& body)
    : around_(body.size() + 1, outside), ends_(body.size()) {
  int open = outside;
  for (int step = 0; step < std::ssize(body); ++step) {
    around_[step] = open;
    if (is_loop(body[step]) || body[step].kind == Step::when) open = step;
    if (body[step].kind != Step::end) continue;
    ends_[open] = step;
    open = around_[open];
  }
}

std::vector<std::vector<Expr>> values_needed_early(const Kernel& kernel,
                                                   std::span<const Expr> nodes) {
  const Graph& graph = kernel.graph;
  std::vector<Lifetime> lifetimes(graph.size());
  const auto of = [&](Expr expr) -> Lifetime& { return lifetimes[Graph::position(expr)]; };
  for (const Expr expr : nodes) {
    if (graph[expr].op == Op::result) of(expr).ready = static_cast<int>(graph[expr].payload) + 1;
    for (const Expr operand : graph.operands(expr))
      of(expr).ready = std::max(of(expr).ready, of(operand).ready);
  }
  for_each_use(kernel, [&](Expr expr, int step) { of(expr).use(step, step); });

  const Nesting nesting(kernel.body);
  std::vector<std::vector<Expr>> early(kernel.body.size());
  for (auto expr = nodes.rbegin(); expr != nodes.rend(); ++expr) {
    const auto [ready, first_use, last_use] = of(*expr);
    int place = first_use;
    while (nesting.around(place) >= ready && nesting.end_of(nesting.around(place)) < last_use)
      place = nesting.around(place);
    if (place != first_use && graph[*expr].operand_count > 0) early[place].push_back(*expr);
    // Once computed, a value is known wherever else it is used in that scope.
    for (const Expr operand : graph.operands(*expr)) of(operand).use(place, place);
  }
  for (std::vector<Expr>& values : early) std::ranges::reverse(values);
  return early;
}

}  // namespace kernport::codegen
