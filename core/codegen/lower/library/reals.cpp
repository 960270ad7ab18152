// The functions of floats that C lacks, from those that it has. Zeros, infinities and NaNs give
// what OpenCL says.
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "codegen/lower/arithmetic.hpp"
#include "codegen/lower/library/library.hpp"

namespace kernport::codegen::library {
namespace {

using std::numbers::pi;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

int fraction_bits(Value x) { return x.type() == Type::f32 ? 23 : 52; }
int exponent_bias(Value x) { return x.type() == Type::f32 ? 127 : 1023; }

Value bits_in(Value x) { return x.as(unsigned_like(x.type())); }
Value magnitude(Value x) { return compute(Op::abs, x.type(), {x}); }
Value is_finite(Value x) { return magnitude(x) < infinity; }

// Takes the bits of `y` where `mask` has ones, and those of `x` elsewhere.
Value blend(Value x, Value y, Value mask) {
  return use("bitselect", {bits_in(x), bits_in(y), bits_in(mask)}).as(x.type());
}

// Unlike a call of copysign, this keeps a vector whole.
Value with_sign_of(Value x, Value model) { return blend(x, model, x.like(-0.0)); }

// Exact, from -1 to 1.
Value modulo_two(Value x) { return x - call("rint", {x * 0.5}) * 2; }
Value is_odd(Value x) { return equal(magnitude(modulo_two(x)), 1); }

// Both fold the angle to where the sine is no worse than its argument.
Value sine_of_half_turns(Value x, Value, Value) {
  const Value turn = modulo_two(x);
  const Value folded = lesser(x.like(1) - magnitude(turn), magnitude(turn));
  return with_sign_of(call("sin", {folded * pi}), select(equal(folded, 0), x, turn));
}

Value cosine_of_half_turns(Value x, Value, Value) {
  return call("sin", {(x.like(0.5) - magnitude(modulo_two(x))) * pi});
}

Value power_of_positive(Value x, Value y, Value) {
  const Value has_no_limit =
      (equal(y, 0) && (equal(x, 0) || equal(x, infinity))) || (equal(x, 1) && !is_finite(y));
  return select(x >= 0 && !has_no_limit, call("pow", {magnitude(x), y}), x.like(not_a_number));
}

// The logarithm magnifies the rounding of 1 / n, so one term of a series takes that back.
Value root(Value x, Value n, Value) {
  const Value share = x.like(1) / n;
  const Value lost = call("fma", {-share, n, x.like(1)}) * share;
  const Value rough = call("pow", {magnitude(x), share});
  const Value mended = rough + rough * (lost * call("log", {magnitude(x)}));
  const Value size = select(is_finite(mended), mended, rough);
  return select(is_odd(n), with_sign_of(size, x),
                select(x < 0 || equal(n, 0), x.like(not_a_number), size));
}

Value sign_of_gamma(Value x, Value, Value) {
  const Value below = call("floor", {x});
  const Value between_poles = select(is_odd(below), x.like(-1), x.like(1));
  return select(x > 0, x.like(1), select(below < x, between_poles, x.like(0)));
}

Value above_floor(Value x, Value, Value) {
  const Value nearly_one = x.like(1 - std::ldexp(0.5, -fraction_bits(x)));
  return select(equal(x, 0) || equal(magnitude(x), infinity), with_sign_of(x.like(0), x),
                lesser(nearly_one, x - call("floor", {x})));
}

Value beyond_whole(Value x, Value, Value) {
  return with_sign_of(select(equal(magnitude(x), infinity), x.like(0), x - call("trunc", {x})), x);
}

// Whole multiples of 128 y change neither its low seven bits nor which way a tie goes.
Value low_quotient(Value x, Value y, Value) {
  const Value divisor = magnitude(y);
  const Value rest = call("fmod", {magnitude(x), divisor * 128});
  const Value whole = call("rint", {rest / divisor - call("remainder", {rest, divisor}) / divisor});
  const Value low = select(equal(whole, 128), x.like(0), whole);
  return with_sign_of(low, (bits_in(x) ^ bits_in(y)).as(x.type()));
}

struct Split {
  Value fraction;
  Value exponent;
};

Split split(Value x) {
  constexpr int lift = 64;  // makes any subnormal normal
  const Value is_tiny = magnitude(x) < std::ldexp(1.0, 1 - exponent_bias(x));
  const Value normal = select(is_tiny, x * std::ldexp(1.0, lift), x);
  const Value biased = (bits_in(magnitude(normal)) >> fraction_bits(x)).to(Type::i32).to(x.type());
  const Value exponent = biased - (exponent_bias(x) - 1) - select(is_tiny, x.like(lift), x.like(0));
  const Value splits = is_finite(x) && differ(x, 0);
  return {select(splits, blend(normal, x.like(0.5), x.like(infinity)), x),
          select(splits, exponent, x.like(0))};
}

Value by_magnitude(Value x, Value y, Value if_less, Value if_greater, std::string_view tie) {
  return select(magnitude(x) < magnitude(y), if_less,
                select(magnitude(x) > magnitude(y), if_greater, call(tie, {x, y})));
}

Value smooth_step(Value low, Value high, Value x) {
  const Value raised = compute(Op::max, (x - low) / (high - low), x.like(0));
  const Value t = compute(Op::min, raised, x.like(1));
  return t * t * (x.like(3) - t * 2);
}

Value sign_of_real(Value x, Value, Value) {
  return select(magnitude(x) > 0, with_sign_of(x.like(1), x), select(equal(x, 0), x, x.like(0)));
}

// By a constant whose reciprocal is a normal number, it multiplies.
Value quick_division(Value x, Value y, Value) {
  const Node node = y.node();
  if (node.op != Op::constant) return x / y;
  const double divisor = y.type() == Type::f64
                             ? std::bit_cast<double>(node.payload)
                             : std::bit_cast<float>(static_cast<std::uint32_t>(node.payload));
  return std::abs(std::logb(divisor)) < exponent_bias(y) - 1 ? x * (1 / divisor) : x / y;
}

constexpr auto reals = std::to_array<Recipe>({
    {"rsqrt", [](Value x, Value, Value) { return x.like(1) / call("sqrt", {x}); }},
    {"powr", power_of_positive},
    {"pown",
     [](Value x, Value n, Value) {
       return call("pow", {x, n});
     }},
    {"rootn", root},
    {"exp10",
     [](Value x, Value, Value) {
       return call("pow", {x.like(10), x});
     }},

    {"sinpi", sine_of_half_turns},
    {"cospi", cosine_of_half_turns},
    {"tanpi", [](Value x, Value,
                 Value) { return sine_of_half_turns(x, x, x) / cosine_of_half_turns(x, x, x); }},
    {"asinpi", [](Value x, Value, Value) { return call("asin", {x}) / pi; }},
    {"acospi", [](Value x, Value, Value) { return call("acos", {x}) / pi; }},
    {"atanpi", [](Value x, Value, Value) { return call("atan", {x}) / pi; }},
    {"atan2pi",
     [](Value y, Value x, Value) {
       return call("atan2", {y, x}) / pi;
     }},
    {"degrees", [](Value x, Value, Value) { return x * (180 / pi); }},
    {"radians", [](Value x, Value, Value) { return x * (pi / 180); }},
    {"lgamma_sign", sign_of_gamma},

    {"fract", above_floor},
    {"modf", beyond_whole},
    {"remquo_quotient", low_quotient},
    {"frexp", [](Value x, Value, Value) { return split(x).fraction; }},
    {"frexp_exponent", [](Value x, Value, Value) { return split(x).exponent; }},

    {"mad", [](Value x, Value y, Value z) { return x * y + z; }},
    {"minmag", [](Value x, Value y, Value) { return by_magnitude(x, y, x, y, "fmin"); }},
    {"maxmag", [](Value x, Value y, Value) { return by_magnitude(x, y, y, x, "fmax"); }},
    {"mix", [](Value x, Value y, Value share) { return x + (y - x) * share; }},
    {"step_at", [](Value edge, Value x, Value) { return select(x < edge, x.like(0), x.like(1)); }},
    {"smoothstep", smooth_step},
    {"sign", sign_of_real},
    {"bitselect", blend},

    {"fast_div", quick_division},
    {"fast_recip", [](Value x, Value, Value) { return use("fast_div", {x.like(1), x}); }},
    {"fast_rsqrt",
     [](Value x, Value, Value) { return use("fast_recip", {use("fast_sqrt", {x})}); }},
});

}  // namespace

std::span<const Recipe> real_recipes() { return reals; }

}  // namespace kernport::codegen::library
