// The rim: the list of fluid cells next to a boundary that is more than a resting wall.
#pragma once

#include <bitset>
#include <cstdint>
#include <kernport/lbm.hpp>
#include <vector>

#include "lbm/lattices.hpp"

namespace kernport::lbm {

// For each number of the mask, whether its cells have a rim.
using Listed = std::bitset<256>;

// The coordinates of each cell, in the order of memory. It reads the mask a slice at a time.
[[nodiscard]] Result<std::vector<std::int32_t>> find_rim(const Simulation& simulation,
                                                         const LatticeFacts& lattice,
                                                         const Listed& listed);

[[nodiscard]] Result<> write_rim(const Simulation& simulation, std::vector<std::int32_t> cells);

}  // namespace kernport::lbm
