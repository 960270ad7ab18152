// Fills the ghost layers of an array from its interior.
#pragma once

#include <kernport/runtime.hpp>

#include "grid/arrays/view.hpp"

namespace kernport::arrays {

[[nodiscard]] Result<> sync_ghosts(const Queue& queue, const View& view,
                                   std::span<const kernport_ghost_rule> rules);

}  // namespace kernport::arrays
