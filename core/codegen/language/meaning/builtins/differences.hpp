// Finite differences of any value: central, one-sided, upwind, and between cells and their faces.
#pragma once

#include "codegen/language/meaning/builtins/forms.hpp"

namespace kernport::codegen::language {

Forms difference_forms();

}  // namespace kernport::codegen::language
