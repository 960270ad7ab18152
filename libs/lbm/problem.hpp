// Takes a problem from the caller, and checks all of it that is not kernel text.
#pragma once

#include <cstddef>
#include <kernport/lbm.hpp>

namespace kernport::lbm {

inline constexpr std::uint32_t most_boundaries = 255;

// The result names its lattice.
[[nodiscard]] Result<Problem> read_problem(const kernport_lbm_problem* theirs, std::size_t rank);

// A number of the method, which the caller may set between runs.
struct Parameter {
  const char* name;
  double value;
  bool may_be_zero = false;
};

std::vector<Parameter> parameters_of(const Problem& problem);
[[nodiscard]] Result<> check(const Parameter& parameter);

// Whether the fluid cells next to it need more than the step of every cell.
inline bool is_listed(const Boundary& boundary) {
  return !boundary.distance.empty() || !boundary.velocity.empty() || !boundary.pressure.empty();
}

}  // namespace kernport::lbm
