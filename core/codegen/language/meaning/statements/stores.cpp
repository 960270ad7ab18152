// The statements that have an effect: stores, atomic updates and reductions.
#include "codegen/ir/totals.hpp"
#include "codegen/language/meaning/choice.hpp"
#include "codegen/language/meaning/shapes.hpp"
#include "codegen/language/meaning/statements/run.hpp"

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
    KERNPORT_TRY(syntax::set(
        to.step.operands,
        indices_into(frame.typing, name, rank_of(context.program, field), target.brackets)));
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
Result<Value> scatter(Frame& frame, const Destination& to, const syntax::Expression& written,
                      const std::function<Value(Step)>& write) {
  KERNPORT_LET(value, frame.value(written));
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
  if (written.update)
    return frame.context().text.error(
        to.name.at,
        "other cells may change {} at the same time; for a sum, write 'atomic' before '+='",
        quote(to.name.text));
  to.step.kind = Step::store;
  KERNPORT_TRY(scatter(frame, to, written.value, [&](Step step) {
    frame.draft->steps.add(std::move(step), frame.flow.guard());
    return Value{};
  }));
  return {};
}

// tile[i] += x is a load and a store: the barriers are the kernel's own business.
Result<> store_to_shared(Frame& frame, const Binding& array, const syntax::Assignment& written) {
  KERNPORT_LET(to, shared_destination(frame, array, written));
  Steps& steps = frame.draft->steps;
  KERNPORT_LET(value, assigned_value(frame, written, [&] {
                 to.step.kind = Step::load;
                 const Expr old = steps.give(to.step, widened(to.type), frame.flow.guard());
                 return Value{Typed{old, to.type}, to.name.at};
               }));
  KERNPORT_LET(expr, frame.typing.assign(value, to.type, to.name.text));
  to.step.kind = Step::store;
  to.step.operands.insert(to.step.operands.begin(), frame.typing.widen(expr).expr);
  steps.add(to.step, frame.flow.guard());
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
  return scatter(frame, to, written.value, [&](Step step) {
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

// As Reducer.
constexpr std::string_view reducer_names[] = {"sum", "product", "min", "max"};

}  // namespace

Result<> run(Frame& frame, const syntax::Assignment& assignment, Place) {
  const syntax::Name name = target_name(frame, assignment);
  if (const Binding* local = frame.find(name.text)) {
    if (local->kind == Binding::variable) return assign_variable(frame, *local, assignment);
    if (local->kind == Binding::shared) return store_to_shared(frame, *local, assignment);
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
  if (assignment.target.terms.back().offsets != 0) return store_at_index(frame, assignment);
  return store_to_cell(frame, field, assignment);
}

Result<> run(Frame& frame, const syntax::Atomic& atomic, Place) {
  KERNPORT_LET(old,
               update_atomically(frame, atomic.assignment, atomic.change, atomic.old.has_value()));
  if (!atomic.old) return {};
  frame.draft->lets.emplace_back(old, atomic.old->text);
  return frame.bind({Binding::let, *atomic.old, old});
}

Result<> run(Frame& frame, const syntax::Reduce& reduce, Place at) {
  Context& context = frame.context();
  KERNPORT_TRY(require_kernel(frame, "reduce", at));
  KERNPORT_LET(reducer, choose(context.text, reduce.reducer, "reduction", reducer_names));
  const Symbol& symbol = *context.find(reduce.name.text);
  if (frame.draft->run_time_loops > 0)
    return context.text.error(at,
                              "'reduce' cannot stand in a run-time loop; gather the values in a "
                              "'var', and reduce that after the loop");
  std::vector<Slot>& reductions = frame.draft->reductions;
  const auto earlier = std::ranges::find(reductions, symbol.index, &Slot::which);
  context.operations.evaluated += reductions.size() / 256;
  // Another branch may reduce it too, in the same way.
  if (earlier != reductions.end() &&
      (frame.flow.find(*earlier) != nullptr || earlier->component != static_cast<int>(reducer)))
    return context.text.error(reduce.name.at,
                              "this kernel already reduces {}; gather the values in a 'var', and "
                              "reduce that once",
                              quote(reduce.name.text));
  KERNPORT_LET(value, frame.value(reduce.value));
  KERNPORT_LET(typed, frame.typing.settle(value));

  Total& total = context.program.totals[static_cast<std::size_t>(symbol.index)];
  if (frame.draft->totals.settled.insert(symbol.index).second) total.type = typed.type;
  if (total.type != typed.type)
    return context.text.error(value.at, "{0} is {1} on line {2}, but {3} here; cast with {1}(...)",
                              quote(total.name), name_of(total.type),
                              context.text.line_of(symbol.at), name_of(typed.type));
  const Slot slot{Slot::reduction, symbol.index, static_cast<int>(reducer), {}, typed.type};
  if (earlier == reductions.end()) reductions.push_back(slot);
  frame.flow.set(slot, {typed, value.at});
  return {};
}

}  // namespace kernport::codegen::language
