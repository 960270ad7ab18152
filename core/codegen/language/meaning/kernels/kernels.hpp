// Translates kernels: those of the text, their copies on other fields, and those of one cell.
#pragma once

#include <functional>

#include "codegen/language/meaning/blocks/substitutions.hpp"

namespace kernport::codegen::language {

// The names that kernels reduce into.
Result<> declare_totals(Context& context);

// Also checks the boundary lines, and gives the reductions their types.
Result<> translate_kernels(Context& context, const syntax::File& file);

// The next two come after translate_kernels. The copy keeps the kernel's name.
Result<Kernel> copy_kernel(Context& context, const syntax::Kernel& written,
                           const Substitutions& substitutions);

// On `single_cell`. `write` adds to its body, and may evaluate what needs no cell.
Result<Kernel> make_scalar_kernel(
    Context& context, std::string name, Type default_float, const Substitutions& substitutions,
    const std::function<Result<>(Typing&, Evaluator&, Kernel&)>& write);

}  // namespace kernport::codegen::language
