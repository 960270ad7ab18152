// Measures a workload at one step a sweep, and checks a stencil against a plain loop on the host.
#pragma once

#include "bench/timing.hpp"
#include "bench/workloads.hpp"

namespace kernport::bench {

// A simulation whose `init` has run, tuned if the rig says so. `fuse` is as in SimulationOptions.
[[nodiscard]] Result<Simulation> start(const Rig& rig, const Workload& workload, const Shape& shape,
                                       const std::string& schedule, std::uint32_t fuse);

// By one step. It is an error if there are none.
[[nodiscard]] Result<double> cells_updated(const Workload& workload, const Shape& shape);

// In GLUP/s. For a stencil it is an error unless a step gives the host's very bits in a sample of
// rows, which has the grid's edges and corners.
[[nodiscard]] Result<Figure> plain_rate(const Rig& rig, const Workload& workload,
                                        const Shape& shape, const std::string& schedule);

}  // namespace kernport::bench
