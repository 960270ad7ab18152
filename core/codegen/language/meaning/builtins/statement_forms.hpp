// Calls that belong with statements: users' functions, and the built-ins of lists and groups.
#pragma once

#include "codegen/language/meaning/builtins/forms.hpp"

namespace kernport::codegen::language {

Forms statement_forms();

// The call has one argument for each parameter, in order.
Result<Value> call_function(const Invocation& call, const syntax::Function& function);

}  // namespace kernport::codegen::language
