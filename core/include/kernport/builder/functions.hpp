// Where and when a cell is, random numbers, and reductions.
#pragma once

#include <kernport/builder/math.hpp>

namespace kernport::build {

[[nodiscard]] inline Expr pi() { return detail::pattern("pi", {}, "pi"); }
[[nodiscard]] inline Expr index(int axis) { return detail::call("index", {axis}); }
[[nodiscard]] inline Expr extent(int axis) { return detail::call("extent", {axis}); }
[[nodiscard]] inline Expr local_index(int axis) { return detail::call("local_index", {axis}); }
[[nodiscard]] inline Expr group_index(int axis) { return detail::call("group_index", {axis}); }
[[nodiscard]] inline Expr subgroup_index() { return detail::call("subgroup_index", {}); }
[[nodiscard]] inline Expr entry() { return detail::call("entry", {}); }
[[nodiscard]] inline Expr iteration() { return detail::call("iteration", {}); }

namespace detail {

inline Expr draw(const char* function, const Expr& seed) {
  Expr drawn = call(function, {seed});
  drawn.node()->draw = ++draw_count;
  return drawn;
}

}  // namespace detail

// Each call is a draw of its own. An Expr that holds one is the same draw wherever it is used.
[[nodiscard]] inline Expr uniform(const Expr& seed) { return detail::draw("uniform", seed); }
[[nodiscard]] inline Expr normal(const Expr& seed) { return detail::draw("normal", seed); }

// What KernelBuilder::reduce takes. Anywhere else it combines the components of a vector.
struct Reduction {
  const char* reducer;
  Expr value;

  operator Expr() const { return detail::call(reducer, value); }
};

[[nodiscard]] inline Reduction sum(const Expr& x) { return {"sum", x}; }
[[nodiscard]] inline Reduction product(const Expr& x) { return {"product", x}; }
[[nodiscard]] inline Reduction min(const Expr& x) { return {"min", x}; }
[[nodiscard]] inline Reduction max(const Expr& x) { return {"max", x}; }

}  // namespace kernport::build
