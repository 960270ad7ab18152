// Stores to cells and at indices, and atomic updates.
#include "codegen/ir/totals.hpp"
#include "codegen/language/meaning/builtins/shape_forms.hpp"
#include "codegen/language/meaning/statements/run.hpp"
#include "codegen/language/suggest.hpp"

namespace kernport::codegen::language {
namespace {

// Cells at an index, of a field, an array or a shared array.
struct Destination {
  syntax::Name name;
  Step step;  // its operands are the indices
  Type type = Type::f64;
  Part part = {};
};

syntax::Name target_name(const Frame& frame, const syntax::Assignment& written) {
  const Token token = written.target.terms.back().token;
  return {token.spelling(frame.context().text), token.at};
}

// A field or an array.
Result<int> stored_field(const Frame& frame, syntax::Name name) {
  const Context& context = frame.context();
  if (const Binding* local = frame.find(name.text))
    return context.text.error(name.at, "{} is {}, {}", quote(name.text), local->description(),
                              local->kind == Binding::variable
                                  ? "which no other cell sees; assign it plainly"
                                  : "which never changes; use a 'var', or give the new value a "
                                    "name of its own");
  if (const Symbol* symbol = context.find(name.text);
      symbol && symbol->kind == Symbol::total && is_state(context.program.totals[symbol->index]))
    return context.text.error(name.at, "{} is a state, which only init, step and finish can assign",
                              quote(name.text));
  if (context.find(name.text) == nullptr &&
      did_you_mean(name.text, context.names_of(Symbol::field)).empty()) {
    const std::string advice = did_you_mean(name.text, frame.local_names());
    return context.text.error(name.at, "unknown field {}{}", quote(name.text),
                              advice.empty() ? "; a new name needs 'let' or 'var'" : advice);
  }
  KERNPORT_LET(field, context.field_named(name));
  KERNPORT_TRY(require_kernel(frame, "store to " + quote(name.text), name.at));
  return field;
}

bool has_index(const Frame& frame, int field, const syntax::Assignment& written) {
  return written.is_absolute ||
         (frame.context().field(field).is_array && written.target.terms.back().offsets != 0);
}

Result<Destination> shared_destination(Frame& frame, const Binding& array,
                                       const syntax::Assignment& written) {
  KERNPORT_LET(target, frame.evaluator->reference_in(frame, written.target));
  KERNPORT_TRY(part_of(frame.context(), {}, target.parentheses, target.name));
  const std::size_t axes = frame.draft->kernel.locals[array.which].shape.size();
  KERNPORT_LET(indices, indices_into(frame.typing, target.name, axes, target.brackets));
  return Destination{
      target.name, {.operands = indices, .which = array.which, .is_shared = true}, *array.type};
}

Result<Destination> destination_of(Frame& frame, const syntax::Assignment& written) {
  const Context& context = frame.context();
  const syntax::Name name = target_name(frame, written);
  if (const Binding* local = frame.find(name.text); local && local->kind == Binding::shared)
    return shared_destination(frame, *local, written);
  KERNPORT_LET(which, stored_field(frame, name));
  KERNPORT_LET(target, frame.evaluator->reference_in(frame, written.target));
  KERNPORT_LET(part, components_of(context, which, target));
  const Field& field = context.field(which);
  Destination to{name, {.which = which}, field.type, part};
  Cells& cells = frame.draft->cells;
  if (has_index(frame, which, written)) {
    KERNPORT_TRY(
        syntax::set(to.step.operands,
                    indices_of(frame.typing, {.field = which, .at = name.at}, target.brackets)));
  } else if (target.brackets.empty()) {
    KERNPORT_TRY(cells.slot_of({.field = which, .at = name.at}));
    to.step.operands = cells.coordinates();
  } else {
    return context.text.error(name.at, "this store takes no offsets; name the cell, as in {}",
                              quote(fmt::format("at({}, index(0) + 1, ...)", name.text)));
  }
  for (int component = 0; component < part.dimensions.scalars(); ++component)
    cells.note_scatter({which, part.first + component}, name.at);
  return to;
}

// Gives what `write` does for the step of each component, whose first operand is its value.
Result<Value> scatter(Frame& frame, const Destination& to, const Value& value,
                      const std::function<Value(Step)>& write) {
  KERNPORT_LET(whole, spread(frame.context(), value, to.part.dimensions, to.name.text));
  return generate(frame.context(), to.part.dimensions, to.name.at, [&](int at) -> Result<Value> {
    KERNPORT_LET(expr, frame.typing.assign(whole.scalars()[at], to.type, to.name.text));
    Step step = to.step;
    step.component = to.part.first + at;
    step.operands.insert(step.operands.begin(),
                         step.is_shared ? frame.typing.widen(expr).expr : expr);
    return write(std::move(step));
  });
}

Result<> store_at_index(Frame& frame, const syntax::Assignment& written) {
  KERNPORT_LET(to, destination_of(frame, written));
  const auto load = [&](int at) {
    Step step = to.step;
    step.component = to.part.first + at;
    return frame.load(std::move(step), to.type, to.name.at);
  };
  KERNPORT_LET(value, assigned_value(frame, written, [&] {
                 return generate(frame.context(), to.part.dimensions, to.name.at, load);
               }));
  to.step.kind = Step::store;
  KERNPORT_TRY(scatter(frame, to, value, [&](Step step) {
    frame.draft->steps.add(std::move(step), frame.flow.guard());
    return Value{};
  }));
  return {};
}

// Gives what was there before, if that is wanted.
Result<Value> update_atomically(Frame& frame, const syntax::Assignment& written,
                                Step::Change change, bool wants_old) {
  KERNPORT_LET(to, destination_of(frame, written));
  if (size_of(to.type) < 4)
    return frame.context().text.error(
        to.name.at, "{} is {}, but an atomic update needs a type of 32 or 64 bits",
        quote(to.name.text), name_of(to.type));
  to.step.kind = Step::update;
  to.step.change = change;
  KERNPORT_LET(value, frame.value(written.value));
  return scatter(frame, to, value, [&](Step step) {
    if (written.update && written.update->kind == Token::minus)
      step.operands[0] = frame.typing.make(Op::negate, to.type, {step.operands[0]});
    Steps& steps = frame.draft->steps;
    if (wants_old) return Value{Typed{steps.give(step, to.type, frame.flow.guard()), to.type}};
    steps.add(std::move(step), frame.flow.guard());
    return Value{};
  });
}

Result<> store_to_cell(Frame& frame, int field, const syntax::Assignment& written) {
  Context& context = frame.context();
  Cells& cells = frame.draft->cells;
  KERNPORT_LET(target, frame.evaluator->reference_in(frame, written.target));
  const syntax::Name name = target.name;
  KERNPORT_LET(slot, cells.slot_of({.field = field, .at = name.at}));
  KERNPORT_TRY(syntax::set(slot.offset, offsets_of(context, cells.axes(), target.brackets, name)));
  KERNPORT_LET(part, components_of(context, field, target));
  KERNPORT_LET(value, assigned_value(frame, written, [&] {
                 return read_field(frame.typing, frame, field, target);
               }));
  KERNPORT_LET(whole, spread(context, value, part.dimensions, name.text));
  for (slot.component = part.first; const Value& scalar : whole.scalars()) {
    KERNPORT_TRY(set_slot(frame, slot, scalar, context.field(field).name));
    cells.note_store(slot, name.at);
    ++slot.component;
  }
  return {};
}

}  // namespace

Result<> run(Frame& frame, const syntax::Assignment& assignment, Place) {
  const syntax::Name name = target_name(frame, assignment);
  if (const Binding* local = frame.find(name.text)) {
    if (local->kind == Binding::variable) return assign_variable(frame, *local, assignment);
    if (local->kind == Binding::shared) return store_at_index(frame, assignment);
  }
  KERNPORT_LET(field, stored_field(frame, name));
  if (has_index(frame, field, assignment)) return store_at_index(frame, assignment);
  if (!frame.draft->cells.follows_list()) return store_to_cell(frame, field, assignment);

  // A list may name a cell twice.
  const std::optional<Token> sign = assignment.update;
  if (sign && (sign->kind == Token::plus || sign->kind == Token::minus)) {
    KERNPORT_TRY(update_atomically(frame, assignment, Step::add, false));
    return {};
  }
  return store_to_cell(frame, field, assignment);
}

Result<> run(Frame& frame, const syntax::Atomic& atomic, Place) {
  KERNPORT_LET(old,
               update_atomically(frame, atomic.assignment, atomic.change, atomic.old.has_value()));
  if (!atomic.old) return {};
  frame.draft->lets.emplace_back(old, atomic.old->text);
  return frame.bind({Binding::let, *atomic.old, old});
}

}  // namespace kernport::codegen::language
