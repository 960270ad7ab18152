// A kernel while it is being translated: what its statements and the functions that it calls share.
#pragma once

#include "codegen/language/meaning/kernels/cells.hpp"
#include "codegen/language/meaning/kernels/draws.hpp"
#include "codegen/language/meaning/kernels/steps.hpp"

namespace kernport::codegen::language {

// A reduction gets its type from the first kernel that reduces into it, which may come after
// those that read it.
struct TotalTypes {
  std::set<int> settled;
  std::map<int, Type> assumed;  // by reads before that
};

struct Draft {
  // `grid` is that of its fields, and `random_calls` are those of its own text, sorted.
  Draft(Typing& typing, Kernel& kernel, TotalTypes& totals, int grid,
        std::vector<Place> random_calls);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  Typing& typing;
  Kernel& kernel;
  TotalTypes& totals;
  Cells cells;
  Steps steps;
  Draws draws;
  Flow flow;               // of the kernel's own statements
  int run_time_loops = 0;  // around the current statement
  std::vector<std::pair<Value, std::string>> lets;
  std::vector<Slot> reductions;   // in the order of the text
  std::set<int> stored_at_index;  // fields, whose reads by index must then be steps too
  std::int64_t shared_bytes = 0;
};

// What a reduction is given by a cell that does not reach it.
Value identity_of(Typing& typing, const Slot& reduction);

}  // namespace kernport::codegen::language
