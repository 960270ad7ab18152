// `let` and `var`. A variable is one value after another: only a run-time loop makes it a Local.
#include "codegen/language/meaning/statements/run.hpp"
#include "codegen/language/meaning/values/operators.hpp"

namespace kernport::codegen::language {
namespace {

// v(k) = x, where k is known only at run time. Off the vector it is dropped.
Result<> assign_chosen_component(Frame& frame, const Binding& variable, const Reference& target,
                                 const Value& value) {
  Typing& typing = frame.typing;
  const Dimensions dimensions = variable.value.dimensions();
  const Place at = target.name.at;
  KERNPORT_LET(indices, indices_into(typing, target.name, dimensions.is_matrix() ? 2 : 1,
                                     target.parentheses));
  KERNPORT_TRY(spread(frame.context(), value, {}, target.name.text));
  const auto equals = [&](Expr index, int number) {
    return typing.make(Op::equal, Type::boolean,
                       {index, typing.constant(Literal(number), Type::i64)});
  };
  for (int component = 0; component < dimensions.components; ++component) {
    const Expr chosen = dimensions.is_matrix()
                            ? typing.make(Op::logical_and, Type::boolean,
                                          {equals(indices[0], component / dimensions.columns),
                                           equals(indices[1], component % dimensions.columns)})
                            : equals(indices[0], component);
    KERNPORT_TRY(frame.flow.when({chosen}, at, [&] {
      return set_slot(frame, variable.slot(component), value, target.name.text);
    }));
  }
  return {};
}

Result<> set_part(Frame& frame, const Binding& variable, Part part, const Value& value) {
  KERNPORT_LET(whole, spread(frame.context(), value, part.dimensions, variable.name.text));
  for (int component = part.first; const Value& scalar : whole.scalars())
    KERNPORT_TRY(set_slot(frame, variable.slot(component++), scalar, variable.name.text));
  return {};
}

}  // namespace

Result<> run(Frame& frame, const syntax::Let& let, Place) {
  KERNPORT_LET(value, frame.value(let.value));
  if (frame.draft != nullptr) frame.draft->lets.emplace_back(value, let.name.text);
  return frame.bind({Binding::let, let.name, value});
}

Result<> run(Frame& frame, const syntax::Var& var, Place) {
  KERNPORT_LET(value, frame.value(var.value));
  Binding variable{Binding::variable, var.name, value, frame.new_variable()};
  if (var.type) KERNPORT_TRY(syntax::set(variable.type, type_of_local(frame, *var.type)));
  KERNPORT_TRY(set_part(frame, variable, {0, value.dimensions()}, value));
  return frame.bind(std::move(variable));
}

Result<> assign_variable(Frame& frame, const Binding& variable, const syntax::Assignment& written) {
  KERNPORT_LET(target, frame.evaluator->reference_in(frame, written.target));
  const Dimensions dimensions = variable.value.dimensions();
  if (!target.brackets.empty())
    return frame.context().text.error(
        target.name.at, "a 'var' is assigned in its own cell; its components go in parentheses");
  KERNPORT_LET(value, assigned_value(frame, written, [&] { return frame.value(written.target); }));
  if (!dimensions.is_scalar() && !are_literals(target.parentheses))
    return assign_chosen_component(frame, variable, target, value);
  KERNPORT_LET(part, part_of(frame.context(), dimensions, target.parentheses, target.name));
  return set_part(frame, variable, part, value);
}

Result<Value> assigned_value(Frame& frame, const syntax::Assignment& written,
                             const std::function<Result<Value>()>& old) {
  if (!written.update) return frame.value(written.value);
  KERNPORT_LET(before, old());
  KERNPORT_LET(change, frame.value(written.value));
  return element_wise(frame.context(), std::array{before, change}, change.at,
                      [&](std::span<const Value> pair) -> Result<Value> {
                        KERNPORT_LET(after, infix(frame.typing, *written.update, pair[0], pair[1]));
                        return Value{
                            after.form, change.at,
                            pair[0].stored_field ? pair[0].stored_field : pair[1].stored_field};
                      });
}

Result<> set_slot(Frame& frame, const Slot& slot, const Value& value, std::string_view name) {
  Value held = value;
  if (slot.type) {
    KERNPORT_LET(expr, frame.typing.assign(value, *slot.type, name));
    held.form = frame.typing.widen(expr);
  }
  frame.flow.set(slot, std::move(held));
  return {};
}

}  // namespace kernport::codegen::language
