// What a kernel does in order, where a pure expression cannot say it.
#pragma once

#include <string>
#include <vector>

#include "codegen/ir/graph.hpp"

namespace kernport::codegen {

// On every device, so that results do not depend on it. Items are numbered in C order.
inline constexpr int subgroup_items = 32;

// A variable of each cell, or an array that a group shares. Both start at zero.
struct Local {
  std::string name;
  Type type = Type::f64;   // never narrow, but may be bool
  std::vector<int> shape;  // empty for a variable
};

// A step that gives a value is named by an Op::result, which may be used from there to the end of
// the step's own loop or branch. Bodies stand flat between their opening step and its `end`.
//
// Indices are i64, one for each axis. Off the array, a store or an update is dropped, the update
// gives 0, and a load takes the nearest cell.
struct Step {
  enum Kind : std::uint8_t {
    assign,   // variable `which` = (value)
    fetch,    // gives what variable `which` holds
    load,     // (indices…) gives what the array holds now, widened
    store,    // (value, indices…). The value has the array's own type
    update,   // as store, but atomically by `change`. Gives what was there before
    publish,  // total `which` = (value), for later kernels. Only in a kernel of one cell
    loop,     // (first, stop, step), all i64. Gives each value of Python's range; none if step is 0
    forever,  // a loop that only `leave` ends
    leave,    // the innermost loop
    when,     // (condition)
    otherwise,
    end,
    // The rest stand only in a kernel with a group, and all of its items reach them together.
    barrier,  // they see each other's stores to shared arrays after it
    shuffle,  // (value, i64 item of the subgroup, modulo its size) gives the value that it has
  };
  enum Change : std::uint8_t { add, min, max };

  Kind kind = end;
  std::vector<Expr> operands = {};
  int which = 0;  // a field, unless it is a variable or shared
  int component = 0;
  bool is_shared = false;
  Change change = add;
};

}  // namespace kernport::codegen
