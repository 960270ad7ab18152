// Chooses how to fuse steps from what they touch and what the device has, never from their text.
#pragma once

#include "codegen/fuse/estimate.hpp"

namespace kernport::codegen {

struct Candidate {
  Fusion fusion;
  Estimate estimate;
};

// The schedules that follow the request and can work, the most promising first. If there is none,
// the error says what stands in the way.
[[nodiscard]] Result<std::vector<Candidate>> rank_fusions(const FusedTask& task,
                                                          const FusionRequest& request);

// The error for a request whose steps meet this obstacle.
[[nodiscard]] Failure cannot_fuse(int steps, Error obstacle);

}  // namespace kernport::codegen
