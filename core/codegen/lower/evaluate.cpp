#include "codegen/lower/evaluate.hpp"

#include <algorithm>

#include "codegen/lower/arithmetic.hpp"
#include "codegen/lower/conversion.hpp"
#include "codegen/lower/gather.hpp"
#include "codegen/lower/narrow.hpp"
#include "codegen/lower/random.hpp"
#include "codegen/lower/table.hpp"
#include "codegen/lower/texture.hpp"
#include "codegen/lower/totals.hpp"

namespace kernport::codegen {

Evaluation::Evaluation(const Signature& frame, const Kernel& kernel, std::span<const Expr> nodes,
                       Cells cells)
    : frame_(frame), kernel_(kernel), cells_(std::move(cells)), values_(kernel.graph.size()) {
  for (const Expr expr : nodes) give(expr, lower(expr));
  name_values();
}

Value Evaluation::need(Expr root) {
  const auto lacks = [&](Expr expr) { return !values_[Graph::position(expr)]; };
  for (std::vector<Expr> pending = {root}; lacks(root);) {
    const Expr expr = pending.back();
    const auto operands = kernel_.graph.operands(expr);
    if (const auto lacking = std::ranges::find_if(operands, lacks); lacking != operands.end()) {
      pending.push_back(*lacking);
    } else {
      give(expr, lower(expr));
      pending.pop_back();
    }
  }
  return (*this)[root];
}

void Evaluation::name_values() const {
  for (const auto& [expr, name] : kernel_.names)
    if (const std::optional<Value>& value = values_[Graph::position(expr)])
      frame_.writer().named({name}, cells_.bounds != nullptr ? narrowest(*value) : *value);
}

Value Evaluation::lower(Expr expr) const {
  const Node node = kernel_.graph[expr];
  const int which = static_cast<int>(node.payload);
  std::vector<Value> operands;
  for (const Expr operand : kernel_.graph.operands(expr)) operands.push_back((*this)[operand]);
  if (cells_.bounds != nullptr)
    if (const auto narrow = compute_in_32_bits(*cells_.bounds, expr, operands)) return *narrow;

  switch (node.op) {
    case Op::constant: return frame_.writer().values().bits(node.type, node.payload);
    case Op::parameter: return frame_.parameter(which, node.type);
    case Op::access: return cells_.read(kernel_.accesses[which]);
    case Op::index: return coordinate(which);
    case Op::extent: return frame_.extent(which).to(Type::i64);
    case Op::iteration: return frame_.iteration() + cells_.step;
    case Op::total: return read_total(frame_, which);
    case Op::length: return frame_.length(which / max_rank, which % max_rank);
    case Op::sample: return sample(frame_, kernel_, expr, operands);
    case Op::gather: return gather(frame_, kernel_, expr, operands, cells_);
    case Op::entry: return look_up(frame_, which, node.type, operands[0]);
    case Op::uniform:
    case Op::normal: {
      Draw draw{kernel_.name, static_cast<std::uint32_t>(which), operands[0],
                frame_.iteration() + cells_.step};
      for (int axis = 0; axis <= frame_.last_axis(); ++axis)
        draw.cell.push_back(operands.size() > 1 ? operands[1 + axis] : coordinate(axis));
      return node.op == Op::uniform ? uniform(draw, node.type) : normal(draw, node.type);
    }
    case Op::convert:
      return convert(operands[0], kernel_.graph[kernel_.graph.operand(expr, 0)].type, node.type);
    default: return compute(node.op, node.type, std::move(operands), node.payload);
  }
}

Value Evaluation::coordinate(int axis) const {
  const Value first = cells_.first[axis].to(Type::i64);
  return axis == frame_.last_axis() && first.lanes() == 1 ? count_from(first, cells_.lanes) : first;
}

Value count_from(Value first, int lanes) {
  std::vector<Value> steps(lanes);
  for (int lane = 0; lane < lanes; ++lane) steps[lane] = first.like(lane);
  return first + first.values().pack(steps);
}

}  // namespace kernport::codegen
