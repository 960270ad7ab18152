#include "codegen/language/meaning/kernels/fast.hpp"

#include <bit>

#include "codegen/ir/functions.hpp"
#include "codegen/ir/rewrite.hpp"

namespace kernport::codegen::language {
namespace {

class Hastener {
 public:
  explicit Hastener(Graph& graph) : graph_(graph) {}

  std::optional<Expr> operator()(Expr old, std::span<const Expr> operands) {
    const Node node = graph_[old];
    if (!is_float(node.type)) return std::nullopt;
    switch (node.op) {
      case Op::add:
      case Op::subtract: return contract(operands[0], operands[1], node.op == Op::subtract);
      case Op::divide: return divide(operands[0], operands[1]);
      case Op::call: {
        const std::string_view name = functions[node.payload].name;
        const auto fast =
            find_function(std::string(fast_prefix).append(name == "powr" ? "pow" : name));
        if (!fast) return std::nullopt;
        return graph_.make(Op::call, node.type, operands, *fast);
      }
      default: return std::nullopt;
    }
  }

 private:
  std::optional<Expr> contract(Expr a, Expr b, bool subtracts) {
    const auto with_sign = [&](Expr x) {
      return subtracts ? graph_.make(Op::negate, graph_[x].type, {x}) : x;
    };
    if (graph_[b].op == Op::multiply)
      return call("mad", {with_sign(graph_.operand(b, 0)), graph_.operand(b, 1), a});
    if (graph_[a].op == Op::multiply)
      return call("mad", {graph_.operand(a, 0), graph_.operand(a, 1), with_sign(b)});
    return std::nullopt;
  }

  Expr divide(Expr a, Expr b) {
    if (!is_one(graph_[a])) return call("fast_div", {a, b});
    if (graph_[b].op == Op::call && functions[graph_[b].payload].name == "fast_sqrt")
      return call("fast_rsqrt", {graph_.operand(b, 0)});
    return call("fast_recip", {b});
  }

  static bool is_one(const Node& node) {
    return node.op == Op::constant &&
           node.payload == (node.type == Type::f32 ? std::bit_cast<std::uint32_t>(1.0F)
                                                   : std::bit_cast<std::uint64_t>(1.0));
  }

  Expr call(std::string_view name, std::initializer_list<Expr> arguments) {
    return graph_.make(Op::call, graph_[*arguments.begin()].type, arguments,
                       find_function(name).value());
  }

  Graph& graph_;
};

}  // namespace

void make_fast(Kernel& kernel) { rewrite(kernel, Hastener(kernel.graph)); }

}  // namespace kernport::codegen::language
