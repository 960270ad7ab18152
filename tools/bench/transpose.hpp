// Measures the tiled transpose of examples/.
#pragma once

#include "bench/timing.hpp"
#include "bench/workloads.hpp"

namespace kernport::bench {

// In GLUP/s. It is an error unless every cell lands in its place.
[[nodiscard]] Result<Figure> transpose_rate(const Rig& rig, const Workload& workload,
                                            const Shape& shape);

}  // namespace kernport::bench
