// What changes from one statement to the next. Every branch is followed, and where branches meet,
// selects choose between what they left. So conditions and early exits stay pure expressions.
#pragma once

#include <functional>

#include "codegen/language/meaning/statements/slots.hpp"
#include "codegen/language/meaning/values/typing.hpp"

namespace kernport::codegen::language {

// A bool node, or none for always.
using Guard = std::optional<Expr>;

struct Condition {
  Guard guard = {};
  std::optional<int> stored_field = {};  // as of a Value
};

Guard both_guards(Typing& typing, Guard a, Guard b);
Result<Condition> condition_of(Typing& typing, const Value& value);
Condition opposite(Typing& typing, const Condition& condition);
// Where literals decide it.
std::optional<bool> outcome_of(const Graph& graph, const Condition& condition);

class Flow {
 public:
  using Action = std::function<Result<>()>;
  // What a cell or a reduction holds where no statement has set it.
  using Untouched = std::function<Result<Value>(const Slot&, Place)>;

  struct Path {
    Slots slots;
    // From the start of its region only, so that offsets on a function's value move nothing else.
    Condition taken;
    bool has_ended = false;
  };

  // The branches of one `if` that have been followed.
  struct Fork {
    Condition taken;
    std::size_t exits = 0;
    std::vector<std::pair<Condition, Path>> branches = {};
  };

  Flow(Typing& typing, Untouched untouched, Guard outer = {})
      : typing_(typing), untouched_(std::move(untouched)), outer_(outer) {}

  const Slots& slots() const { return path_.slots; }
  const Value* find(const Slot& slot) const { return path_.slots.find(slot); }
  // None for a function's result before its `return`.
  Result<std::optional<Value>> value_of(const Slot& slot, Place at) const;
  void set(const Slot& slot, Value value);
  void forget_variables_from(int first);

  bool has_ended() const { return path_.has_ended; }
  // Where the current statement runs, within the innermost run-time loop.
  Guard guard() const;
  void restrict_to(Guard guard) { outer_ = guard; }

  Fork fork() const { return {path_.taken, exits_.size()}; }
  // Follows the body where the condition holds, and then goes on where it does not.
  Result<> branch(Fork& fork, const Condition& condition, const Action& body);
  Result<> join(Fork fork, Place at);
  // An `if` with one branch.
  Result<> when(const Condition& condition, Place at, const Action& body);

  // A function or an unrolled loop, at whose end the paths that `leave` it meet again.
  Result<> region(Place at, const Action& body);
  void leave();

  // A round of a run-time loop, which leaves no trace. `end` is for a path that a Step takes away.
  Result<> round(const Action& body);
  void end() { path_.has_ended = true; }

 private:
  // The current path is where the condition fails.
  Result<> merge(const Condition& condition, Path other, Place at);
  Result<Value> merged(const Slot& slot, const Condition& condition, const Value& if_so,
                       const Value& if_not, Place at);

  Typing& typing_;
  Untouched untouched_;
  Guard outer_;  // where the region runs
  Path path_;
  std::vector<Path> exits_;
  std::size_t versions_ = 0;
};

}  // namespace kernport::codegen::language
