// The expression builder says what the equivalent text says.
#include <gmock/gmock.h>

#include <bit>
#include <kernport/builder.hpp>
#include <kernport/records.hpp>
#include <limits>
#include <locale>

#include "codegen/ir/functions.hpp"
#include "support/results.hpp"

namespace kernport::test {
namespace {

using namespace build;
using testing::ElementsAre;
using testing::HasSubstr;

static_assert(!std::is_assignable_v<Field, Field>, "f(0) = f(1) would store nothing");
static_assert(!std::is_assignable_v<Field&, Expr>, "nor would u = u + 1");
static_assert(!std::is_assignable_v<KernelBuilder::Target, KernelBuilder::Target>);
static_assert(!std::is_convertible_v<Expr, bool>, "`if (u > 0)` cannot depend on a cell");

std::vector<unsigned char> bytes_of(const Simulation& sim, const kernport_field_info& field) {
  std::size_t count = std::max(field.components, 1u);
  for (const std::int64_t cells : sim.shape()) count *= cells;
  std::vector<unsigned char> bytes(count * kernport_type_size(field.type));
  unwrap(sim.read(field.name, {field.type, bytes.data(), count}));
  return bytes;
}

void expect_same_bits(const Builder& builder, std::string_view text, const Shape& shape) {
  SCOPED_TRACE(unwrap(builder.text()));
  const Simulation built = unwrap(builder.load(shape)), written = unwrap(load(text, shape));
  unwrap(built.run(3));
  unwrap(written.run(3));
  for (const kernport_field_info& field : written.program().fields())
    EXPECT_EQ(bytes_of(built, field), bytes_of(written, field)) << field.name;
  for (const kernport_scalar_info& total : written.program().reductions())
    EXPECT_EQ(unwrap(built.get(total.name)), unwrap(written.get(total.name))) << total.name;
}

// A program with one kernel, whose statements each test adds.
class OneKernel : public testing::Test {
 protected:
  Builder b;
  const Field u = b.field("u", f64[1]), v = b.field("v", f64[1]), w = b.field("w", f64[1]);
  const KernelBuilder k = b.kernel("k");

  std::string body() const {
    const std::string text = unwrap(b.text());
    const std::size_t start = text.find("{\n") + 2;
    return text.substr(start, text.find("\n}") + 1 - start);
  }

