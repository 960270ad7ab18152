#include "codegen/language/meaning/builtins/textures.hpp"

#include "codegen/language/meaning/builtins/sampling.hpp"
#include "codegen/language/meaning/builtins/shape_forms.hpp"

namespace kernport::codegen::language {

Result<Value> sample_texture(const Invocation& call) {
  constexpr std::size_t most_axes = 3;
  Typing& typing = call.typing;
  KERNPORT_LET(field, subject_field(call));
  KERNPORT_LET(linear, sample_linear(call));
  const std::vector<Value> places = places_in(call);
  if (const Field& declared = call.context().field(field);
      declared.type != Type::f32 || places.size() > most_axes)
    return typing.text().error(
        call.name.at, "a texture holds f32 on up to 3 axes, but {} is {}[{}]; use sample_linear",
        quote(declared.name), name_of(declared.type), places.size());

  std::vector<Expr> operands(2);
  for (const Value& place : places) {
    KERNPORT_LET(coordinate, typing.cast(place, Type::f32));
    operands.push_back(coordinate);
  }
  const std::vector origin(places.size(), Value{Literal(0), call.name.at});
  return for_components(call, field, [&](const Cell& cell) -> Result<Value> {
    KERNPORT_LET(computed, typing.cast(linear.scalars()[cell.component.value_or(0)], Type::f32));
    KERNPORT_LET(first_cell, call.scope.read_element(typing, cell, origin));
    operands[0] = computed;
    operands[1] = first_cell.typed()->expr;
    return Value{Typed{typing.make(Op::sample, Type::f32, operands, 0), Type::f32}, call.name.at};
  });
}

}  // namespace kernport::codegen::language
