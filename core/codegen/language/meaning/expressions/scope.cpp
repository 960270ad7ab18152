#include "codegen/language/meaning/expressions/scope.hpp"

#include "codegen/language/meaning/builtins/shape_forms.hpp"

namespace kernport::codegen::language {

Result<Value> Scope::read_local(Typing& typing, syntax::Name name, std::span<const Value>) {
  return only_in_kernels(typing.text(), name);
}

Result<Value> Scope::read(Typing& typing, const Cell& cell) {
  return only_in_kernels(typing.text(), {typing.context().field(cell.field).name, cell.at});
}

Result<Value> Scope::read_element(Typing& typing, const Cell& cell,
                                  std::span<const Value> indices) {
  return read_array(typing, *kernel(), cell, indices);
}

int Scope::axes(const Program& program) { return axes_of(program, kernel()->grid); }

Expr Scope::coordinate(Typing& typing, int axis) {
  return typing.make(Op::index, Type::i64, {}, static_cast<std::uint64_t>(axis));
}

Result<Type> Scope::type_of_total(Typing& typing, int total, syntax::Name) {
  return typing.context().program.totals[static_cast<std::size_t>(total)].type;
}

Result<Value> Scope::read_total(Typing& typing, int total, syntax::Name name) {
  KERNPORT_LET(type, type_of_total(typing, total, name));
  const Expr expr = typing.make(Op::total, type, {}, static_cast<std::uint64_t>(total));
  return Value{Typed{expr, type}, name.at};
}

Failure only_in_kernels(const Text& text, syntax::Name name, std::string_view remedy) {
  return text.error(name.at, "{} has a value only in the statements of a kernel{}",
                    quote(name.text), remedy);
}

std::vector<Expr> used_nodes(const Kernel& kernel) {
  std::vector<Expr> roots;
  for (const Store& store : kernel.stores) roots.push_back(store.value);
  for (const Reduction& reduction : kernel.reductions) roots.push_back(reduction.value);
  for (const Step& step : kernel.body)
    roots.insert(roots.end(), step.operands.begin(), step.operands.end());
  return kernel.graph.reachable(roots);
}

int axes_of(const Program& program, int grid) {
  return program.grids[static_cast<std::size_t>(grid)].rank;
}

}  // namespace kernport::codegen::language
