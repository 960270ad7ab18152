// Takes a problem from the caller, and checks all of it that is not kernel text.
#pragma once

#include <cstddef>
#include <kernport/lbm.hpp>

namespace kernport::lbm {

inline constexpr std::uint32_t most_boundaries = 255;

// The result names its lattice.
[[nodiscard]] Result<Problem> read_problem(const kernport_lbm_problem* theirs, std::size_t rank);

[[nodiscard]] Result<> check_viscosity(double viscosity);

// Whether the fluid cells next to it need more than the step of every cell.
inline bool is_listed(const Boundary& boundary) {
  return !boundary.distance.empty() || !boundary.velocity.empty() || !boundary.pressure.empty();
}

}  // namespace kernport::lbm
