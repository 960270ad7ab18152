// The loop-level IR: a kernel with its schedule applied, ready to be printed in any dialect.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "codegen/ir/graph.hpp"

namespace kernport::codegen {

// The printer makes the user's part safe, joins the two, and keeps the result unique.
struct Name {
  std::string user;
  std::string role;
};

// What the host passes for one parameter of a function.
struct Argument {
  enum Kind : std::uint8_t {
    field,   // the buffer of field `which`
    offset,  // of its first cell, in elements
    stride,  // along `axis`
    component_stride,
    extent,            // of the grid along `axis`
    first,             // the first cell that kernel `which` of the launch covers along `axis`
    stop,              // one past the last
    march,             // how many planes a block of a fused sweep has
    block_count,       // along `axis`
    block_multiplier,  // with block_shift, divides by block_count
    block_shift,
    block_total,
    group_total,  // how many groups the kernel was launched with
    parameter,    // the program's parameter `which`
    clock,        // a buffer of one i64
    iteration,    // less the clock
    totals,       // the buffer of reductions
    scratch,      // a buffer of this type, for the rings of a fused sweep
  };

  Kind kind = field;
  Type type = Type::i64;
  int which = 0;
  int axis = 0;

  auto operator<=>(const Argument&) const = default;
};

enum class SymbolId : std::uint32_t {};

struct Symbol {
  enum Kind : std::uint8_t {
    scalar,    // a parameter
    input,     // a buffer that is only read, and that no other parameter writes
    output,    // a buffer that no other parameter reaches
    aliased,   // any other buffer
    shared,    // an array of `size` for each group, each of `lanes`
    variable,  // also a loop's counter
  };

  Kind kind = variable;
  Name name;
  Type type = Type::i64;
  int lanes = 1;
  int size = 0;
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
    loop,      // symbol from (first) below (stop) by (step)
    when,      // (condition)
    otherwise,
    end,
    barrier,  // all items of the group meet, and see each other's stores to shared arrays
    fence,    // streamed stores are visible after it
    comment,
  };

  Kind kind = end;
  SymbolId symbol{};
  std::vector<Expr> operands = {};
  std::string text = {};  // of a comment: never the user's
};

// Shared arrays that are carved from one store begin at multiples of this.
inline constexpr int shared_alignment = 16;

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
