// After a kernel's last statement: turns what its cells hold into stores, and checks the whole.
#pragma once

#include "codegen/language/meaning/boundaries/boundaries.hpp"
#include "codegen/language/meaning/kernels/draft.hpp"

namespace kernport::codegen::language {

Result<> finish_kernel(Draft& draft, Evaluator& evaluator, const Boundaries& boundaries);

}  // namespace kernport::codegen::language
