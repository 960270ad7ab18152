// Carries a field from a finer or a coarser grid to the kernel's own.
#pragma once

#include "codegen/language/meaning/builtins/forms.hpp"

namespace kernport::codegen::language {

Result<Value> restriction(const Invocation& call);
Result<Value> prolongation(const Invocation& call);

}  // namespace kernport::codegen::language
