#include "codegen/lower/rule_values.hpp"

namespace kernport::codegen {
namespace {

std::vector<Expr> nodes_of_unvarying_rules(const Kernel& kernel) {
  std::vector<Expr> values;
  for_each_rule(kernel, [&](const Rule& rule) {
    if (changes_values(rule.kind) && !rule.varies) values.push_back(rule.value);
  });
  return kernel.graph.reachable(values);
}

}  // namespace

RuleValues::RuleValues(const Signature& signature, const Kernel& kernel, int step)
    : signature_(signature),
      kernel_(kernel),
      step_(step),
      alike_(signature, kernel, nodes_of_unvarying_rules(kernel), {.step = step}) {}

Value RuleValues::at(const Source& source, int axis, bool high, Point landing, int lanes) const {
  const Rule& rule = rule_of(source, axis, high);
  if (!changes_values(rule.kind)) return {};
  if (!rule.varies) return of(rule);
  const int grid = signature_.program().fields[source.field].grid;
  if (high)
    landing[axis] =
        (grid == kernel_.grid ? signature_.extent(axis) : signature_.length(grid, axis)) - 1;
  else
    landing[axis] = signature_.index(0);
  const Cells cells{
      .first = landing, .lanes = axis == signature_.last_axis() ? 1 : lanes, .step = step_};
  const Evaluation values(signature_, kernel_, kernel_.graph.reachable({&rule.value, 1}), cells);
  return values[rule.value];
}

}  // namespace kernport::codegen
