#include "codegen/language/meaning/builtins/filter.hpp"

#include "codegen/language/meaning/builtins/shape_forms.hpp"

namespace kernport::codegen::language {
namespace {

// `indices` has one for each axis that comes before these.
Formula filter_axes(const Invocation& call, const Cell& cell, Type type, std::span<const Taps> axes,
                    std::vector<Value>& indices) {
  if (axes.empty())
    return converted(formula_of(call, call.scope.read_element(call.typing, cell, indices)), type);
  const Taps& taps = axes.front();
  std::vector<Formula> found;
  for (int tap = 0; tap < taps.count; ++tap) {
    Formula index = tap == 0 ? taps.first : taps.first + formula_of(call, tap);
    if (!index.result) return index;
    indices.push_back(*index.result);
    found.push_back(filter_axes(call, cell, type, axes.subspan(1), indices));
    indices.pop_back();
    if (!found.back().result) return found.back();
  }
  return taps.combine(found);
}

}  // namespace

Formula formula_of(const Invocation& call, Result<Value> value) {
  return {&call.typing, call.name.at, std::move(value)};
}

Formula formula_of(const Invocation& call, int number) {
  return formula_of(call, Value{Literal(number), call.name.at});
}

Formula converted(const Formula& formula, Type type) {
  const auto convert = [&](const Value& value) -> Result<Value> {
    KERNPORT_LET(expr, formula.typing->cast(value, type));
    return Value{Typed{expr, type}, formula.at};
  };
  return {formula.typing, formula.at, formula.result.and_then(convert)};
}

Result<Type> filter_type(const Invocation& call, int field, std::vector<Value> others) {
  others.push_back({Typed{.type = call.context().field(field).type}, call.name.at});
  return call.typing.settled_type(others, Domain::floats, call.name.at);
}

Taps linear_taps(const Formula& first, const Formula& fraction) {
  return {first, 2, [fraction](std::span<const Formula> cells) {
            return cells[0] + fraction * (cells[1] - cells[0]);
          }};
}

Result<Value> filter(const Invocation& call, int field, Type type, std::span<const Taps> axes) {
  return for_components(call, field, [&](const Cell& cell) {
    std::vector<Value> indices;
    return filter_axes(call, cell, type, axes, indices).result;
  });
}

}  // namespace kernport::codegen::language
