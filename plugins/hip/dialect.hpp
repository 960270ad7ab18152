// How generated kernels are spelt in HIP C++.
#pragma once

#include <kernport/sdk/dialect.hpp>

#include "driver/platform.hpp"

namespace kernport::hip {

// The target's helpers define those of shared/cuda_family/dialect.hpp, a correctly rounded
// kp_sqrt(float), and kp_resident(items, groups), the second argument of __launch_bounds__.
[[nodiscard]] sdk::Dialect make_dialect(const Target& target);

}  // namespace kernport::hip
