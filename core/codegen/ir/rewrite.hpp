// Passes that replace nodes of a kernel.
#pragma once

#include <functional>

#include "codegen/ir/program.hpp"

namespace kernport::codegen {

// What takes the place of a node, given what took those of its operands. None: the same operation.
using Replacer = std::function<std::optional<Expr>(Expr old, std::span<const Expr> operands)>;

// The replacements join the kernel's graph, and all but its boundary rules then use them.
void rewrite(Kernel& kernel, const Replacer& replacer);

}  // namespace kernport::codegen
