// The rule `halo`, which reads what the caller stored beyond the edge of a view.
#pragma once

#include <map>

#include "codegen/schedule/plan.hpp"
#include "grid/storage/array.hpp"

namespace kernport::grid {

// Refuses an array whose buffer does not hold all that the kernel reads beyond its edges, or in
// which the kernel would store to that. `grids` and `arrays` are by field.
[[nodiscard]] Result<> check_halos(const codegen::Task& task, const std::map<int, Grid>& grids,
                                   std::span<const Array* const> arrays);

}  // namespace kernport::grid
