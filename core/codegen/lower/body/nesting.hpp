// How the loops and branches of a flat body lie inside each other.
#pragma once

#include "codegen/ir/program.hpp"

namespace kernport::codegen {

class Nesting {
 public:
  static constexpr int outside = -1;

  explicit Nesting(const std::vector<Step>& body);

  // The step that opens the innermost loop or branch around this one. An `otherwise` and an `end`
  // lie in theirs. One past the last step is `outside`.
  int around(int step) const { return around_[step]; }
  int end_of(int opening) const { return ends_[opening]; }

 private:
  std::vector<int> around_;
  std::vector<int> ends_;
};

constexpr bool is_loop(const Step& step) {
  return step.kind == Step::loop || step.kind == Step::forever;
}

// Of a load, a store or an update.
inline std::span<const Expr> indices_of(const Step& step) {
  return std::span(step.operands).subspan(step.kind == Step::load ? 0 : 1);
}

// Calls `visit` with each expression that a step takes, and that step. Stores and reductions count
// as one past the last.
void for_each_use(const Kernel& kernel, const auto& visit) {
  const int count = static_cast<int>(kernel.body.size());
  for (int step = 0; step < count; ++step)
    for (const Expr operand : kernel.body[step].operands) visit(operand, step);
  for (const Store& store : kernel.stores) visit(store.value, count);
  for (const Reduction& reduction : kernel.reductions) visit(reduction.value, count);
}

// By step: what to compute before a loop or branch, because it is needed both in it and after it.
// Each of many branches would otherwise repeat all that those before it had computed.
std::vector<std::vector<Expr>> values_needed_early(const Kernel& kernel,
                                                   std::span<const Expr> nodes);

}  // namespace kernport::codegen
