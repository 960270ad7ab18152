// Cuts a group's body into phases, in each of which one thread can run the items one after another.
//
// A step that the items take together stands between two phases: a barrier, a shuffle, and each
// part of a loop or branch that holds one. What a later phase needs of an earlier one waits in a
// slot, which is an array with an element for each item.
#pragma once

#include "codegen/ir/program.hpp"

namespace kernport::codegen {

struct Carried {
  Expr expr{};
  int slot = 0;
};

struct Phase {
  int first = 0;  // its steps
  int stop = 0;   // the one taken together after them, or the body's end
  std::vector<Carried> takes = {};
  std::vector<Carried> leaves = {};
  std::optional<int> sends = {};    // the slot for the shuffle at `stop`, unless none needs it
  std::vector<int> variables = {};  // that live and die in it
};

struct Phases {
  std::vector<Phase> in_order;
  std::vector<Type> slots;
  std::vector<int> lasting_variables;
};

// `nodes` are all that the kernel needs. Accesses are read in the first phase.
Phases cut_into_phases(const Kernel& kernel, std::span<const Expr> nodes);

}  // namespace kernport::codegen
