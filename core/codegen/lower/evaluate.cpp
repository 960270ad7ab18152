#include "codegen/lower/evaluate.hpp"

#include "codegen/lower/arithmetic.hpp"
#include "codegen/lower/conversion.hpp"
#include "codegen/lower/random.hpp"

namespace kernport::codegen {

Evaluation::Evaluation(const Signature& frame, const Kernel& kernel, std::span<const Expr> nodes,
                       const Cells& cells)
    : frame_(frame), kernel_(kernel), values_(kernel.graph.size()) {
  std::vector<bool> lowered(values_.size());
  for (const Expr expr : nodes) {
    values_[Graph::position(expr)] = lower(expr, cells);
    lowered[Graph::position(expr)] = true;
  }
  for (const auto& [expr, name] : kernel.names)
    if (lowered[Graph::position(expr)]) frame.writer().named({name}, (*this)[expr]);
}

Value Evaluation::lower(Expr expr, const Cells& cells) const {
  const Node node = kernel_.graph[expr];
  const int which = static_cast<int>(node.payload);
  std::vector<Value> operands;
  for (const Expr operand : kernel_.graph.operands(expr)) operands.push_back((*this)[operand]);

  switch (node.op) {
    case Op::constant: return frame_.writer().values().bits(node.type, node.payload);
    case Op::parameter: return frame_.parameter(which, node.type);
    case Op::access: return cells.read(kernel_.accesses[which]);
    case Op::index: return coordinate(cells, which);
    case Op::extent: return frame_.extent(which).to(Type::i64);
    case Op::iteration: return frame_.iteration() + cells.step;
    case Op::uniform:
    case Op::normal: {
      Draw draw{kernel_.name, static_cast<std::uint32_t>(which), operands[0],
                frame_.iteration() + cells.step};
      for (int axis = 0; axis <= frame_.last_axis(); ++axis)
        draw.cell.push_back(coordinate(cells, axis));
      return node.op == Op::uniform ? uniform(draw, node.type) : normal(draw, node.type);
    }
    case Op::convert:
      return convert(operands[0], kernel_.graph[kernel_.graph.operand(expr, 0)].type, node.type);
    default: return compute(node.op, node.type, std::move(operands), node.payload);
  }
}

Value Evaluation::coordinate(const Cells& cells, int axis) const {
  const Value first = cells.first[axis].to(Type::i64);
  return axis == frame_.last_axis() && first.lanes() == 1 ? count_from(first, cells.lanes) : first;
}

Evaluation evaluate_rules(const Signature& frame, const Kernel& kernel, int step) {
  std::vector<Expr> values;
  for (const Source& source : kernel.sources)
    for (const Sides& sides : source.rules)
      for (const Rule& rule : {sides.low, sides.high})
        if (changes_values(rule.kind)) values.push_back(rule.value);
  return {frame, kernel, kernel.graph.reachable(values), {.step = step}};
}

Value count_from(Value first, int lanes) {
  std::vector<Value> steps(lanes);
  for (int lane = 0; lane < lanes; ++lane) steps[lane] = first.like(lane);
  return first + first.values().pack(steps);
}

}  // namespace kernport::codegen
