#include "codegen/language/meaning/kernels/divergence.hpp"

#include <utility>

namespace kernport::codegen::language {
namespace {

// What may differ between the items of a group spreads from nodes, steps and variables to those
// that depend on them. A step depends on the loops and conditions around it.
class Divergence {
 public:
  explicit Divergence(const Kernel& kernel)
      : kernel_(kernel),
        dependents_(kernel.graph.size() + kernel.body.size() + kernel.locals.size()),
        differs_(dependents_.size()),
        openers_(kernel.body.size()) {
    for (std::uint32_t at = 0; at < kernel.graph.size(); ++at) link_node(Expr{at});
    link_steps();
    while (!found_.empty()) {
      const std::size_t next = found_.back();
      found_.pop_back();
      for (const std::size_t dependent : dependents_[next]) mark(dependent);
    }
  }

  bool is_reached_by_all(std::size_t step) const {
    return !openers_[step] || !differs_[of_step(*openers_[step])];
  }

 private:
  std::size_t of_step(std::size_t step) const { return kernel_.graph.size() + step; }
  std::size_t of_local(int local) const { return of_step(kernel_.body.size()) + local; }
  void link(std::size_t from, std::size_t to) { dependents_[from].push_back(to); }
  void mark(std::size_t which) {
    if (!differs_[which]) found_.push_back(which);
    differs_[which] = true;
  }

  bool is_group_index(Expr expr) const {
    const Graph& graph = kernel_.graph;
    if (graph[expr].op != Op::floor_divide) return false;
    const Node index = graph[graph.operand(expr, 0)];
    const Node divisor = graph[graph.operand(expr, 1)];
    return index.op == Op::index && divisor.op == Op::constant &&
           std::cmp_equal(divisor.payload, (*kernel_.group)[index.payload]);
  }

  void link_node(Expr expr) {
    const Node node = kernel_.graph[expr];
    const std::size_t self = Graph::position(expr);
    if (node.op == Op::access || node.op == Op::uniform || node.op == Op::normal ||
        (node.op == Op::index && (*kernel_.group)[node.payload] > 1))
      mark(self);
    // A loop's trials leave results that no step gives.
    if (node.op == Op::result && node.payload < kernel_.body.size())
      link(of_step(node.payload), self);
    if (is_group_index(expr)) return;
    for (const Expr operand : kernel_.graph.operands(expr)) link(Graph::position(operand), self);
  }

  void link_steps() {
    std::vector<std::size_t> open;
    std::vector<std::size_t> loops;
    for (std::size_t at = 0; at < kernel_.body.size(); ++at) {
      const Step& step = kernel_.body[at];
      const std::size_t self = of_step(at);
      if (!open.empty()) link(of_step(openers_[at].emplace(open.back())), self);
      for (const Expr operand : step.operands) link(Graph::position(operand), self);
      switch (step.kind) {
        case Step::assign: link(self, of_local(step.which)); break;
        case Step::fetch: link(of_local(step.which), self); break;
        case Step::leave: link(self, of_step(loops.back())); break;
        case Step::loop:
        case Step::forever: loops.push_back(at); [[fallthrough]];
        case Step::when: open.push_back(at); break;
        case Step::end:
          if (!loops.empty() && loops.back() == open.back()) loops.pop_back();
          open.pop_back();
          break;
        default: mark(self);
      }
    }
  }

  const Kernel& kernel_;
  std::vector<std::vector<std::size_t>> dependents_;
  std::vector<bool> differs_;
  std::vector<std::size_t> found_;  // to differ, and not yet passed on
  std::vector<std::optional<std::size_t>> openers_;
};

}  // namespace

Result<> refuse_divergence(const Draft& draft) {
  if (draft.steps.meetings.empty()) return {};
  const Divergence divergence(draft.kernel);
  for (std::size_t at = 0, meeting = 0; at < draft.kernel.body.size(); ++at) {
    const Step::Kind kind = draft.kernel.body[at].kind;
    if (kind != Step::barrier && kind != Step::shuffle) continue;
    const Place place = draft.steps.meetings[meeting++];
    if (!divergence.is_reached_by_all(at))
      return draft.typing.text().error(
          place,
          "all items of a group must reach this {}, but a condition or a loop around it may differ "
          "between them; move it out, or decide by group_index() and parameters",
          kind == Step::barrier ? "barrier" : "subgroup operation");
  }
  return {};
}

}  // namespace kernport::codegen::language
