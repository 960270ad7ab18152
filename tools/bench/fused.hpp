// Measures a workload with its steps fused, and checks it against plain steps.
#pragma once

#include "bench/stencil.hpp"

namespace kernport::bench {

// Runs many sweeps at a time, and one plain step after them. It is an error unless some dozens of
// steps leave the same bits in every field as plain ones.
[[nodiscard]] Result<Figure> fused_rate(const Rig& rig, const Workload& workload,
                                        const Shape& shape, const std::string& schedule);

// Compares every element of two simulations of one program and shape.
[[nodiscard]] Result<> check_same_bits(const Simulation& fused, const Simulation& plain);

}  // namespace kernport::bench
