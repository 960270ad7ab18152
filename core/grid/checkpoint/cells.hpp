// A simulation's fields and records as a checkpoint sees them: as arrays with any components last.
#pragma once

#include "grid/checkpoint/manifest.hpp"
#include "grid/simulation/simulation.hpp"

namespace kernport::checkpoint {

Extents main_shape_of(kernport_simulation& simulation);

// With no pieces. None for a field that waits for its shape.
std::optional<Table> table_of(const kernport_simulation& simulation, int field);
Table table_of(const codegen::Record& record, std::int64_t rows);

// What that member holds of a field that has its shape.
[[nodiscard]] Result<Region> own_region(const kernport_simulation& simulation, int field,
                                        int member);
codegen::Box box_of(const grid::Grid& grid, const Region& region);

}  // namespace kernport::checkpoint
