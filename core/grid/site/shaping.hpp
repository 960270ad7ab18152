// Gives shapes to the grids that are declared with a `?`.
#pragma once

#include <set>

#include "grid/site/site.hpp"

namespace kernport::grid {

// How many of the field's extents are a `?`.
int count_open_axes(const codegen::Program& program, const Field& field);
// It has a `?`, and nothing has filled that in yet.
bool awaits_shape(const codegen::Program& program, const Site& site, const Field& field);

// Refuses any grid that is empty or too large, among those that wait for no data.
[[nodiscard]] Result<> check_grids(const codegen::Program& program, const Site& site);

// The shape at which a field with one `?` has that many elements.
[[nodiscard]] Result<std::vector<std::int64_t>> shape_for_count(const codegen::Program& program,
                                                                const Site& site,
                                                                const Field& field,
                                                                std::uint64_t count);

// Gives the grids whose shapes have changed. The site stays as it was if this fails.
[[nodiscard]] Result<std::set<int>> give_shape(const codegen::Program& program, Site& site,
                                               const Field& field,
                                               std::span<const std::int64_t> shape);

}  // namespace kernport::grid
