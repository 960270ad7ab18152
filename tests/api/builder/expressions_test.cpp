// The builder has every operator, function and type, and prints numbers exactly.
#include <bit>
#include <limits>
#include <locale>

#include "api/builder/one_kernel.hpp"
#include "codegen/ir/functions.hpp"

namespace kernport::test {
namespace {

struct Operator {
  std::string symbol;
  Expr (*apply)(const Expr&, const Expr&);
};

// Generated source tells whether two texts mean the same, with no need to compile them.
TEST(Builder, BracketsEveryPairOfOperatorsAsItWasBuilt) {
  const std::vector<Operator> operators = {
      {"or", operator|| },
       {"and", operator&& },
        {"<", operator<},
         {"<=", operator<= },
          {">", operator> },
           {">=", operator>= },
            {"==", operator== },
             {"!=", operator!= },
              {"|", operator| },
               {"^", operator^ },
                {"&", operator& },
                 {"<<", operator<< },
                  {">>", operator>> },
                   {"+", operator+ },
                    {"-", operator- },
                     {"*", operator* },
                      {"/", operator/ }, {"//", floor_div}, {"%", operator% }, {"**", power}};
  const Compiler compiler = unwrap(Compiler::open("cpu"));
  const auto meaning = [&](const Result<Program>& program) {
    return program ? unwrap(program->emit(compiler)) : "refused";
  };
  int accepted = 0;
  for (const Operator& inner : operators) {
    for (const Operator& outer : operators) {
      Builder b;
      const Field x = b.field("x", boolean[1](3)), y = b.field("y", f32[1](2));
      const KernelBuilder k = b.kernel("k");
      k[y(0)] = outer.apply(inner.apply(x(0), x(1)), x(2));
      k[y(1)] = outer.apply(x(2), inner.apply(x(0), x(1)));
      const std::string pair = "(x(0) " + inner.symbol + " x(1))";
      const std::string expected = meaning(
          Program::parse("field x : bool[1](3); field y : f32[1](2); kernel k { y(0) = " + pair +
                         outer.symbol + " x(2); y(1) = x(2) " + outer.symbol + pair + " }"));
      ASSERT_TRUE(meaning(b.program()) == expected) << unwrap(b.text());
      accepted += expected != "refused";
    }
  }
  EXPECT_GT(accepted, 300);
}

TEST_F(OneKernel, BracketsSignsAndPowers) {
  k[u] = power(-2, v) + power(-v, -1) - -power(v, 2) * -(v + w) / ratio(-1, 3);
  k[u] = (!(v < w)) == !!(+v > 0);
  EXPECT_EQ(body(),
            "  u = (-2) ** v + (-v) ** (-1) - -v ** 2 * -(v + w) / (-1 / 3)\n"
            "  u = (not v < w) == (not (not +v > 0))\n");
}

TEST_F(OneKernel, HasEveryMathFunctionOfTheLanguage) {
  using Unary = Expr (*)(const Expr&);
  using Binary = Expr (*)(const Expr&, const Expr&);
  using Ternary = Expr (*)(const Expr&, const Expr&, const Expr&);
  for (const Unary function : std::initializer_list<Unary>{abs,
                                                           sqrt,
                                                           rsqrt,
                                                           cbrt,
                                                           exp,
                                                           exp2,
                                                           expm1,
                                                           log,
                                                           log2,
                                                           log10,
                                                           log1p,
                                                           logb,
                                                           sin,
                                                           cos,
                                                           tan,
                                                           asin,
                                                           acos,
                                                           atan,
                                                           sinh,
                                                           cosh,
                                                           tanh,
                                                           asinh,
                                                           acosh,
                                                           atanh,
                                                           erf,
                                                           erfc,
                                                           tgamma,
                                                           lgamma,
                                                           floor,
                                                           ceil,
                                                           trunc,
                                                           round,
                                                           rint,
                                                           fabs,
                                                           nearbyint,
                                                           ilogb,
                                                           lround,
                                                           llround,
                                                           lrint,
                                                           llrint,
                                                           isnan,
                                                           isinf,
                                                           isfinite,
                                                           isnormal,
                                                           signbit,
                                                           fast_sqrt,
                                                           fast_rsqrt,
                                                           sign,
                                                           exp10,
                                                           sinpi,
                                                           cospi,
                                                           tanpi,
                                                           asinpi,
                                                           acospi,
                                                           atanpi,
                                                           degrees,
                                                           radians,
                                                           fract,
                                                           modf,
                                                           frexp,
                                                           frexp_exponent,
                                                           lgamma_sign,
                                                           clz,
                                                           popcount,
                                                           as_f16,
                                                           as_bf16,
                                                           as_f32,
                                                           as_f64,
                                                           as_i8,
                                                           as_i16,
                                                           as_i32,
                                                           as_i64,
                                                           as_u8,
                                                           as_u16,
                                                           as_u32,
                                                           as_u64,
                                                           fast_recip,
                                                           fast_exp,
                                                           fast_exp2,
                                                           fast_exp10,
                                                           fast_log,
                                                           fast_log2,
                                                           fast_log10,
                                                           fast_sin,
                                                           fast_cos,
                                                           fast_tan})
    k[u] += function(1);
  for (const Binary function : std::initializer_list<Binary>{
           min,         max,         pow,       hypot,          atan2,
           fmod,        remainder,   copysign,  nextafter,      fdim,
           fmin,        fmax,        ldexp,     scalbn,         scalbln,
           isless,      islessequal, isgreater, isgreaterequal, islessgreater,
           isunordered, fast_div,    powr,      pown,           rootn,
           atan2pi,     minmag,      maxmag,    step_at,        remquo_quotient,
           isequal,     isnotequal,  isordered, abs_diff,       add_sat,
           sub_sat,     hadd,        rhadd,     mul_hi,         mul24,
           rotate,      fast_pow})
    k[u] += function(1, 2);
  k[u] += upsample(u8(1), 2);
  for (const Ternary function : std::initializer_list<Ternary>{
           fma, mad, clamp, select, mix, smoothstep, mad_sat, mad_hi, mad24, bitselect})
    k[u] += function(1, 2, 3);
  EXPECT_OK(b.program());
  for (const codegen::MathFunction& function : codegen::functions)
    EXPECT_THAT(body(), HasSubstr(' ' + std::string(function.name) + '('));
}

TEST(Builder, HasEveryCompoundStoreAndTextures) {
  Builder b;
  const Field u = b.field("u", f32[1]), v = b.field("v", f32[1]), n = b.field("n", i32[1]);
  const KernelBuilder k = b.kernel("k");
  k[u] /= sample_texture(v, 0.5);
  k[n] %= 1;
  k[n] &= 2;
  k[n] |= 3;
  k[n] ^= 4;
  k[n] <<= 5;
  k[n] >>= 6;
  EXPECT_THAT(unwrap(b.text()), HasSubstr("u /= sample_texture(v, 0.5)\n  n %= 1\n  n &= 2\n"
                                          "  n |= 3\n  n ^= 4\n  n <<= 5\n  n >>= 6\n"));
  EXPECT_OK(b.program());
}

TEST(Builder, HasEveryType) {
  Builder b;
  const KernelBuilder k = b.kernel("k");
  kernport_type expected = KERNPORT_F16;
  for (const Type type : {f16, bf16, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64, boolean}) {
    const Field field = b.field("a" + std::to_string(expected), type[1]);
    k[field] = type(index(0));
    EXPECT_EQ(unwrap(unwrap(b.program()).field(field.name())).type, expected++);
  }
}

TEST(Builder, PrintsNumbersThatReadBackExactlyInAnyLocale) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  using Limits = std::numeric_limits<double>;
  const std::vector<double> reals = {0.1,
                                     1.0 / 3,
                                     -1e22,
                                     1e23,
                                     123456789012345680.0,
                                     double{0.1f},
                                     0.0,
                                     -0.0,
                                     Limits::max(),
                                     Limits::denorm_min(),
                                     Limits::infinity(),
                                     -Limits::infinity()};
  const int count = static_cast<int>(reals.size());

