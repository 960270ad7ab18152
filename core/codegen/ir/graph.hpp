// Pure, typed expressions, shared by value in an arena. Operands come before their users, so a
// loop over the nodes is a walk in dependency order and nothing needs recursion.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "codegen/ir/type.hpp"

namespace kernport::codegen {

// Unless a line says otherwise, operands have the node's type, which is f32, f64, i32, i64, u32 or
// u64, and the meaning is the language's.
enum class Op : std::uint8_t {
  constant,   // payload: the bits of the type, zero-extended. Also bool
  parameter,  // payload: which of the program's. Has widened(its type), or f32 or f64 if untyped
  access,     // payload: which of the kernel's. Has widened(the field's type)
  index,      // payload: the axis. i64
  extent,     // payload: the axis. i64
  iteration,  // i64
  uniform,    // (u64 seed), payload: which random call of the kernel this is. f32 or f64. An
              // i64 for each axis may follow, to stand for the cell
  normal,     // as uniform
  total,      // payload: which of the program's, as it was when the kernel began. Has its type
  length,     // payload: a grid times max_rank, plus an axis. i64
  gather,     // (an i64 for each of the program's axes, or the array's). payload: which of the
              // kernel's `gathered`. Has widened(the field's type)
  sample,     // (what software interpolates, any gather from the same source, coordinates…), all
              // f32. In lowered code (a texture's symbol, coordinates…), payload: how many axes
  entry,      // (an i32 in range). payload: which of the program's tables
  result,     // payload: which step of the kernel's body gave it

  // Between any two types, narrow ones too. To a float it rounds once, from
  // float to integer it saturates, between integers it wraps, and to bool it is `!= 0`.
  convert,
  negate,
  add,
  subtract,
  multiply,
  divide,  // floats only
  floor_divide,
  modulo,
  abs,
  min,
  max,
  bit_not,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,  // for both shifts a negative count shifts every bit out, as a large one does
  shift_right,
  less,  // the four comparisons give bool
  less_equal,
  equal,
  not_equal,
  logical_not,  // the three logical operations take and give bool
  logical_and,
  logical_or,
  select,  // (bool, if true, if false). Also bool
  call,    // payload: which of `functions`, which says what types it takes, narrow ones too

  // Only in lowered code.
  symbol,     // payload: which of the function's
  read,       // (), or (index). payload: a symbol, and above bit 32 the version of what it holds
  work_item,  // payload: a WorkItem times 4, plus the axis. u32
  quotient,   // of integers, toward zero
  remainder,
  bitcast,
  from_half,  // u16 to f32
  to_half,    // f32 to u16
  splat,      // one scalar in every lane
  pack,       // one scalar for each lane
  lane,       // payload: which lane of the operand
  shuffle,    // (value, u32 item of the subgroup)
  slide,      // (low, high), payload: the first of the lanes that it takes from the two in a row
};

// A node of a graph.
enum class Expr : std::uint32_t {};

struct Node {
  Op op;
  Type type;
  std::uint8_t lanes;
  std::uint8_t operand_count;
  std::uint32_t first_operand;
  std::uint64_t payload;
};

class Graph {
 public:
  // The one node with these parts.
  Expr make(Op op, Type type, std::span<const Expr> operands, std::uint64_t payload = 0,
            int lanes = 1);
  Expr make(Op op, Type type, std::initializer_list<Expr> operands = {}, std::uint64_t payload = 0,
            int lanes = 1) {
    return make(op, type, std::span(operands.begin(), operands.size()), payload, lanes);
  }

  Node operator[](Expr expr) const { return nodes_[position(expr)]; }
  Expr operand(Expr expr, int which) const {
    return operands(expr)[static_cast<std::size_t>(which)];
  }
  // Valid until the next `make`.
  std::span<const Expr> operands(Expr expr) const {
    const Node& node = nodes_[position(expr)];
    return std::span(operands_).subspan(node.first_operand, node.operand_count);
  }
  std::size_t size() const { return nodes_.size(); }

  // The roots and all that they depend on, in dependency order.
  std::vector<Expr> reachable(std::span<const Expr> roots) const;

  static std::size_t position(Expr expr) { return static_cast<std::size_t>(expr); }

 private:
  // A node's position plus one, or 0 for none.
  using Link = std::uint32_t;
  struct Entry {
    std::uint32_t hash = 0;
    Link link = 0;
  };

  bool is(Link link, const Node& node, std::span<const Expr> operands) const;
  // Where the node is linked, or is to be.
  Link& link_for(const Node& node, std::span<const Expr> operands);
  void grow_table();

  std::vector<Node> nodes_;
  std::vector<Expr> operands_;
  // By node: the first to have it as its latest operand. That finds most nodes with no visit to the
  // table, which in a large graph would miss the processor's caches.
  std::vector<Link> first_users_;
  std::vector<Entry> table_;  // of all others, by open addressing
  std::size_t entries_ = 0;
};

}  // namespace kernport::codegen
