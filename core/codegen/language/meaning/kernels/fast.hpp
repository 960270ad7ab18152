// What `fast kernel` means. It is settled in the graph, so no compiler needs a flag, and a sweep
// can fuse a fast kernel with an exact one.
#pragma once

#include "codegen/ir/program.hpp"

namespace kernport::codegen::language {

// Turns divisions and functions into their fast_ forms, and sums with products into `mad`. The
// kernel is complete. Boundary rules belong to their fields, and stay exact.
void make_fast(Kernel& kernel);

}  // namespace kernport::codegen::language
