// Finds barriers and shuffles that only some items of a group might reach.
#pragma once

#include "codegen/language/meaning/kernels/draft.hpp"

namespace kernport::codegen::language {

// The kernel has a group.
Result<> refuse_divergence(const Draft& draft);

}  // namespace kernport::codegen::language
