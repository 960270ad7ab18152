// The linear algebra of vectors and matrices. Every sum is taken from the left.
#pragma once

#include "codegen/language/meaning/builtins/forms.hpp"

namespace kernport::codegen::language {

Forms algebra_forms();

// a @ b.
Result<Value> matrix_product(Typing& typing, const Value& a, const Value& b, Place at);

}  // namespace kernport::codegen::language