  // u, v and w after one step from 2, 3 and 5.
  std::vector<double> outcome() const {
    const Simulation sim = unwrap(b.load({1}));
    for (const auto& [name, value] : {std::pair("u", 2.0), {"v", 3.0}, {"w", 5.0}})
      unwrap(sim.write(name, std::array{value}));
    unwrap(sim.run(1));
    std::vector<double> values;
    for (const char* name : {"u", "v", "w"}) values.push_back(unwrap(sim.read<double>(name))[0]);
    return values;
  }
};

TEST(Builder, PrintsEveryKindOfDeclaration) {
  Builder b;
  const Field u = b.field("u", f32[2]), next = b.field("next", f32[2]), f = b.field("f", f16[2](9));
  const Expr alpha = b.param("alpha", ratio(1, 3)), n = b.param("n", i32, -2);
  b.boundary(every_field, periodic);
  b.boundary({u, next}, axis(0), mirror);
  b.boundary(f(3), axis(1).high(), dirichlet(2 * alpha));
  const KernelBuilder relax = b.kernel("relax", {{1, -1}, {{}, {}, 2}});
  relax[next] = u[{-1, 0}] + alpha * f[std::array{0, 1}](3);
  relax[f(0)] *= n;
  const KernelBuilder measure = b.kernel("measure", {-1, {}});
  measure.reduce("peak", max(u));
  b.init();
  b.step(relax);
  b.step(swap(u, next));
  b.finish(measure);

  EXPECT_EQ(unwrap(b.text()), R"(field u : f32[2]
field next : f32[2]
field f : f16[2](9)
param alpha = 1 / 3
param n : i32 = -2
boundary * = periodic
boundary u, next axis 0 = mirror
boundary f(3) axis 1 high = dirichlet(2 * alpha)

kernel relax over [1:-1, ::2] {
  next = u[-1,0] + alpha * f[0,1](3)
  f(0) *= n
}

kernel measure over [-1, :] {
  reduce peak = max(u)
}

init {  }
step { relax; swap u, next }
finish { measure }
)");
  EXPECT_OK(b.program());
}

TEST(Builder, GivesTheBitsOfTheEquivalentText) {
  Builder b;
  const Field u = b.field("u", f32[2]), next = b.field("next", f32[2]), n = b.field("n", i32[2](2));
  const Expr alpha = b.param("alpha", 0.1);
  b.boundary(u, axis(0), reflect);
  b.boundary(u, axis(1).low(), neumann(0.25));
  b.boundary(u, axis(1).high(), constant(-1));
  b.boundary(n, nearest);

  const KernelBuilder seed = b.kernel("seed");
  seed[u] = sin(2 * pi() * index(0) / extent(0)) + uniform(1) * normal(2);
  seed[n(0)] = floor_div(i32(u * 100), 7) % 5 ^ (~i32(index(1)) << 2);

  const KernelBuilder move = b.kernel("move");
  const Expr slope = u[{1, 0}] - u[{0, -2}];
  move[next] = ratio(-205, 72) * u + alpha * (slope * slope - u[{0, 1}]);
  move[next] += select(slope > 0 && !(u < 0 || false), clamp(slope, 0, 1), -power(slope, 3));
  move[next] -= fma(u, 0.3, min(u, max(slope, iteration())));
  move[n(1)] = (n[{-1, 1}](0) >> 1 | 3) & 14;

  const KernelBuilder measure = b.kernel("measure");
  measure.reduce("total", sum(f64(u)));
  measure.reduce("least", min(u));
  measure.reduce("wrapped", product(n(1) + 1));
  b.init(seed);
  b.step(move, swap(u, next));
  b.finish(measure);

  expect_same_bits(b, R"(
    field u, next : f32[2]
    field n : i32[2](2)
    param alpha = 0.1
    boundary u axis 0 = reflect
    boundary u axis 1 low = neumann(0.25)
    boundary u axis 1 high = constant(-1)
    boundary n = nearest
    kernel seed {
      u = sin(2 * pi * index(0) / extent(0)) + uniform(1) * normal(2)
      n(0) = i32(u * 100) // 7 % 5 ^ ~i32(index(1)) << 2
    }
    kernel move {
      let slope = u[1,0] - u[0,-2]
      next = -205/72 * u + alpha * (slope * slope - u[0,1])
      next += select(slope > 0 and not (u < 0 or false), clamp(slope, 0, 1), -slope ** 3)
      next -= fma(u, 0.3, min(u, max(slope, iteration())))
      n(1) = (n[-1,1](0) >> 1 | 3) & 14
    }
    kernel measure {
      reduce total = sum(f64(u)); reduce least = min(u); reduce wrapped = product(n(1) + 1)
    }
    init { seed }
    step { move; swap u, next }
    finish { measure })",
                   {5, 7});
}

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

TEST_F(OneKernel, NamesSharedValuesAndAvoidsTheUsersNames) {
  const Expr gap = v - w;
  k[u] = gap * gap;
  b.param("t1", 0);
  b.field("t2", f64[1]);
  k.reduce("t3", sum(gap));
  EXPECT_EQ(body(), "  let t4 = v - w\n  u = t4 * t4\n  reduce t3 = sum(t4)\n");
}

TEST_F(OneKernel, DrawsOnceForEachCallThatWasWritten) {
  const Expr draw = uniform(1);
  k[u] = draw - draw;  // NOLINT(misc-redundant-expression)
  k[v] = uniform(1) - uniform(1);
  EXPECT_THAT(outcome(), ElementsAre(0, testing::Ne(0), 5));
}

TEST_F(OneKernel, DrawsBeforeALoopWhatWasWrittenBeforeIt) {
  const Expr once = uniform(1);
  k.for_(0, 3, [&](const Expr&) {
    const Expr each_round = normal(2);
    k.for_(0, 4, [&](const Expr&) { k[u] += once + each_round + uniform(3); });
  });
  EXPECT_EQ(body(), R"(  let t1 = uniform(1)
  for t2 in loop(0, 3, 1) {
    let t3 = normal(2)
    for t4 in loop(0, 4, 1) {
      u += t1 + t3 + uniform(3)
    }
  }
)");
}

TEST_F(OneKernel, AnExprKeepsWhatTheFieldsHeldWhenItWasMade) {
  const Expr old_u = u, total = u + v;
  k[u] = v;
  k[v] = old_u;
  k[w] = total;
  EXPECT_THAT(outcome(), ElementsAre(3, 2, 5));
}

TEST_F(OneKernel, AFieldIsReadAnewAfterEachStore) {
  k[u] = u * 10;
  const Expr middle = u + 1;
  k[u] += u;
  k[v] = middle;
  k[w] = u + 1;
  EXPECT_THAT(outcome(), ElementsAre(40, 21, 41));
}

TEST_F(OneKernel, EachKernelComputesASharedExprForItself) {
  const Expr twice = 2 * u;
  k[u] = twice;
  b.kernel("again")[v] = twice;
  EXPECT_THAT(outcome(), ElementsAre(4, 8, 5));
}

TEST_F(OneKernel, ASumOf100000TermsIsFlat) {
  Expr total = v;
  for (int term = 1; term < 100'000; ++term) total += w;
  k[u] = total;
  EXPECT_EQ(body().find_first_of("(l"), std::string::npos) << "a bracket or a let";
  EXPECT_OK(b.program());
}

TEST_F(OneKernel, DeepNestingBecomesLets) {
  Expr horner = v;
  double expected = 3;
  for (int term = 0; term < 300; ++term) {
    horner = w + 0.5 * -horner;
    expected = 5 + 0.5 * -expected;
  }
  k[u] = horner;
  EXPECT_EQ(outcome()[0], expected);
}

TEST_F(OneKernel, RepeatedSharingNeitherExplodesNorOverflowsTheStack) {
  Expr square = v;
  for (int round = 0; round < 50'000; ++round) square = square * square;
  k[u] = square;
  EXPECT_THAT(body(), testing::EndsWith("  u = t49999 * t49999\n"));
}

TEST_F(OneKernel, ASharedExprIsNamedInTheInnermostBlockThatHoldsItsUses) {
  const Expr outer = v * w, inner = v + w;
  k.if_(
      u > 0, [&] { k[u] = outer + inner * inner; }, [&] { k[u] = outer; });
  EXPECT_EQ(body(), R"(  let t1 = v * w
  if u > 0 {
    let t2 = v + w
    u = t1 + t2 * t2
  } else {
    u = t1
  }
)");
}

TEST_F(OneKernel, AnExprKeepsItsValueThroughLoopsAndBranches) {
  const Place total = k.var(f64, 1);
  const Expr first = total, old_v = v;
  k.for_(0, 3, [&](const Expr& round) {
    const Expr before = total;
    k[total] += first + round;
    k[w] = before;
  });
  k.while_([&] { return total < 50; }, [&] { k[total] *= 2; });
  k.if_(u > 0, [&] { k[v] = total; });
  k[u] = old_v;
  EXPECT_THAT(outcome(), ElementsAre(3, 56, 4));
}

TEST_F(OneKernel, SkipsRoundsAndTestsVectors) {
  k.for_(0, 5, [&](const Expr& round) {
    k.if_(any(vec({1, 3}) == round), [&] { k.continue_(); });
    k[u] += round;
    k[v] += all(vec({0, 1}) < round);
  });
  EXPECT_THAT(outcome(), ElementsAre(8, 5, 5));
}

TEST_F(OneKernel, RefusesAnExprOutsideTheBlockThatMadeIt) {
  Expr inside;
  k.if_(u > 0, [&] { inside = v + 1; });
  k[w] = inside;
  EXPECT_TRUE(failed_with(b.text(), Status::bad_input, {"made in a block"}));
}

TEST(Builder, PrintsVectorsDifferencesAndGrids) {
  Builder b;
  const Grid coarse = b.grid("coarse", {floor_div(extent(0), 2), floor_div(extent(1), 2)});
  const Field u = b.field("u", f32[2]), s = b.field("s", f32[2](2, 2));
  const Field v = b.field("v", f32[2](2)), e = b.field("e", f32[coarse]);
  const Place rows = b.array("rows", f32[{from_data, extent(coarse, 1)}]);
  const Expr c = b.constant("c", mat({{0, 1}, {-1, 0}}));
  const Expr w = b.constant("w", vec(std::vector{0.5, 0.25}));
  b.boundary(every_field, odd_mirror);
  b.boundary(u, axis(0), odd_mirror(index(1)));
  b.boundary(v, halo);
  b.boundary(e, where(e > 1), constant(0));

  const KernelBuilder k = b.kernel("k").fast();
  const Expr flux = u * w(0);
  k[s] = outer(v, w) + transpose(inverse(matmul(c, c))) * det(c) / trace(c) + grad(v);
  k[s(0, 1)] = flux - flux[{-1, 0}] + (u + 1)[c(1)] + (-v)(1) + c(0, 1);
  k[s(1, 0)] = dot(v, w) + cross(v, w) + norm(v) + len(w) + sum(v) * max(v);
  k[s(0, 0)] = diff(u, 0, {.n = 2, .order = 4, .h = w(1)}) + forward_diff(u, 1);
  k[s(0, 0)] += backward_diff(u, 1) + upwind_diff(u, 0, v(0), {.order = 3}) + laplacian(u);
  k[s(0, 0)] += div(v) + curl(v) + flux_div(face_mean(u) * face_grad(u)) + cell_mean(v)(0);
  k[s(1, 1)] = sample_nearest(e, v) + sample_linear(e, {1.5, u}) + sample_cubic(rows, w);
  k[s(1, 1)] += prolong(e) + rows[{extent(rows, 0) - 1, 2}] + at(v, {0, 0})(1);
  b.kernel("down").on(coarse)[e] = restrict(u, {.factor = 2, .vertex = true});

  EXPECT_EQ(unwrap(b.text()), R"(grid coarse = [extent(0) // 2, extent(1) // 2]
field u : f32[2]
field s : f32[2](2, 2)
field v : f32[2](2)
field e : f32[coarse]
array rows : f32[?, extent(coarse, 1)]
const c = [[0, 1], [-1, 0]]
const w = [0.5, 0.25]
boundary * = odd_mirror
boundary u axis 0 = odd_mirror(index(1))
boundary v = halo
boundary e where e > 1 = constant(0)

fast kernel k {
  s = outer(v, w) + transpose(inverse(c @ c)) * det(c) / trace(c) + grad(v)
  let t1 = u * w(0)
  s(0, 1) = t1 - t1[-1,0] + (u + 1)[c(1)] + (-v)(1) + c(0, 1)
  s(1, 0) = dot(v, w) + cross(v, w) + norm(v) + len(w) + sum(v) * max(v)
  s(0, 0) = diff(u, 0, n = 2, order = 4, h = w(1)) + forward_diff(u, 1)
  s(0, 0) += backward_diff(u, 1) + upwind_diff(u, 0, v(0), order = 3) + laplacian(u)
  s(0, 0) += div(v) + curl(v) + flux_div(face_mean(u) * face_grad(u)) + cell_mean(v)(0)
  s(1, 1) = sample_nearest(e, v) + sample_linear(e, 1.5, u) + sample_cubic(rows, w)
  s(1, 1) += prolong(e) + rows[extent(rows, 0) - 1,2] + at(v, 0, 0)(1)
}

kernel down on coarse {
  e = restrict(u, factor = 2, vertex = true)
}
)");
  EXPECT_OK(b.program());
}

TEST(Builder, ScattersFromAList) {
  Builder b;
  const Field u = b.field("u", i32[1]);
  const Place cells = b.array("cells", i32[{from_data, 1}]), tally = b.array("tally", i32[4]);
  const KernelBuilder k = b.kernel("k").over(cells);
  k[u] = entry() + 10;
  const Expr earlier = k.atomic_add(tally[0], 1);
  k.atomic_max(tally[1], earlier);
  k.atomic_min(tally[2], -i32(index(0)));
  k.if_(entry() == 1, [&] { k[tally[3]] = 7; });

  const Simulation sim = unwrap(b.load({5}));
  ASSERT_OK(sim.write("cells", std::array{4, 0, 2}));
  ASSERT_OK(sim.run(1));
  EXPECT_THAT(unwrap(sim.read<int>("u")), ElementsAre(11, 0, 12, 0, 10));
  EXPECT_THAT(unwrap(sim.read<int>("tally")), ElementsAre(3, 2, -4, 7));
}

TEST(Builder, KeepsReadsAndSubgroupOperationsWhereTheyWereMade) {
  Builder b;
  const Field u = b.field("u", i64[1]);
  const KernelBuilder k = b.kernel("k").group(32);
  const Place tile = k.shared(i64[32]);
  k[tile[local_index(0)]] = k.subgroup_scan(index(0)) + group_index(0);
  k.barrier();
  const Expr opposite = tile[31 - subgroup_index()];
  k.barrier();
  const Expr all = k.subgroup_sum(1) + k.subgroup_shuffle(index(0), 5);
  k.if_(index(0) < 2, [&] { k[u] = opposite + all; });
  EXPECT_THAT(unwrap(b.text()), HasSubstr("t1[31 - subgroup_index()]\n  barrier\n"));

  const Simulation sim = unwrap(b.load({3}));
  ASSERT_OK(sim.run(1));
  EXPECT_THAT(unwrap(sim.read<std::int64_t>("u")), ElementsAre(496 + 37, 465 + 37, 0));
}

TEST(Builder, RunsStatesLoopsCallsAndRecords) {
  Builder b;
  const Field u = b.field("u", f64[1]), v = b.field("v", f64[1]);
  const Place t = b.state("t", 0), rounds = b.state("rounds", i32, 0);
  const Expr gain = b.constant("gain", 1);
  const KernelBuilder grow = b.kernel("grow");
  grow[u] += gain;
  const Expr peak = grow.reduce("peak", max(u));

  b.step_until(t >= 2);
  const Action twice = b.block("twice", {repeat(2, {call(grow, {{gain, 10}})})});
  b.step(assign(t, t + 1), call(twice, {{u, v}}));
  b.step(until(peak >= 3 * t, 100, {grow, assign(rounds, rounds + 1)}));
  b.step(record(peak), b.record("probe", at(v, 0)));

  const Simulation sim = unwrap(b.load({2}));
  ASSERT_OK(sim.run(50));
  EXPECT_EQ(unwrap(sim.get("rounds")), 6);
  EXPECT_THAT(unwrap(read_record<double>(sim, "peak")), ElementsAre(3, 6));
  EXPECT_THAT(unwrap(read_record<double>(sim, "probe")), ElementsAre(20, 40));
}

TEST(Builder, TakesAnyIdentifierAsAName) {
  Builder b;
  const Field rho = b.field("ρ", f32[1]), local = b.field("local", f32[1]);
  b.kernel("Δ")[rho] = local + b.param("_φ2", 1);
  EXPECT_THAT(unwrap(b.program()).kernels(), ElementsAre("Δ"));
}

TEST(Builder, DoesNotLetANameBecomeSyntax) {
  const std::string bad_names[] = {
      "",    "a b",  "a, b",    "2a",       "a#",   "a\nb",     "a : f32[1]\nfield b",
      "let", "step", "a\u00a0", "a\u2212b", "\xff", {"a\0b", 3}};
  for (const std::string& name : bad_names) {
    Builder with[4];
    with[0].field(name, f32[1]);
    with[1].param(name, 1);
    with[2].kernel(name);
    with[3].kernel("k").reduce(name, sum(1));
    for (const Builder& b : with)
      EXPECT_TRUE(failed_with(b.text(), Status::bad_input, {"cannot name"})) << name;
  }
}

TEST_F(OneKernel, RefusesABuiltInThatAUsersNameHides) {
  k[u] = b.param("pi", 3);
  EXPECT_OK(b.program());
  k[v] = pi();
  EXPECT_TRUE(failed_with(b.program(), Status::bad_input, {"kernel 'k'", "'pi'", "hidden"}));
}

TEST_F(OneKernel, RefusesAnExprWithNoValue) {
  Expr total;
  total += v;
  k[u] = total;
  EXPECT_TRUE(failed_with(b.program(), Status::bad_input, {"before it has a value"}));
}

TEST_F(OneKernel, NamesOfOneBuilderAreRefusedByAnother) {
  const Expr rate = b.param("rate", 1);
  Builder other[6];
  for (Builder& each : other) each.field("u", f64[1]);
  other[0].kernel("k").reduce("r", sum(u));
  other[1].kernel("k").reduce("r", sum(rate));
  other[2].kernel("k")[u] = 1;
  other[3].boundary(u, periodic);
  other[4].step(k);
  other[5].step(swap(u, v));
  for (const Builder& each : other)
    EXPECT_TRUE(failed_with(each.text(), Status::bad_input, {"another builder"}));
}

TEST_F(OneKernel, TheParsersErrorsComeThroughTheSameResult) {
  k[u] = v[{1, 0}];
  EXPECT_TRUE(failed_with(b.program(), Status::bad_input, {"<builder>:", "u = v[1,0]"}));
}

}  // namespace
}  // namespace kernport::test
