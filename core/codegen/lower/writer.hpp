// Writes a Function, statement by statement.
#pragma once

#include <map>

#include "codegen/ir/function.hpp"
#include "codegen/lower/hoist.hpp"
#include "codegen/lower/value.hpp"

namespace kernport::codegen {

class Writer {
 public:
  Writer(Function& function, const Dialect& dialect)
      : function_(function), values_(function.graph, dialect) {}

  Values& values() { return values_; }

  // A parameter exists from its first use, so a function takes only what it needs.
  SymbolId parameter(const Argument& argument, Symbol::Kind kind, Name name);
  Value scalar(const Argument& argument, Name name);
  Value work_item(WorkItem which);

  SymbolId variable(Name name, Value initial);
  SymbolId shared_array(Name name, Type type, int size, int lanes = 1);
  SymbolId private_array(Name name, Type type, int size);
  // One for each of the program's, from its first use.
  SymbolId table(int which, Type type, const std::vector<std::uint64_t>& entries);
  Symbol symbol(SymbolId id) const { return function_.symbols[position(id)]; }
  // What a variable holds now.
  Value current(SymbolId variable);
  // Loads from a buffer are shared by value: it must not change under them.
  Value load(SymbolId array, Value index, int lanes = 1);
  // One element, with all its lanes. These are not shared across a barrier.
  Value load_shared(SymbolId array, Value index);
  // What an element of any buffer or array holds here, whatever is stored later.
  Value load_now(SymbolId array, Value index);
  // Changes an element by the dialect's entry of this key, and gives what it held.
  Value atomic(std::string key, SymbolId array, Value index, std::span<const Value> operands);
  // The value as another item of the subgroup has it. All items must get here.
  Value shuffle(Value value, Value sender);

  // Gives the value a name in the source.
  Value named(Name name, Value value);
  // Computes it here, before any later store.
  Value evaluate(Value value);
  void assign(SymbolId variable, Value value);
  void store(SymbolId array, Value index, Value value, bool stream = false);
  void store_shared(SymbolId array, Value index, Value value);
  // Does nothing in a dialect that cannot.
  void prefetch(SymbolId array, Value index);
  void barrier();
  void subgroup_barrier() { function_.body.push_back({Statement::subgroup_barrier}); }
  void fence() { function_.body.push_back({Statement::fence}); }
  void comment(std::string text) {
    function_.body.push_back({.kind = Statement::comment, .text = std::move(text)});
  }

  // Loops and branches piece by piece, for what is nested as deep as a user likes.
  Value open_loop(Name name, Value first, Value stop, Value step);
  void open_forever() { function_.body.push_back({Statement::forever}); }
  void open_when(Value holds) { function_.body.push_back({Statement::when, {}, {holds.expr()}}); }
  void open_otherwise() { function_.body.push_back({Statement::otherwise}); }
  void leave() { function_.body.push_back({Statement::leave}); }
  void end() { function_.body.push_back({Statement::end}); }

  void loop(Name name, Value first, Value stop, Value step, const auto& body) {
    body(open_loop(std::move(name), first, stop, step));
    end();
  }

  // The same, with all that does not change in it computed before it.
  void tight_loop(Name name, Value first, Value stop, Value step, const auto& body) {
    const std::size_t opening = function_.body.size();
    loop(std::move(name), first, stop, step, body);
    hoist_invariants(function_, opening);
  }

  void when(Value condition, const auto& body) {
    if (const auto holds = condition.known()) {
      if (*holds != 0) body();
      return;
    }
    open_when(condition);
    body();
    end();
  }

  void when(Value condition, const auto& body, const auto& otherwise) {
    if (const auto holds = condition.known()) return *holds != 0 ? body() : otherwise();
    when(condition, [&] {
      body();
      open_otherwise();
      otherwise();
    });
  }

 private:
  SymbolId add(Symbol symbol);
  Value value_of(SymbolId symbol);
  Value read(SymbolId symbol, std::span<const Value> index, std::uint64_t version, int lanes);

  Function& function_;
  Values values_;
  std::map<Argument, SymbolId> parameters_;
  std::map<int, SymbolId> tables_;
  std::uint64_t variable_reads_ = 0;
  std::uint64_t barriers_ = 0;
};

}  // namespace kernport::codegen
