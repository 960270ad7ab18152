// Declares the grids, fields, parameters and reductions, so that their order in the text is free.
#pragma once

#include "codegen/language/meaning/context.hpp"

namespace kernport::codegen::language {

// Reductions get their types later, from their kernels.
Result<> declare(Context& context, const syntax::File& file);

}  // namespace kernport::codegen::language
