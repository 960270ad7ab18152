// Kernels over index lists. Such a kernel's own grid is the list's rows.
#pragma once

#include "codegen/language/meaning/statements/frame.hpp"

namespace kernport::codegen::language {

// Before the first statement.
Result<> follow_list(Draft& draft, syntax::Name list);

// entry().
Result<Value> list_entry(const Invocation& call);

}  // namespace kernport::codegen::language
