// Whether a kernel that works in place is still sound where boundary rules fold its reads back onto
// the grid. The language has checked the reads that stay on it.
#pragma once

#include "codegen/schedule/geometry.hpp"

namespace kernport::codegen {

// Refuses a kernel in which a cell of the box reads what another one stores.
[[nodiscard]] Result<> check_folded_reads(const Program& program, const Kernel& kernel,
                                          const Shape& shape, const Box& box);

}  // namespace kernport::codegen
