// Whether a run's steps are fused, and under which schedule.
#pragma once

#include "codegen/fuse/choose.hpp"

namespace kernport::grid {

struct Decision {
  codegen::Estimate plain;
  std::vector<codegen::Candidate> candidates;  // the best first; none if the steps stay plain
  std::string reason;
  // If a longer run would be fused: from how many steps on.
  std::optional<std::uint64_t> pays_from = {};
};

// A request that names its steps is followed, or is an error. `steps` counts earlier runs too.
[[nodiscard]] Result<Decision> decide(const codegen::FusedTask& task,
                                      const codegen::FusionRequest& request, std::uint64_t steps);

// The error for a request whose steps meet this obstacle.
[[nodiscard]] Failure cannot_fuse(int steps, Error obstacle);

}  // namespace kernport::grid
