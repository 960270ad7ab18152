// Operations that the IR lacks, spelt out exactly in those that it has. Operands are settled.
#pragma once

#include "codegen/language/meaning/values/typing.hpp"

namespace kernport::codegen::language {

// `name` is one of `functions`.
Operation call_of(std::string_view name);

// Of two integers of one type. It wraps, and under a negative exponent rounds toward zero.
Expr integer_power(Typing& typing, Expr base, Expr exponent);

// C's ldexp, of a float and any integer.
Expr scale_by_power_of_two(Typing& typing, Expr x, Expr exponent);

// C's functions of one float that give a bool.
Expr is_nan(Typing& typing, Expr x);
Expr is_infinite(Typing& typing, Expr x);
Expr is_finite(Typing& typing, Expr x);
Expr is_normal(Typing& typing, Expr x);
Expr sign_bit(Typing& typing, Expr x);

// And those that give an integer: ilogb, llround and llrint.
Expr binary_exponent(Typing& typing, Expr x);
Expr round_to_i64(Typing& typing, Expr x);
Expr rint_to_i64(Typing& typing, Expr x);

}  // namespace kernport::codegen::language
