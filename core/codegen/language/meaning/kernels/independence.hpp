// Refuses a kernel in which one cell could read or overwrite what another one stores. What depends
// on the grid's shape is left to schedule/folds.
#pragma once

#include "codegen/language/meaning/kernels/draft.hpp"

namespace kernport::codegen::language {

// Once the kernel has its boundary rules, and an access for each store at an offset.
Result<> check_independence(const Draft& draft);

}  // namespace kernport::codegen::language
