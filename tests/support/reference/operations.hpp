// What the language's operators and math functions mean, on one value at a time.
#pragma once

#include <string_view>

#include "codegen/ir/graph.hpp"
#include "support/reference/number.hpp"

namespace kernport::test {

// An operation from Op::negate to Op::logical_or. A unary one ignores `right`.
Number compute(codegen::Op op, Number left, Number right);

// One of codegen::functions, by the C library where that has it. It ignores operands to spare.
Number call_function(std::string_view name, Number first, Number second, Number third);

}  // namespace kernport::test
