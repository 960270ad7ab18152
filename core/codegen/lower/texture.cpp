#include "codegen/lower/texture.hpp"

namespace kernport::codegen {
namespace {

// No f32 beyond this lies between cells.
constexpr double farthest_texel = 0x1p23;

std::optional<kernport_address_mode> mode_of_rule(const Kernel& kernel, const Rule& rule) {
  switch (rule.kind) {
    case Rule::none:
    case Rule::nearest: return KERNPORT_ADDRESS_CLAMP;
    case Rule::periodic: return KERNPORT_ADDRESS_WRAP;
    case Rule::reflect: return KERNPORT_ADDRESS_MIRROR;
    case Rule::constant:
      if (const Node value = kernel.graph[rule.value];
          value.op == Op::constant && value.payload == 0)
        return KERNPORT_ADDRESS_ZERO;
      [[fallthrough]];
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<kernport_address_mode> address_mode_of(const Kernel& kernel, const Source& source,
                                                     int axes) {
  const std::optional<kernport_address_mode> mode = mode_of_rule(kernel, source.rules[0].low);
  for (const Sides& sides : std::span(source.rules).first(axes))
    if (mode_of_rule(kernel, sides.low) != mode || mode_of_rule(kernel, sides.high) != mode)
      return std::nullopt;
  return mode;
}

Value sample(const Signature& signature, const Kernel& kernel, Expr node,
             std::span<const Value> operands) {
  Writer& writer = signature.writer();
  const std::span<const Value> place = operands.subspan(2);
  const int axes = static_cast<int>(place.size());
  const Node read = kernel.graph[kernel.graph.operand(node, 1)];
  if (read.op != Op::gather || writer.values().dialect().find(key_of(Op::sample, axes)).empty())
    return operands[0];
  const int which = static_cast<int>(read.payload);
  const Field& field = signature.program().fields[kernel.gathered[which].field];
  const auto mode = address_mode_of(kernel, kernel.gathered[which], axes);
  if (!mode) return operands[0];

  const SymbolId texture = writer.parameter({Argument::texture, Type::f32, which, axes},
                                            Symbol::texture, {field.name, "texture"});
  std::vector<Value> arguments = {
      writer.values().node(Op::symbol, Type::f32, {}, position(texture), 1)};
  // A texture's first axis varies fastest, and its texels are centred on the halves. What it does
  // with a coordinate that is not finite is undefined.
  for (int axis = axes; axis-- > 0;) {
    const Value held = lesser(greater(place[axis], -farthest_texel), farthest_texel) + 0.5;
    arguments.push_back(
        needs_normalised(*mode) ? held / signature.length(field.grid, axis).to(Type::f32) : held);
  }
  return writer.values().apply(Op::sample, Type::f32, std::move(arguments), axes);
}

}  // namespace kernport::codegen
