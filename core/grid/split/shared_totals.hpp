// Gives all members the same scalars, where each has computed one from its own cells.
#pragma once

#include "grid/kernels/totals.hpp"

namespace kernport::grid {

// Combines the kernel's reductions in the order of the members.
[[nodiscard]] Result<> share_reductions(const Site& site, Totals& totals, int kernel);

// Takes each value that the kernel's prober has published from the owner of its cell.
[[nodiscard]] Result<> share_probes(const Site& site, Totals& totals, int kernel);

}  // namespace kernport::grid
