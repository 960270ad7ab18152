// Computes before a loop what does not change in it. Compilers leave choices such as a wrapped
// coordinate inside, where they can outnumber the arithmetic.
#pragma once

#include "codegen/ir/function.hpp"

namespace kernport::codegen {

// The loop opens at this statement, and is the last thing in the function.
void hoist_invariants(Function& function, std::size_t opening);

}  // namespace kernport::codegen
