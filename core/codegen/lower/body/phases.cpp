#include "codegen/lower/body/phases.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "codegen/lower/body/nesting.hpp"

namespace kernport::codegen {
namespace {

std::vector<bool> steps_taken_together(const std::vector<Step>& body, const Nesting& nesting) {
  std::vector<bool> together(body.size());
  const auto mark_outward = [&](int step) {
    for (; step != Nesting::outside && !together[step]; step = nesting.around(step))
      together[step] = true;
  };
  for (int at = 0; at < std::ssize(body); ++at)
    if (body[at].kind >= Step::barrier) mark_outward(at);
  for (int at = 0; at < std::ssize(body); ++at) {
    if (body[at].kind != Step::leave) continue;
    int loop = nesting.around(at);
    while (!is_loop(body[loop])) loop = nesting.around(loop);
    if (together[loop]) mark_outward(at);
  }
  for (int at = 0; at < std::ssize(body); ++at)
    if (body[at].kind == Step::otherwise || body[at].kind == Step::end)
      together[at] = together[nesting.around(at)];
  return together;
}

class PhaseCutter {
 public:
  explicit PhaseCutter(const Kernel& kernel)
      : kernel_(kernel),
        nesting_(kernel.body),
        together_(steps_taken_together(kernel.body, nesting_)),
        origins_(kernel.graph.size()) {
    int first = 0;
    for (int at = 0; at <= std::ssize(kernel.body); ++at) {
      phase_of_.push_back(static_cast<int>(phases_.in_order.size()));
      if (at < std::ssize(kernel.body) && !together_[at]) continue;
      phases_.in_order.push_back({first, at});
      first = at + 1;
    }
  }

  Phases cut(std::span<const Expr> nodes) && {
    for (const Expr expr : nodes) trace(expr);
    for_each_use(kernel_, [&](Expr expr, int step) {
      const bool is_shuffle =
          step < std::ssize(kernel_.body) && kernel_.body[step].kind == Step::shuffle;
      if (!is_shuffle || expr == kernel_.body[step].operands[0]) use(expr, phase_of_[step]);
      if (is_shuffle && expr == kernel_.body[step].operands[1]) use(expr, phase_of_[step] + 1);
    });
    assign_slots();
    place_variables();
    return std::move(phases_);
  }

 private:
  // A value is computed in the first phase that has all it takes. One that takes no access, and no
  // result but the counters of loops that the items run together, is computed again where needed.
  struct Origin {
    int phase = 0;
    bool is_kept = false;
  };

  Origin& origin(Expr expr) { return origins_[Graph::position(expr)]; }

  void trace(Expr expr) {
    const Node node = kernel_.graph[expr];
    Origin& own = origin(expr);
    if (node.op == Op::access) own.is_kept = true;
    if (node.op == Op::result) {
      const bool is_shuffle = kernel_.body[node.payload].kind == Step::shuffle;
      own = {phase_of_[node.payload] + (together_[node.payload] ? 1 : 0),
             is_shuffle || !together_[node.payload]};
      if (is_shuffle) shuffled_[own.phase - 1] = node.type;
    }
    for (const Expr operand : kernel_.graph.operands(expr))
      own = {std::max(own.phase, origin(operand).phase), own.is_kept || origin(operand).is_kept};
    for (const Expr operand : kernel_.graph.operands(expr)) use(operand, own.phase);
  }

  void use(Expr expr, int phase) {
    const auto [home, is_kept] = origin(expr);
    if (is_kept && home < phase) takers_[{home, expr}].insert(phase);
  }

  // The last phase that may come between one in `home` and a later one that takes its value.
  int last_before_taking(int home, int phase) const {
    for (int opening = nesting_.around(phases_.in_order[phase].stop);
         opening != Nesting::outside && phase_of_[opening] >= home;
         opening = nesting_.around(opening))
      if (is_loop(kernel_.body[opening])) phase = phase_of_[nesting_.end_of(opening)];
    return phase;
  }

  void assign_slots() {
    auto next = takers_.begin();
    for (int home = 0; home < std::ssize(phases_.in_order); ++home) {
      Phase& phase = phases_.in_order[home];
      if (shuffled_.contains(home)) phase.sends = claim_slot(shuffled_.at(home), home, home + 1);
      for (; next != takers_.end() && next->first.first == home; ++next) {
        const Expr expr = next->first.second;
        const int until = last_before_taking(home, *next->second.rbegin());
        const Carried carried{expr, claim_slot(kernel_.graph[expr].type, home, until)};
        phase.leaves.push_back(carried);
        for (const int taker : next->second) phases_.in_order[taker].takes.push_back(carried);
      }
    }
  }

  int claim_slot(Type type, int from, int until) {
    std::multimap<int, int>& busy = busy_until_[type];
    int slot = static_cast<int>(phases_.slots.size());
    if (!busy.empty() && busy.begin()->first < from)
      slot = busy.extract(busy.begin()).mapped();
    else
      phases_.slots.push_back(type);
    busy.emplace(until, slot);
    return slot;
  }

  void place_variables() {
    std::map<int, std::set<int>> phases;  // by variable
    for (int at = 0; at < std::ssize(kernel_.body); ++at)
      if (const Step& step = kernel_.body[at]; step.kind <= Step::fetch)
        phases[step.which].insert(phase_of_[at]);
    for (const auto& [variable, used] : phases) {
      Phase& phase = phases_.in_order[*used.begin()];
      const bool runs_once = nesting_.around(phase.stop) == Nesting::outside;
      (used.size() == 1 && runs_once ? phase.variables : phases_.lasting_variables)
          .push_back(variable);
    }
  }

  const Kernel& kernel_;
  Nesting nesting_;
  std::vector<bool> together_;
  std::vector<int> phase_of_;  // by step: that which it is in, or ends
  std::vector<Origin> origins_;
  std::map<int, Type> shuffled_;                          // by the phase that sends it
  std::map<std::pair<int, Expr>, std::set<int>> takers_;  // by the phase that leaves it
  std::map<Type, std::multimap<int, int>> busy_until_;    // slots, by their last phase
  Phases phases_;
};

}  // namespace

Phases cut_into_phases(const Kernel& kernel, std::span<const Expr> nodes) {
  return PhaseCutter(kernel).cut(nodes);
}

}  // namespace kernport::codegen
