#include "codegen/lower/writer.hpp"

#include <algorithm>

namespace kernport::codegen {

SymbolId Writer::parameter(const Argument& argument, Symbol::Kind kind, Name name) {
  const auto [entry, is_new] = parameters_.try_emplace(argument);
  if (is_new) {
    entry->second = add({kind, std::move(name), argument.type});
    function_.parameters.emplace_back(*entry);
  }
  return entry->second;
}

Value Writer::scalar(const Argument& argument, Name name) {
  return value_of(parameter(argument, Symbol::scalar, std::move(name)));
}

Value Writer::work_item(WorkItem which) {
  return values_.node(Op::work_item, Type::u32, {}, 4 * static_cast<std::uint64_t>(which), 1);
}

SymbolId Writer::variable(Name name, Value initial) {
  const SymbolId id = add({Symbol::variable, std::move(name), initial.type(), initial.lanes()});
  function_.body.push_back({Statement::declare, id, {initial.expr()}});
  return id;
}

SymbolId Writer::shared_array(Name name, Type type, int size, int lanes) {
  return add({Symbol::shared, std::move(name), type, lanes, size});
}

SymbolId Writer::private_array(Name name, Type type, int size) {
  return add({Symbol::array, std::move(name), type, 1, size});
}

SymbolId Writer::table(int which, Type type, const std::vector<std::uint64_t>& entries) {
  const auto [found, is_new] = tables_.try_emplace(which);
  if (is_new)
    found->second =
        add({Symbol::table, {.role = "table"}, type, 1, static_cast<int>(entries.size()), entries});
  return found->second;
}

Value Writer::current(SymbolId variable) {
  return read(variable, {}, ++variable_reads_, function_.symbols[position(variable)].lanes);
}

Value Writer::load(SymbolId array, Value index, int lanes) {
  const Symbol& symbol = function_.symbols[position(array)];
  if (lanes == 1 || !values_.dialect().find({"load", symbol.type, lanes}).empty())
    return read(array, {&index, 1}, 0, lanes);

  std::vector<Value> scalars(lanes);
  for (int lane = 0; lane < lanes; ++lane) scalars[lane] = load(array, index + lane);
  return values_.pack(scalars);
}

Value Writer::load_shared(SymbolId array, Value index) {
  return read(array, {&index, 1}, barriers_, function_.symbols[position(array)].lanes);
}

Value Writer::load_now(SymbolId array, Value index) {
  return evaluate(read(array, {&index, 1}, ++variable_reads_, 1));
}

Value Writer::atomic(std::string key, SymbolId array, Value index,
                     std::span<const Value> operands) {
  const SymbolId found = add({Symbol::variable, {.role = "found"}, operands[0].type()});
  function_.body.push_back({Statement::atomic, array, {index.expr()}, std::move(key), found});
  for (const Value operand : operands) function_.body.back().operands.push_back(operand.expr());
  return value_of(found);
}

Value Writer::shuffle(Value value, Value sender) {
  return evaluate(values_.node(Op::shuffle, value.type(), std::array{value, sender}, 0, 1));
}

Value Writer::named(Name name, Value value) {
  if (value.node().op == Op::pack)
    for (int lane = 0; lane < value.lanes(); ++lane) named(name, value.lane(lane));
  else
    function_.names.try_emplace(value.expr(), std::move(name));
  return value;
}

Value Writer::evaluate(Value value) {
  function_.body.push_back({Statement::evaluate, {}, {value.expr()}});
  return value;
}

void Writer::assign(SymbolId variable, Value value) {
  function_.body.push_back({Statement::assign, variable, {value.expr()}});
}

void Writer::store(SymbolId array, Value index, Value value, bool stream) {
  const auto offers = [&](std::string_view key) {
    return !values_.dialect().find({key, value.type(), value.lanes()}).empty();
  };
  if (value.lanes() > 1 && !offers("store")) {
    for (int lane = 0; lane < value.lanes(); ++lane) store(array, index + lane, value.lane(lane));
    return;
  }
  const auto kind = stream && offers("stream") ? Statement::stream : Statement::store;
  function_.body.push_back({kind, array, {index.expr(), value.expr()}});
}

void Writer::store_shared(SymbolId array, Value index, Value value) {
  function_.body.push_back({Statement::store, array, {index.expr(), value.expr()}});
}

void Writer::prefetch(SymbolId array, Value index) {
  if (!values_.dialect().find("prefetch").empty())
    function_.body.push_back({Statement::prefetch, array, {index.expr()}});
}

void Writer::barrier() {
  ++barriers_;
  function_.body.push_back({Statement::barrier});
}

Value Writer::open_loop(Name name, Value first, Value stop, Value step) {
  const SymbolId counter = add({Symbol::variable, std::move(name), first.type()});
  function_.body.push_back({Statement::loop, counter, {first.expr(), stop.expr(), step.expr()}});
  return value_of(counter);
}

SymbolId Writer::add(Symbol symbol) {
  function_.symbols.push_back(std::move(symbol));
  return SymbolId{static_cast<std::uint32_t>(function_.symbols.size() - 1)};
}

Value Writer::value_of(SymbolId symbol) {
  return values_.node(Op::symbol, function_.symbols[position(symbol)].type, {}, position(symbol),
                      1);
}

Value Writer::read(SymbolId symbol, std::span<const Value> index, std::uint64_t version,
                   int lanes) {
  return values_.node(Op::read, function_.symbols[position(symbol)].type, index,
                      version << 32U | position(symbol), lanes);
}

}  // namespace kernport::codegen
