// Translates the kernels: their ranges and their statements.
#pragma once

#include "codegen/language/meaning/context.hpp"

namespace kernport::codegen::language {

// Also checks the boundary lines, and gives the reductions their types.
Result<> translate_kernels(Context& context, const syntax::File& file);

// The names that kernels reduce into.
Result<> declare_totals(Context& context);

}  // namespace kernport::codegen::language
