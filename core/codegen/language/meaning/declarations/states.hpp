// Declares the states: scalars on the device, which blocks assign and kernels read.
#pragma once

#include "codegen/language/meaning/context.hpp"

namespace kernport::codegen::language {

// After the fields, which give an untyped state its type.
Result<> declare_states(Context& context);

// The default float of what is computed outside kernels: that of a kernel which names every field.
Type default_float_of(const Program& program);

}  // namespace kernport::codegen::language
