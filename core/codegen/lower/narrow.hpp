// The language's indices are i64, which costs a GPU two registers and several operations each.
#pragma once

#include "codegen/lower/bounds.hpp"
#include "codegen/lower/value.hpp"

namespace kernport::codegen {

// The i32 from which an i64 was widened, or else the value itself.
Value narrowest(Value value);

// An operation on i64, if it and its operands are known to fit an i32. The result has its own type.
std::optional<Value> compute_in_32_bits(const Bounds& bounds, Expr expr,
                                        std::span<const Value> operands);

}  // namespace kernport::codegen
