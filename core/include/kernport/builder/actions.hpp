// What `init`, `step` and `finish` list.
#pragma once

#include <kernport/builder/kernel.hpp>

namespace kernport::build {

// A kernel, or what a function below gives. Its expressions are computed each time that it runs.
class Action {
 public:
  Action(const KernelBuilder& kernel) : text_(kernel.draft_->refer_to(kernel.name())) {}
  Action(std::string text, const Exprs& operands)
      : text_(detail::pattern(std::move(text), operands)) {}

  const Expr& text() const { return text_; }

 private:
  Expr text_;
};

namespace detail {

inline Exprs texts_of(const std::vector<Action>& actions) {
  Exprs texts;
  for (const Action& action : actions) texts.push_back(action.text());
  return texts;
}

}  // namespace detail

// The data of the two fields changes names.
[[nodiscard]] inline Action swap(const Field& first, const Field& second) {
  return {"swap $, $", {first.spelling(), second.spelling()}};
}

// Changes a state.
[[nodiscard]] inline Action assign(const Place& state, const Expr& value) {
  return {"$ = $", {state.spelling(), value}};
}

// A field, a constant or a parameter, and what stands for it.
struct Replacement {
  Expr name;
  Expr value;
};

// Of a kernel or a named block: call(rhs, {{u, stage}, {weight, ratio(1, 2)}}).
[[nodiscard]] inline Action call(const Action& callee,
                                 const std::vector<Replacement>& replacements) {
  Exprs operands = callee.text();
  for (const auto& [name, value] : replacements)
    operands.push_back(detail::pattern("$ = $", {name, value}));
  return {"$(" + detail::slots(replacements.size()) + ')', operands};
}

[[nodiscard]] inline Action repeat(const Expr& count, const std::vector<Action>& actions) {
  return {"repeat $ $", {count, detail::braced(detail::texts_of(actions))}};
}

// The condition is tested after each round.
[[nodiscard]] inline Action until(const Expr& condition, const std::vector<Action>& actions) {
  return {"until $ $", {condition, detail::braced(detail::texts_of(actions))}};
}
[[nodiscard]] inline Action until(const Expr& condition, const Expr& most_rounds,
                                  const std::vector<Action>& actions) {
  return until(detail::pattern("$ at most $", {condition, most_rounds}), actions);
}

// Adds a row to the record of a state or a reduction. Builder::record takes any value.
[[nodiscard]] inline Action record(const Expr& name) { return {"record $", name}; }

}  // namespace kernport::build
