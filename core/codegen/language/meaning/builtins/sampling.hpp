// Reads between cells, at real coordinates. docs/language/sampling.md has the formulas.
#pragma once

#include "codegen/language/meaning/builtins/forms.hpp"

namespace kernport::codegen::language {

Result<Value> sample_nearest(const Invocation& call);
Result<Value> sample_linear(const Invocation& call);
Result<Value> sample_cubic(const Invocation& call);

}  // namespace kernport::codegen::language
