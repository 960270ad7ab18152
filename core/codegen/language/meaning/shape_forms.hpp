// Reads at absolute places, and what else takes the name of a field, an array or a grid.
#pragma once

#include "codegen/language/meaning/forms.hpp"

namespace kernport::codegen::language {

Forms shape_forms();

// One component of an array, at what stands in its brackets.
Result<Value> read_array(Typing& typing, Kernel& kernel, const Cell& cell,
                         std::span<const Value> indices);

}  // namespace kernport::codegen::language
