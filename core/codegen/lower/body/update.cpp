#include "codegen/lower/body/update.hpp"

#include "codegen/lower/arithmetic.hpp"

namespace kernport::codegen {
namespace {

Value changed(Value held, Step::Change change, Value value) {
  constexpr std::array ops = {Op::add, Op::min, Op::max};
  return compute(ops[change], held, value);
}

Value with_same_bits(Value value, Type type) {
  return is_float(value.type()) || is_float(type) ? value.as(type) : value.to(type);
}

// Bits are compared, since a NaN equals nothing. The first guess stands in for a plain load, which
// would race. An element that the change would leave as it is needs no second attempt.
Value update_by_exchanges(Writer& writer, SymbolId array, Value index, Step::Change change,
                          Value value) {
  const Type word = unsigned_like(value.type());
  const auto after = [&](Value bits) {
    return with_same_bits(changed(with_same_bits(bits, value.type()), change, value), word);
  };
  writer.evaluate(index);
  writer.evaluate(value);
  const SymbolId held = writer.variable({.role = "held"}, writer.values().integer(word, 0));
  writer.open_forever();
  const Value guess = writer.evaluate(writer.named({.role = "guess"}, writer.current(held)));
  const Value found = writer.atomic(key_for(writer.symbol(array), "atomic.compare_exchange"), array,
                                    index, std::array{guess, after(guess)});
  writer.assign(held, found);
  writer.when(equal(found, guess) || equal(found, after(found)), [&] { writer.leave(); });
  writer.end();
  return with_same_bits(writer.current(held), value.type());
}

}  // namespace

Value write_update(Writer& writer, SymbolId array, Value index, Step::Change change, Value value) {
  if (writer.symbol(array).kind == Symbol::array) {
    const Value held = writer.load_now(array, index);
    writer.store(array, index, changed(held, change, value));
    return held;
  }
  constexpr std::array actions = {"atomic.add", "atomic.min", "atomic.max"};
  const std::string key = key_for(writer.symbol(array), actions[change]);
  if (writer.values().dialect().find({key, value.type()}).empty())
    return update_by_exchanges(writer, array, index, change, value);
  return writer.atomic(key, array, index, {&value, 1});
}

}  // namespace kernport::codegen
