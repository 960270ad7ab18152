// Measures a workload at one step a sweep, and checks a stencil against a plain loop on the host.
#pragma once

#include <set>

#include "bench/timing.hpp"
#include "bench/workloads.hpp"

namespace kernport::bench {

// A simulation whose `init` has run, tuned if the rig says so. `fuse` is as in SimulationOptions.
[[nodiscard]] Result<Simulation> start(const Rig& rig, const Workload& workload, const Shape& shape,
                                       const std::string& schedule, std::uint32_t fuse);

// By one step. It is an error if there are none.
[[nodiscard]] Result<double> cells_updated(const Workload& workload, const Shape& shape);

// Times steps, and gives GLUP/s.
[[nodiscard]] Result<Figure> rate_of_steps(const Rig& rig, const Workload& workload,
                                           const Simulation& simulation);

// About 30, numbered through all planes. They have the grid's edges and corners.
std::set<std::int64_t> sample_rows(std::int64_t planes, std::int64_t rows);

// In GLUP/s. For a stencil it is an error unless a step gives the host's very bits in a sample of
// rows.
[[nodiscard]] Result<Figure> plain_rate(const Rig& rig, const Workload& workload,
                                        const Shape& shape, const std::string& schedule);

}  // namespace kernport::bench
