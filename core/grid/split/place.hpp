// Turns the site of a whole grid into that of one member of a team.
#pragma once

#include "grid/site/site.hpp"

namespace kernport::grid {

// Refuses members that were not given the same program, shape and options.
[[nodiscard]] Result<> check_same_task(const codegen::Program& program, const Site& site,
                                       const kernport_simulation_options& options);

// With a team of one it only checks the parts.
[[nodiscard]] Result<> take_share(const codegen::Program& program, Site& site,
                                  const kernport_simulation_options& options);

}  // namespace kernport::grid
