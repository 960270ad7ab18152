// The functions that Op::call names. This one table gives the language their names and types, the
// dialects their keys, and the tests their bounds. See docs/language/functions.md.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace kernport::codegen {

struct MathFunction {
  // Operands have the node's type, but for a `cast`. A dialect must have the first kind, and may
  // have any other.
  enum Kind : std::uint8_t {
    c99,      // of f32 or f64, as the next two
    real,     // one that C lacks
    fast,     // any approximation of the function that the rest of its name says
    integer,  // of any integer type, narrow ones too
    number,   // of either
    cast,     // the bits of any type of the same size
  };
  // What the language converts the node to.
  enum Gives : std::uint8_t { same, i32, unsigned_twin };
  static constexpr int unbounded = -1;

  std::string_view name;
  int arity;
  Kind kind;
  int ulps = 0;   // the most error on any backend. 0 is exact, or rounded as its formula says
  int cost = 30;  // beside an addition, for choosing schedules
  Gives gives = same;
};

inline constexpr auto functions = [] {
  using enum MathFunction::Kind;
  constexpr int any = MathFunction::unbounded;
  return std::to_array<MathFunction>({
      {"sqrt", 1, c99},
      {"rsqrt", 1, real, 2},
      {"cbrt", 1, c99, 4},
      {"hypot", 2, c99, 4},
      {"pow", 2, c99, 16},
      {"powr", 2, real, 16},
      {"pown", 2, real, 16},
      {"rootn", 2, real, 16},
      {"exp", 1, c99, 3},
      {"exp2", 1, c99, 3},
      {"exp10", 1, real, 3},
      {"expm1", 1, c99, 3},
      {"log", 1, c99, 3},
      {"log2", 1, c99, 3},
      {"log10", 1, c99, 3},
      {"log1p", 1, c99, 2},

      {"sin", 1, c99, 4},
      {"cos", 1, c99, 4},
      {"tan", 1, c99, 5},
      {"asin", 1, c99, 4},
      {"acos", 1, c99, 4},
      {"atan", 1, c99, 5},
      {"atan2", 2, c99, 6},
      {"sinpi", 1, real, 4},
      {"cospi", 1, real, 4},
      {"tanpi", 1, real, 6},
      {"asinpi", 1, real, 5},
      {"acospi", 1, real, 5},
      {"atanpi", 1, real, 5},
      {"atan2pi", 2, real, 6},
      {"degrees", 1, real, 2, 1},
      {"radians", 1, real, 2, 1},
      {"sinh", 1, c99, 4},
      {"cosh", 1, c99, 4},
      {"tanh", 1, c99, 5},
      {"asinh", 1, c99, 4},
      {"acosh", 1, c99, 4},
      {"atanh", 1, c99, 5},
      {"erf", 1, c99, 16},
      {"erfc", 1, c99, 16},
      {"tgamma", 1, c99, 16},
      {"lgamma", 1, c99, 16},
      {"lgamma_sign", 1, real, 0, 30, MathFunction::i32},

      {"floor", 1, c99},
      {"ceil", 1, c99},
      {"trunc", 1, c99},
      {"round", 1, c99},
      {"rint", 1, c99},
      {"fract", 1, real},
      {"modf", 1, real},
      {"fmod", 2, c99},
      {"remainder", 2, c99},
      {"remquo_quotient", 2, real, 0, 30, MathFunction::i32},
      {"logb", 1, c99},
      {"frexp", 1, real, 0, 8},
      {"frexp_exponent", 1, real, 0, 8, MathFunction::i32},
      {"copysign", 2, c99},
      {"nextafter", 2, c99},

      {"fma", 3, c99},
      {"mad", 3, real, any, 1},
      {"fdim", 2, c99},
      {"fmin", 2, c99},
      {"fmax", 2, c99},
      {"minmag", 2, real},
      {"maxmag", 2, real},
      {"mix", 3, real, 0, 3},
      {"step_at", 2, real, 0, 2},
      {"smoothstep", 3, real, 0, 18},
      {"sign", 1, number, 0, 4},
      {"bitselect", 3, number, 0, 3},

      {"fast_div", 2, fast, any},
      {"fast_recip", 1, fast, any},
      {"fast_sqrt", 1, fast, any},
      {"fast_rsqrt", 1, fast, any},
      {"fast_pow", 2, fast, any},
      {"fast_exp", 1, fast, any},
      {"fast_exp2", 1, fast, any},
      {"fast_exp10", 1, fast, any},
      {"fast_log", 1, fast, any},
      {"fast_log2", 1, fast, any},
      {"fast_log10", 1, fast, any},
      {"fast_sin", 1, fast, any},
      {"fast_cos", 1, fast, any},
      {"fast_tan", 1, fast, any},

      {"abs_diff", 2, integer, 0, 4, MathFunction::unsigned_twin},
      {"add_sat", 2, integer, 0, 6},
      {"sub_sat", 2, integer, 0, 6},
      {"mad_sat", 3, integer, 0, 12},
      {"hadd", 2, integer, 0, 4},
      {"rhadd", 2, integer, 0, 4},
      {"mul_hi", 2, integer, 0, 4},
      {"mad_hi", 3, integer, 0, 4},
      {"mul24", 2, integer, 0, 4},
      {"mad24", 3, integer, 0, 4},
      {"clz", 1, integer, 0, 12},
      {"popcount", 1, integer, 0, 12},
      {"rotate", 2, integer, 0, 4},

      {"as_f16", 1, cast, 0, 1},
      {"as_bf16", 1, cast, 0, 1},
      {"as_f32", 1, cast, 0, 1},
      {"as_f64", 1, cast, 0, 1},
      {"as_i8", 1, cast, 0, 1},
      {"as_i16", 1, cast, 0, 1},
      {"as_i32", 1, cast, 0, 1},
      {"as_i64", 1, cast, 0, 1},
      {"as_u8", 1, cast, 0, 1},
      {"as_u16", 1, cast, 0, 1},
      {"as_u32", 1, cast, 0, 1},
      {"as_u64", 1, cast, 0, 1},
  });
}();

inline constexpr std::string_view fast_prefix = "fast_";
inline constexpr std::string_view cast_prefix = "as_";

constexpr std::optional<std::uint64_t> find_function(std::string_view name) {
  for (std::size_t at = 0; at < functions.size(); ++at)
    if (functions[at].name == name) return at;
  return std::nullopt;
}

}  // namespace kernport::codegen
