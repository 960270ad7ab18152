// The program that trades the contents of two arrays in place.
#pragma once

#include <kernport/result.hpp>

#include "codegen/ir/program.hpp"

namespace kernport::grid {

// It has two fields and one kernel.
[[nodiscard]] Result<codegen::Program> exchange_program(int rank, int cell_size, int components);

}  // namespace kernport::grid
