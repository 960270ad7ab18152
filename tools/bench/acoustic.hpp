// Measures the acoustic shot of examples/, with its source and receivers.
#pragma once

#include "bench/timing.hpp"
#include "bench/workloads.hpp"

namespace kernport::bench {

// In GLUP/s. It is an error unless a step from noise agrees with the host in a sample of rows.
[[nodiscard]] Result<Figure> acoustic_rate(const Rig& rig, const Workload& workload,
                                           const Shape& shape, const std::string& schedule);

}  // namespace kernport::bench
