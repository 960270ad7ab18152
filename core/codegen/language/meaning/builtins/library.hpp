// Calls of the functions in ir/functions.hpp: the types that they take and give.
#pragma once

#include "codegen/language/meaning/builtins/builtins.hpp"

namespace kernport::codegen::language {

// The one that `use` names.
Result<Value> call_library(const Use& use);

// OpenCL's: two integers side by side in one of twice the width.
Result<Value> upsample(const Use& use);

// `what` is the value's role, such as "exponent".
Result<> require_integer(const Use& use, const Value& value, std::string_view what);

}  // namespace kernport::codegen::language
