// Finite differences of any value.
#pragma once

#include <kernport/builder/expression.hpp>
#include <optional>

namespace kernport::build {

// The named arguments, as in diff(u, 0, {.n = 2, .order = 8, .h = spacing}).
struct Difference {
  std::optional<Expr> n = {};
  std::optional<Expr> order = {};
  std::optional<Expr> h = {};
};

namespace detail {

inline Expr difference(const char* function, Exprs arguments, const Difference& named) {
  return call(function, std::move(arguments),
              {{"n", named.n}, {"order", named.order}, {"h", named.h}});
}

}  // namespace detail

#define KERNPORT_ONE_AXIS(name)                                                           \
  [[nodiscard]] inline Expr name(const Expr& x, int axis, const Difference& named = {}) { \
    return detail::difference(#name, {x, axis}, named);                                   \
  }
#define KERNPORT_ALL_AXES(name)                                                 \
  [[nodiscard]] inline Expr name(const Expr& x, const Difference& named = {}) { \
    return detail::difference(#name, x, named);                                 \
  }

KERNPORT_ONE_AXIS(diff)
KERNPORT_ONE_AXIS(forward_diff)
KERNPORT_ONE_AXIS(backward_diff)
KERNPORT_ALL_AXES(grad)
KERNPORT_ALL_AXES(div)
KERNPORT_ALL_AXES(curl)
KERNPORT_ALL_AXES(laplacian)
KERNPORT_ALL_AXES(face_grad)
KERNPORT_ALL_AXES(face_mean)
KERNPORT_ALL_AXES(flux_div)
KERNPORT_ALL_AXES(cell_mean)

#undef KERNPORT_ONE_AXIS
#undef KERNPORT_ALL_AXES

[[nodiscard]] inline Expr upwind_diff(const Expr& x, int axis, const Expr& velocity,
                                      const Difference& named = {}) {
  return detail::difference("upwind_diff", {x, axis, velocity}, named);
}

}  // namespace kernport::build
