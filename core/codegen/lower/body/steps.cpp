#include "codegen/lower/body/steps.hpp"

#include "codegen/lower/body/nesting.hpp"
#include "codegen/lower/body/update.hpp"
#include "codegen/lower/conversion.hpp"
#include "codegen/lower/narrow.hpp"
#include "codegen/lower/totals.hpp"

namespace kernport::codegen {
namespace {

// How many values Python's range has. Unsigned, so that no distance overflows.
Value count_of_range(Value first, Value stop, Value step) {
  const auto word = [](Value value) { return value.to(Type::u64); };
  const Value rises = step > 0;
  const Value distance = select(rises, word(stop) - word(first), word(first) - word(stop));
  const Value stride = select(rises, word(step), -word(step));
  return select((rises && first < stop) || (step < 0 && first > stop),
                (distance - 1) / greater(stride, 1) + 1, distance.like(0));
}

}  // namespace

Homes::Homes(const Frame& frame)
    : locals(frame.kernel().locals.size()),
      results(frame.kernel().body.size()),
      early(values_needed_early(frame.kernel(), frame.footprint().nodes)) {
  for (const Expr expr : frame.footprint().nodes)
    if (const Node node = frame.kernel().graph[expr]; node.op == Op::result)
      results[node.payload] = expr;
}

Value load_element(Writer& writer, SymbolId array, Value index, Type type) {
  return convert(writer.load_now(array, index), element_type(type), type);
}

void store_element(Writer& writer, SymbolId array, Value index, Value value) {
  writer.store(array, index, convert(value, value.type(), element_type(value.type())));
}

void declare_variable(const Frame& frame, Homes& homes, int which) {
  const Local& local = frame.kernel().locals[which];
  Writer& writer = frame.writer();
  homes.locals[which] = writer.variable({local.name}, writer.values().bits(local.type, 0));
}

void declare_variables(const Frame& frame, Homes& homes) {
  for (int which = 0; which < std::ssize(homes.locals); ++which)
    if (frame.kernel().locals[which].shape.empty()) declare_variable(frame, homes, which);
}

void StepWriter::write(std::size_t which) {
  for (const Expr expr : homes_.early[which]) writer_.evaluate(values_.need(expr));
  const std::optional<Expr> result = homes_.results[which];
  const std::optional<Value> value = perform(frame_.kernel().body[which], result.has_value());
  if (result) values_.give(*result, *value);
}

std::optional<Value> StepWriter::perform(const Step& step, bool is_needed) {
  const auto operand = [&] { return values_.need(step.operands[0]); };
  switch (step.kind) {
    case Step::fetch: return is_needed ? std::optional(fetch(step.which)) : std::nullopt;
    case Step::load: return is_needed ? std::optional(load(step)) : std::nullopt;
    case Step::update: return update(step, is_needed);
    case Step::loop: return open_loop(step);
    case Step::assign: assign(step.which, operand()); break;
    case Step::store: store(step); break;
    case Step::publish: store_total(frame_.index(step.which), operand(), writer_); break;
    case Step::forever: writer_.open_forever(); break;
    case Step::leave: writer_.leave(); break;
    case Step::when: writer_.open_when(operand()); break;
    case Step::otherwise: writer_.open_otherwise(); break;
    case Step::end: writer_.end(); break;
    case Step::barrier:
    case Step::shuffle: break;
  }
  return std::nullopt;
}

// The counter is the value itself where it rises and cannot overflow past the stop.
Value StepWriter::open_loop(const Step& step) {
  const Bounds& bounds = *frame_.bounds();
  const Value first = values_.need(step.operands[0]);
  const Value stop = values_.need(step.operands[1]);
  const Value by = values_.need(step.operands[2]);
  const Bound ends = bounds[step.operands[1]];
  const Bound strides = bounds[step.operands[2]];
  const Name name{.role = "counter"};

  if (strides.low > 0 && bounds[step.operands[0]].fits(Type::i32) && ends.fits(Type::i32) &&
      strides.fits(Type::i32) && Bound{0, ends.high - 1 + strides.high}.fits(Type::i32)) {
    const auto narrow = [](Value value) { return narrowest(value).to(Type::i32); };
    return writer_.open_loop(name, narrow(first), narrow(stop), narrow(by)).to(Type::i64);
  }
  if (by.known() == 1) return writer_.open_loop(name, first, stop, by);

  const Value count =
      writer_.evaluate(writer_.named({.role = "turns"}, count_of_range(first, stop, by)));
  const Value turn = writer_.open_loop({.role = "turn"}, count.like(0), count, count.like(1));
  return writer_.named(name, (first.to(Type::u64) + turn * by.to(Type::u64)).to(Type::i64));
}

void StepWriter::assign(int variable, Value value) {
  const SymbolId home = homes_.locals[variable];
  if (writer_.symbol(home).kind == Symbol::array) return store_element(writer_, home, item_, value);
  writer_.assign(home, value);
}

Value StepWriter::fetch(int variable) {
  const SymbolId home = homes_.locals[variable];
  if (writer_.symbol(home).kind != Symbol::array) return writer_.evaluate(writer_.current(home));
  return load_element(writer_, home, item_, frame_.kernel().locals[variable].type);
}

Value StepWriter::load(const Step& step) {
  const Location at = location(step);
  if (step.is_shared)
    return load_element(writer_, at.buffer, at.nearest, frame_.kernel().locals[step.which].type);
  return widen_cell(writer_.load_now(at.buffer, at.nearest),
                    frame_.program().fields[step.which].type);
}

void StepWriter::store(const Step& step) {
  Value value = values_.need(step.operands[0]);
  if (value.type() == Type::boolean && !step.is_shared)
    value = convert(value, Type::boolean, Type::u8);
  const Location at = location(step);
  if (!at.inside.known()) writer_.evaluate(value);
  writer_.when(at.inside, [&] { store_element(writer_, at.buffer, at.index, value); });
}

std::optional<Value> StepWriter::update(const Step& step, bool is_needed) {
  const Value value = writer_.evaluate(values_.need(step.operands[0]));
  const Location at = location(step);
  std::optional<SymbolId> before;
  if (is_needed) before = writer_.variable({.role = "before"}, value.like(0));
  writer_.when(at.inside, [&] {
    const Value held = write_update(writer_, at.buffer, at.index, step.change, value);
    if (before) writer_.assign(*before, held);
  });
  if (!before) return std::nullopt;
  return writer_.evaluate(writer_.current(*before));
}

Location StepWriter::location(const Step& step) {
  const std::span<const Expr> indices = indices_of(step);
  std::vector<Value> values;
  for (const Expr index : indices) values.push_back(values_.need(index));
  if (!step.is_shared) return locate(frame_, step.which, step.component, values);

  const Value zero = writer_.values().integer(Type::i32, 0);
  Location at{homes_.locals[step.which], zero, zero, writer_.values().truth(true)};
  for (std::size_t axis = 0; axis < indices.size(); ++axis) {
    const int length = frame_.kernel().locals[step.which].shape[axis];
    const Value index = narrowest(values[axis]);
    const bool is_safe = (*frame_.bounds())[indices[axis]].lies_in({0, length - 1});
    const Value nearest = is_safe ? index : lesser(greater(index, 0), length - 1);
    at.nearest = at.nearest * length + nearest.to(Type::i32);
    if (!is_safe) at.inside = at.inside && index.to(unsigned_like(index.type())) < length;
  }
  at.index = at.nearest;
  return at;
}

Evaluation write_body(const Frame& frame, const Cells& cells) {
  const Kernel& kernel = frame.kernel();
  Homes homes(frame);
  declare_variables(frame, homes);
  Evaluation values(frame, kernel, {}, cells);
  StepWriter steps(frame, homes, values);
  for (std::size_t which = 0; which < kernel.body.size(); ++which) steps.write(which);
  return values;
}

}  // namespace kernport::codegen
