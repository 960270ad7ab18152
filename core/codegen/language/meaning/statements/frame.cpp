#include "codegen/language/meaning/statements/frame.hpp"

#include "codegen/ir/totals.hpp"
#include "codegen/language/meaning/builtins/shape_forms.hpp"
#include "codegen/language/meaning/declarations/shapes.hpp"
#include "codegen/language/meaning/values/operators.hpp"

namespace kernport::codegen::language {

std::string_view Binding::description() const {
  constexpr std::string_view descriptions[] = {"a 'let'", "an argument", "a loop's counter",
                                               "a 'var'", "a shared array"};
  return descriptions[kind];
}

Frame::Frame(Evaluator& evaluator, Flow& flow, const syntax::Function& function, Scope& scope)
    : typing(evaluator.typing()),
      flow(flow),
      evaluator(&evaluator),
      function(&function),
      caller(dynamic_cast<const Frame*>(&scope)),
      outside_(caller == nullptr ? &scope : caller->outside_) {
  if (caller != nullptr) draft = caller->draft;
}

Result<Condition> Frame::condition(const syntax::Expression& written) {
  KERNPORT_LET(truth, value(written));
  return condition_of(typing, truth);
}

const Binding* Frame::find(std::string_view name) const {
  const auto found = bindings_.find(name);
  return found == bindings_.end() ? nullptr : &found->second;
}

Result<> Frame::bind(Binding binding) {
  const syntax::Name name = binding.name;
  if (const Symbol* symbol = context().find(name.text); symbol != nullptr && !may_hide())
    if (symbol->kind != Symbol::total || !is_reduction(context().program.totals[symbol->index]))
      return context().name_taken(name, symbol->description(), symbol->at);
  if (const Binding* earlier = find(name.text))
    return context().name_taken(name, earlier->description(), earlier->name.at);
  bindings_.emplace(name.text, std::move(binding));
  order_.push_back(name.text);
  return {};
}

Result<> Frame::scoped(const Flow::Action& body) {
  const std::size_t names = order_.size();
  const int variables = variables_;
  KERNPORT_TRY(body());
  for (; order_.size() > names; order_.pop_back()) bindings_.erase(order_.back());
  flow.forget_variables_from(variables);
  return {};
}

Scope::LocalKind Frame::find_local(std::string_view name) const {
  const Binding* binding = find(name);
  if (binding == nullptr) return LocalKind::none;
  return binding->kind == Binding::shared ? LocalKind::array : LocalKind::value;
}

std::vector<std::string_view> Frame::local_names() const { return order_; }

Result<Value> Frame::read_local(Typing&, syntax::Name name, std::span<const Value> indices) {
  const Binding& binding = *find(name.text);
  if (binding.kind == Binding::variable)
    return generate(context(), binding.value.dimensions(), name.at,
                    [&](int component) { return *flow.find(binding.slot(component)); });
  if (binding.kind != Binding::shared) {
    if (const Literal* literal = binding.value.literal())
      return exact(context(), *literal, name.at);
    return binding.value;
  }
  const Local& array = draft->kernel.locals[static_cast<std::size_t>(binding.which)];
  KERNPORT_LET(operands, indices_into(typing, name, array.shape.size(), indices));
  return load({.operands = operands, .which = binding.which, .is_shared = true}, *binding.type,
              name.at);
}

Value Frame::load(Step step, Type type, Place at) {
  // The nearest place to a line that the array lacks would be in another cell's line.
  Guard has_line;
  for (int axis = 0; !step.is_shared && axis < std::ssize(step.operands); ++axis) {
    if (typing.graph()[step.operands[axis]].op != Op::index) continue;
    const Expr length = typing.make(Op::length, Type::i64, {},
                                    length_payload(context().field(step.which).grid, axis));
    has_line = both_guards(typing, has_line,
                           typing.make(Op::less, Type::boolean, {step.operands[axis], length}));
  }
  step.kind = Step::load;
  Expr expr = draft->steps.give(step, widened(type), both_guards(typing, flow.guard(), has_line));
  if (has_line)
    expr = typing.make(Op::select, widened(type),
                       {*has_line, expr, typing.constant(Literal(0), type)});
  return {Typed{expr, type}, at};
}

Result<Value> Frame::read_element(Typing&, const Cell& cell, std::span<const Value> indices) {
  if (draft == nullptr || !draft->stored_at_index.contains(cell.field))
    return Scope::read_element(typing, cell, indices);
  KERNPORT_LET(operands, indices_of(typing, cell, indices));
  return load({.operands = operands, .which = cell.field, .component = cell.component.value_or(0)},
              context().field(cell.field).type, cell.at);
}

Result<Value> Frame::read(Typing&, const Cell& cell) {
  if (draft == nullptr) return outside_->read(typing, cell);
  KERNPORT_LET(slot, draft->cells.slot_of(cell));
  const Value* stored = cell.as_it_began ? nullptr : draft->flow.find(slot);
  if (stored == nullptr) return draft->cells.read(slot, cell.at);
  draft->cells.note_read(slot);
  return Value{stored->form, cell.at, cell.field};
}

int Frame::axes(const Program& program) {
  return draft == nullptr ? outside_->axes(program) : draft->cells.axes();
}

Expr Frame::coordinate(Typing&, int axis) {
  return draft == nullptr ? outside_->coordinate(typing, axis) : draft->cells.coordinate(axis);
}

Result<Type> Frame::type_of_total(Typing&, int total, syntax::Name name) {
  if (draft == nullptr) return outside_->type_of_total(typing, total, name);
  const Total& read = context().program.totals[static_cast<std::size_t>(total)];
  if (is_reduction(read) && !draft->totals.settled.contains(total))
    draft->totals.assumed.emplace(total, read.type);
  return read.type;
}

// In a run-time loop, each round draws with another seed.
Result<Value> Frame::seed_of_draw(Typing&, const Value& seed) {
  if (draft == nullptr || draft->run_time_loops == 0 || seed.is_float()) return seed;
  // Odd, so no round repeats a seed, and large, so that neighbouring seeds stay apart.
  const Expr stride = typing.make(Op::constant, Type::u64, {}, 0x9E3779B97F4A7C15U);
  const int local = draft->steps.add_local({"draws", Type::u64, {}});
  const Expr so_far = draft->steps.fetch(local);
  draft->steps.assign(local, typing.make(Op::add, Type::u64, {so_far, stride}));
  KERNPORT_LET(bits, typing.cast(seed, Type::u64));
  return Value{Typed{typing.make(Op::add, Type::u64, {bits, so_far}), Type::u64}, seed.at};
}

std::uint64_t Frame::number_random_call(Place at) {
  if (draft == nullptr) return outside_->number_random_call(at);
  return draft->run_time_loops == 0 ? draft->draws.number(at) : draft->draws.number_further();
}

Result<std::vector<Expr>> indices_into(Typing& typing, syntax::Name name, std::size_t axes,
                                       std::span<const Value> written) {
  if (written.size() != axes)
    return typing.text().error(name.at, "{} has {}, so it takes {}, not {}", quote(name.text),
                               count_of(axes, "axis", "axes"), count_of(axes, "index", "indices"),
                               written.size());
  std::vector<Expr> indices;
  for (const Value& value : written) {
    if (value.is_float())
      return typing.text().error(value.at, "an index must be an integer; cast it with i64(...)");
    KERNPORT_LET(index, typing.cast(value, Type::i64));
    indices.push_back(index);
  }
  return indices;
}

}  // namespace kernport::codegen::language
