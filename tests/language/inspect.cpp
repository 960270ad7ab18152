#include "language/inspect.hpp"

#include <fmt/core.h>

#include <bit>

#include "codegen/ir/functions.hpp"
#include "codegen/language/parse.hpp"
#include "support/results.hpp"

namespace kernport::test {
namespace {

using namespace codegen;

// As Op.
constexpr std::string_view op_names[] = {
    "constant", "parameter", "access", "index",  "extent",   "iteration", "uniform", "normal",
    "total",    "length",    "gather", "sample", "entry",    "result",    "convert", "neg",
    "add",      "sub",       "mul",    "div",    "floordiv", "mod",       "abs",     "min",
    "max",      "inv",       "bitand", "bitor",  "xor",      "shl",       "shr",     "lt",
    "le",       "eq",        "ne",     "not",    "and",      "or",        "select"};
static_assert(std::size(op_names) == static_cast<std::size_t>(Op::call));

std::string show_constant(Node node) {
  const auto low = static_cast<std::uint32_t>(node.payload);
  EXPECT_TRUE(size_of(node.type) == 8 || node.payload == low) << "a constant is zero-extended";
  switch (node.type) {
    case Type::f32: return fmt::format("{}", std::bit_cast<float>(low));
    case Type::f64: return fmt::format("{}", std::bit_cast<double>(node.payload));
    case Type::i32: return std::to_string(static_cast<std::int32_t>(low));
    case Type::i64: return std::to_string(static_cast<std::int64_t>(node.payload));
    default: return std::to_string(node.payload);
  }
}

std::string show_access(const Program& program, const Kernel& kernel, Node node) {
  const Access& access = kernel.accesses.at(node.payload);
  const Source& source = kernel.sources.at(access.source);
  const Field& field = program.fields.at(source.field);
  EXPECT_EQ(node.type, widened(field.type));
  std::string shown = field.name;
  if (access.offset != PerAxis<int>{}) {
    for (int axis = 0; axis < program.rank; ++axis)
      shown += fmt::format("{}{}", axis == 0 ? '[' : ',', access.offset.at(axis));
    shown += ']';
  }
  return field.components > 0 ? fmt::format("{}({})", shown, source.component) : shown;
}

}  // namespace

Program parsed(std::string_view text) { return unwrap(parse(text, "t.kern")); }

std::string error_in(std::string_view text) {
  const Result<Program> program = parse(text, "t.kern");
  if (program) return "accepted";
  EXPECT_EQ(program.error().status, Status::bad_input);
  return program.error().message;
}

std::string show(const Program& program, const Kernel& kernel, Expr expr) {
  const Node node = kernel.graph[expr];
  const std::string_view type = name_of(node.type);
  std::string operands;
  for (const Expr operand : kernel.graph.operands(expr))
    operands += (operands.empty() ? "" : ", ") + show(program, kernel, operand);
  if (node.op == Op::call)
    return fmt::format("{}.{}({})", functions.at(node.payload).name, type, operands);

  const std::string_view name = op_names[static_cast<std::size_t>(node.op)];
  switch (node.op) {
    case Op::constant: return fmt::format("{}.{}", show_constant(node), type);
    case Op::parameter: return fmt::format("{}.{}", program.parameters.at(node.payload).name, type);
    case Op::access: return show_access(program, kernel, node);
    case Op::index:
    case Op::extent: return fmt::format("{}{}", name, node.payload);
    case Op::uniform:
    case Op::normal: return fmt::format("{}{}.{}({})", name, node.payload, type, operands);
    case Op::convert: return fmt::format("{}({})", type, operands);
    default: return fmt::format("{}.{}({})", name, type, operands);
  }
}

std::string last_store(std::string_view text) {
  const Program program = parsed(text);
  const Kernel& kernel = program.kernels.at(0);
  const Store& store = kernel.stores.at(kernel.stores.size() - 1);
  EXPECT_EQ(kernel.graph[store.value].type, program.fields.at(store.field).type);
  return show(program, kernel, store.value);
}

std::string repeated(std::string_view part, std::size_t times) {
  std::string whole;
  while (times-- > 0) whole += part;
  return whole;
}

}  // namespace kernport::test
