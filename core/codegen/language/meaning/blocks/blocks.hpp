// Translates `init`, `step` and `finish`, which alone see the names of kernels and named blocks.
#pragma once

#include "codegen/language/meaning/context.hpp"

namespace kernport::codegen::language {

Result<> translate_blocks(Context& context, const syntax::File& file);

}  // namespace kernport::codegen::language
