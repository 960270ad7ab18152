// Small vectors and matrices. `matmul` is among the operators.
#pragma once

#include <kernport/builder/expression.hpp>

namespace kernport::build {

// vec({x, y}), or of any range of values or numbers. A matrix is a vector of its rows.
[[nodiscard]] inline Expr vec(const Exprs& components) {
  return detail::pattern('[' + detail::slots(components.size()) + ']', components);
}
[[nodiscard]] inline Expr mat(const std::vector<Exprs>& rows) {
  Exprs vectors;
  for (const Exprs& row : rows) vectors.push_back(vec(row));
  return vec(vectors);
}

[[nodiscard]] inline Expr dot(const Expr& a, const Expr& b) { return detail::call("dot", {a, b}); }
[[nodiscard]] inline Expr cross(const Expr& a, const Expr& b) {
  return detail::call("cross", {a, b});
}
[[nodiscard]] inline Expr outer(const Expr& a, const Expr& b) {
  return detail::call("outer", {a, b});
}
[[nodiscard]] inline Expr len(const Expr& a) { return detail::call("len", a); }
[[nodiscard]] inline Expr any(const Expr& a) { return detail::call("any", a); }
[[nodiscard]] inline Expr all(const Expr& a) { return detail::call("all", a); }
[[nodiscard]] inline Expr norm(const Expr& a) { return detail::call("norm", a); }
[[nodiscard]] inline Expr transpose(const Expr& a) { return detail::call("transpose", a); }
[[nodiscard]] inline Expr trace(const Expr& a) { return detail::call("trace", a); }
[[nodiscard]] inline Expr det(const Expr& a) { return detail::call("det", a); }
[[nodiscard]] inline Expr inverse(const Expr& a) { return detail::call("inverse", a); }

}  // namespace kernport::build
