#include "codegen/lower/narrow.hpp"

#include <algorithm>

#include "codegen/lower/arithmetic.hpp"

namespace kernport::codegen {

Value narrowest(Value value) {
  if (value.type() != Type::i64) return value;
  if (const auto number = value.known(); number && Bound{*number, *number}.fits(Type::i32))
    return value.to(Type::i32);
  const bool is_widened = value.node().op == Op::convert && value.operand(0).type() == Type::i32;
  return is_widened ? value.operand(0) : value;
}

std::optional<Value> compute_in_32_bits(const Bounds& bounds, Expr expr,
                                        std::span<const Value> operands) {
  const Node node = bounds.graph()[expr];
  const std::span<const Expr> inputs = bounds.graph().operands(expr);
  const auto fits = [&](Expr each) {
    const Type type = bounds.graph()[each].type;
    return type == Type::boolean || (type == Type::i64 && bounds[each].fits(Type::i32));
  };
  if (node.op <= Op::convert || operands.back().type() != Type::i64 || !fits(expr) ||
      !std::ranges::all_of(inputs, fits))
    return std::nullopt;

  std::vector<Value> narrow;
  for (const Value operand : operands)
    narrow.push_back(operand.type() == Type::i64 ? narrowest(operand).to(Type::i32) : operand);
  const Type type = node.type == Type::i64 ? Type::i32 : node.type;
  if (node.op <= Op::multiply)  // nothing wraps
    return narrow[0].values().apply(node.op, type, narrow).to(node.type);
  if ((node.op == Op::floor_divide || node.op == Op::modulo) && bounds[inputs[0]].low >= 0 &&
      bounds[inputs[1]].low > 0) {
    const Value a = narrow[0].to(Type::u32);
    const Value b = narrow[1].to(Type::u32);
    return (node.op == Op::modulo ? a % b : a / b).to(type).to(node.type);
  }
  return compute(node.op, type, narrow).to(node.type);
}

}  // namespace kernport::codegen