  const std::locale before = std::locale::global(std::locale(std::locale(), new DecimalComma));
  Builder b;
  const Field x = b.field("x", f64[1](count + 1)), i = b.field("i", i64[1]),
              n = b.field("n", u64[1]);
  const KernelBuilder k = b.kernel("k");
  for (int at = 0; at < count; ++at) k[x(at)] = reals[at];
  k[x(count)] = Limits::quiet_NaN();
  k[i] = INT64_MIN;
  k[n] = UINT64_MAX;
  b.param("floor_value", -Limits::infinity());
  const Result<Simulation> loaded = b.load({1});
  std::locale::global(before);

  const Simulation sim = unwrap(loaded);
  ASSERT_OK(sim.run(1));
  const std::vector<double> read = unwrap(sim.read<double>("x"));
  for (int at = 0; at < count; ++at)
    EXPECT_EQ(std::bit_cast<std::uint64_t>(read[at]), std::bit_cast<std::uint64_t>(reals[at]))
        << reals[at];
  EXPECT_TRUE(std::isnan(read[count]));
  EXPECT_THAT(unwrap(sim.read<std::int64_t>("i")), ElementsAre(INT64_MIN));
  EXPECT_THAT(unwrap(sim.read<std::uint64_t>("n")), ElementsAre(UINT64_MAX));
  EXPECT_EQ(unwrap(sim.get("floor_value")), -Limits::infinity());
}

TEST_F(OneKernel, KeepsAWholeDoubleAFloat) {
  k[u] = 2.0 * index(0) + 2;
  EXPECT_EQ(body(), "  u = 2.0 * index(0) + 2\n");
}

}  // namespace
}  // namespace kernport::test
