// The loop-level IR: a kernel with its schedule applied, ready to be printed in any dialect.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "codegen/ir/argument.hpp"
#include "codegen/ir/graph.hpp"

namespace kernport::codegen {

// The printer makes the user's part safe, joins the two, and keeps the result unique.
struct Name {
  std::string user;
  std::string role;
};

enum class SymbolId : std::uint32_t {};

struct Symbol {
  enum Kind : std::uint8_t {
    scalar,    // a parameter
    input,     // a buffer that is only read, and that no other parameter writes
    output,    // a buffer that no other parameter reaches
    aliased,   // any other buffer
    texture,   // a parameter that is sampled
    shared,    // an array of `size` for each group, each of `lanes`
    array,     // an array of `size` for each call or work item
    table,     // an array of the constants in `entries`
    variable,  // also a loop's counter, and what an atomic found
  };

  Kind kind = variable;
  Name name;
  Type type = Type::i64;
  int lanes = 1;
  int size = 0;
  std::vector<std::uint64_t> entries = {};
};

enum class WorkItem : std::uint8_t { group_id, item_id };

// Bodies stand flat between their opening statement and its `end`.
struct Statement {
  enum Kind : std::uint8_t {
    evaluate,  // (value), here and not later
    declare,   // symbol = (value)
    assign,    // symbol = (value)
    store,     // symbol[(index)] = (value)
    stream,    // as store, past the caches
    prefetch,  // symbol[(index)], which may lie outside it
    atomic,    // `found` = symbol[(index)], which the dialect's entry `text` changes by (values…)
    loop,      // symbol from (first) below (stop) by (step)
    forever,
    leave,  // the innermost loop
    when,   // (condition)
    otherwise,
    end,
    barrier,           // all items of the group meet, and see each other's stores to shared arrays
    subgroup_barrier,  // what its items have read before it, no store after it can change
    fence,             // streamed stores are visible after it
    comment,
  };

  Kind kind = end;
  SymbolId symbol{};
  std::vector<Expr> operands = {};
  std::string text = {};  // never the user's
  SymbolId found{};
};

// Shared arrays that are carved from one store begin at multiples of this.
inline constexpr int shared_alignment = 16;

constexpr bool is_buffer(const Symbol& symbol) {
  return symbol.kind >= Symbol::input && symbol.kind <= Symbol::aliased;
}

// The room that an array takes, up to where the next may begin.
constexpr std::int64_t bytes_of(const Symbol& array) {
  return (std::int64_t{array.size} * array.lanes * size_of(array.type) + shared_alignment - 1) &
         -shared_alignment;
}

// The dialect's key for doing this to a buffer or an array.
inline std::string key_for(const Symbol& symbol, std::string_view action) {
  std::string key = is_buffer(symbol) ? "" : symbol.kind == Symbol::shared ? "shared." : "array.";
  return key.append(action);
}

struct Function {
  Name name;
  int group_items = 1;
  int resident_groups = 0;
  int carved_bytes = 0;  // if not 0, its shared arrays lie in so much memory that the launch gives
  bool is_huge = false;  // too long for a compiler to optimise
  Graph graph;
  std::vector<Symbol> symbols;
  std::vector<std::pair<Argument, SymbolId>> parameters;
  std::vector<Statement> body;
  std::unordered_map<Expr, Name> names;  // of values that deserve one
};

constexpr std::size_t position(SymbolId symbol) { return static_cast<std::size_t>(symbol); }

// The symbol that a node of Op::symbol or Op::read names.
constexpr SymbolId symbol_of(const Node& node) {
  return SymbolId{static_cast<std::uint32_t>(node.payload)};
}

}  // namespace kernport::codegen
