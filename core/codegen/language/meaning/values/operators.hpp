// What the operators mean: exact on literals, nodes of the graph on anything else. All but `@`
// go over vectors and matrices element by element.
#pragma once

#include "codegen/language/meaning/values/typing.hpp"

namespace kernport::codegen::language {

Result<Value> prefix(Typing& typing, Token sign, const Value& x);
Result<Value> infix(Typing& typing, Token sign, const Value& a, const Value& b);

// From Op::add to Op::shift_right, but for the unary ones.
Result<Value> arithmetic(Typing& typing, Op op, const Value& a, const Value& b, Place at);

// Counts a literal's size against the limit on operations, or explains why there is none.
Result<Value> exact(Context& context, const std::optional<Literal>& literal, Place at);

}  // namespace kernport::codegen::language
