#include "codegen/lower/totals.hpp"

#include "codegen/lower/conversion.hpp"

namespace kernport::codegen {
namespace {

Type type_in_cell(Type type) { return type == Type::boolean ? Type::i32 : type; }

SymbolId totals_buffer(Writer& writer, Type type) {
  return writer.parameter({Argument::totals, type}, Symbol::aliased,
                          {.role = std::string("totals_").append(name_of(type))});
}

Value element_of(Value cell, Type type) { return cell * (total_cell_bytes / size_of(type)); }

}  // namespace

Value load_total(Value cell, Type type, Writer& writer) {
  const Type held = type_in_cell(type);
  return convert(writer.load(totals_buffer(writer, held), element_of(cell, held)), held, type);
}

void store_total(Value cell, Value value, Writer& writer) {
  const Type held = type_in_cell(value.type());
  writer.store(totals_buffer(writer, held), element_of(cell, held),
               convert(value, value.type(), held));
}

Value read_total(const Signature& signature, int which) {
  const Total& total = signature.program().totals[which];
  Writer& writer = signature.writer();
  return writer.named({total.name, "total"},
                      load_total(signature.index(which), total.type, writer));
}

void read_totals_first(const Signature& signature, const Kernel& kernel,
                       std::span<const Expr> nodes) {
  for (const Expr expr : nodes)
    if (const Node node = kernel.graph[expr]; node.op == Op::total)
      signature.writer().evaluate(read_total(signature, static_cast<int>(node.payload)));
}

}  // namespace kernport::codegen
