// What expressions become: their grouping, their types, and the exact values of their literals.
#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <random>

#include "language/inspect.hpp"
#include "support/reference/interpreter.hpp"
#include "support/results.hpp"

namespace kernport::test {
namespace {

using Cases = std::initializer_list<std::pair<const char*, const char*>>;

const std::string typed_fields = R"(
    field x, y : f32[1];  field d, e : f64[1];  field h : f16[1];  field bh : bf16[1]
    field i, j, k : i32[1];  field l : i64[1];  field u : u32[1];  field ul : u64[1]
    field c : i8[1];  field uc : u8[1];  field p, q : bool[1]
    param alpha = 0.1;  param wide : f64 = 1;  param small : u8 = 1
)";

// Each case is the statements of a kernel, and what the last of them stores.
void expect_stores(Cases cases) {
  for (const auto& [statements, stored] : cases)
    EXPECT_EQ(last_store(typed_fields + "kernel main { " + statements + " }"), stored)
        << statements;
}

TEST(Grouping, IsPythons) {
  expect_stores({
      {"i = i - j - k", "sub.i32(sub.i32(i, j), k)"},
      {"i = i + j * k", "add.i32(i, mul.i32(j, k))"},
      {"i = i // j % k", "mod.i32(floordiv.i32(i, j), k)"},
      {"i = i | j ^ k & i << j + k",
       "bitor.i32(i, xor.i32(j, bitand.i32(k, shl.i32(i, add.i32(j, k)))))"},
      {"i = ~i >> -j", "shr.i32(inv.i32(i), neg.i32(j))"},
      {"x = -x ** y", "neg.f32(pow.f32(x, y))"},
      {"x = x ** y ** x", "pow.f32(x, pow.f32(y, x))"},
      {"x = x ** -y * x", "mul.f32(pow.f32(x, neg.f32(y)), x)"},
      {"p = i & j == k", "eq.bool(bitand.i32(i, j), k)"},
      {"p = p or not i < j and q", "or.bool(p, and.bool(not.bool(lt.bool(i, j)), q))"},
      {"x *= x + y", "mul.f32(x, add.f32(x, y))"},
  });
}

TEST(Grouping, ComparisonsChain) {
  expect_stores({
      {"p = i < j <= k", "and.bool(lt.bool(i, j), le.bool(j, k))"},
      {"p = i > j + 1 >= k != i",
       "and.bool(lt.bool(add.i32(j, 1.i32), i), "
       "and.bool(le.bool(k, add.i32(j, 1.i32)), ne.bool(k, i)))"},
      {"p = (i < j) < k", "lt.bool(i32(lt.bool(i, j)), k)"},
      {"p = not 0 < x < 1", "not.bool(and.bool(lt.bool(0.f32, x), lt.bool(x, 1.f32)))"},
  });
}

TEST(Types, MixedOperandsGoToTheFloatOrTheWider) {
  expect_stores({
      {"d = x + d", "add.f64(f64(x), d)"},
      {"x = l * x", "mul.f32(f32(l), x)"},
      {"x = h + bh", "add.f32(h, bh)"},
      {"i = c + uc", "add.i32(c, uc)"},
      {"l = u + l", "add.i64(i64(u), l)"},
      {"ul = i + ul", "add.u64(u64(i), ul)"},
      {"u = u * uc", "mul.u32(u, u32(uc))"},
      {"u = u * p", "mul.u32(u, u32(p))"},
      {"x = x * wide", "f32(mul.f64(f64(x), wide.f64))"},
      {"i = small + 1", "add.i32(small.i32, 1.i32)"},
  });
}

TEST(Types, BoolsAreLogicalAmongThemselvesAndElseIntegers) {
  expect_stores({
      {"i = p + q", "add.i32(i32(p), i32(q))"},
      {"i = -p", "neg.i32(i32(p))"},
      {"p = p & ~q | true", "or.bool(and.bool(p, not.bool(q)), 1.bool)"},
      {"p = p ^ q", "ne.bool(i32(p), i32(q))"},
      {"i = p & 3", "bitand.i32(i32(p), 3.i32)"},
      {"p = x and not i", "and.bool(bool(x), not.bool(bool(i)))"},
      {"p = select(i, p, false)", "select.bool(bool(i), p, 0.bool)"},
      {"p = x", "bool(x)"},
      {"x = p", "f32(p)"},
  });
}

TEST(Types, TheKernelsFieldsGiveTheDefaultFloat) {
  expect_stores({
      {"x = 0.5 * index(0)", "mul.f32(0.5.f32, f32(index0))"},
      {"h = i / j", "f16(div.f32(f32(i), f32(j)))"},
      {"let unused = d; x = i / j", "f32(div.f64(f64(i), f64(j)))"},
      {"i = i32(i * 0.5)", "i32(mul.f64(f64(i), 0.5.f64))"},
      {"i = i32(sqrt(extent(0)))", "i32(sqrt.f64(f64(extent0)))"},
      {"x = alpha < 1", "f32(lt.bool(alpha.f32, 1.f32))"},
      {"p = alpha < 1", "lt.bool(alpha.f64, 1.f64)"},
  });
}

TEST(Types, WhatHasNoTypeTakesThatOfItsUse) {
  expect_stores({
      {"d = x * 0.1", "f64(mul.f32(x, 0.1.f32))"},
      {"d = x * (alpha / 2)", "f64(mul.f32(x, div.f32(alpha.f32, 2.f32)))"},
      {"let a = -alpha; d = a * x + a",
       "f64(add.f32(mul.f32(neg.f32(alpha.f32), x), neg.f32(alpha.f32)))"},
      {"let a = alpha; d = a * x + a * d",
       "add.f64(f64(mul.f32(alpha.f32, x)), mul.f64(alpha.f64, d))"},
      {"d = x * sqrt(2)", "f64(mul.f32(x, sqrt.f32(2.f32)))"},
      {"x = f64(alpha)", "f32(alpha.f64)"},
      {"u = select(p, 1, 0)", "select.u32(p, 1.u32, 0.u32)"},
      {"x = select(p, 1, 0)", "select.f32(p, 1.f32, 0.f32)"},
      {"uc = 2 * select(p, 1, 0)", "u8(mul.i32(2.i32, select.i32(p, 1.i32, 0.i32)))"},
      {"x = select(p, 7, 3) // 2", "f32(floordiv.i64(select.i64(p, 7.i64, 3.i64), 2.i64))"},
      {"ul = u64(select(p, -1, 1))", "u64(select.i64(p, -1.i64, 1.i64))"},
      {"ul = 1 << ul", "shl.u64(1.u64, ul)"},
  });
}

TEST(Types, StoresAndCastsRoundOnce) {
  expect_stores({
      {"h = d", "f16(d)"},
      {"uc = l", "u8(l)"},
      {"h = d; x = h", "f32(f16(d))"},
      {"uc += 1; i = uc", "i32(u8(add.i32(uc, 1.i32)))"},
      {"x = bf16(d) * 2", "mul.f32(f32(bf16(d)), 2.f32)"},
      {"i = i8(x)", "i32(i8(x))"},
  });
}

TEST(Powers, SmallWholeOnesAreMultipliedOutFromTheLeft) {
  expect_stores({
      {"x = x ** 3", "mul.f32(mul.f32(x, x), x)"},
      {"x = x ** (4 / 2)", "mul.f32(x, x)"},
      {"x = x ** -2", "div.f32(1.f32, mul.f32(x, x))"},
      {"x = x ** 0", "1.f32"},
      {"i = uc ** 2", "mul.i32(uc, uc)"},
      {"x = i ** -1", "div.f32(1.f32, f32(i))"},
      {"x = i ** 2.0", "mul.f32(f32(i), f32(i))"},
      {"d = x * alpha ** 2", "f64(mul.f32(x, mul.f32(alpha.f32, alpha.f32)))"},
      {"x = x ** 17", "pow.f32(x, 17.f32)"},
      {"x = i ** -17", "pow.f32(f32(i), -17.f32)"},
      {"d = 2 ** 0.5", "pow.f64(2.f64, 0.5.f64)"},
  });
}

TEST(Builtins, BecomeTheirOperations) {
  expect_stores({
      {"x = clamp(x, 0, 1)", "min.f32(max.f32(x, 0.f32), 1.f32)"},
      {"i = max(i, j, k)", "max.i32(max.i32(i, j), k)"},
      {"x = fma(i, x, 1)", "fma.f32(f32(i), x, 1.f32)"},
      {"x = fabs(i) + abs(i)", "add.f32(abs.f32(f32(i)), f32(abs.i32(i)))"},
      {"x = nearbyint(x)", "rint.f32(x)"},
      {"l = lround(x) + llrint(x)", "add.i64(i64(round.f32(x)), i64(rint.f32(x)))"},
      {"p = isgreater(x, y)", "lt.bool(y, x)"},
      {"p = islessgreater(x, y)", "or.bool(lt.bool(x, y), lt.bool(y, x))"},
      {"p = isunordered(x, y)", "or.bool(ne.bool(x, x), ne.bool(y, y))"},
      {"l = iteration()", "iteration.i64()"},
      {"let pi = 3; let sin = 4; i = pi + sin", "7.i32"},
      {"reduce max = max(max(i, j)); i = max(i, 0)", "max.i32(i, 0.i32)"},
  });
}

TEST(Builtins, RandomCallsAreNumberedInTheOrderOfTheText) {
  expect_stores({
      {"x = uniform(1) - normal(i)", "sub.f32(uniform0.f32(1.u64), normal1.f32(u64(i)))"},
      {"let r = uniform(1); x = r * r", "mul.f32(uniform0.f32(1.u64), uniform0.f32(1.u64))"},
      {"d = uniform(i64(uniform(1)))", "uniform0.f64(u64(i64(uniform1.f64(1.u64))))"},
      {"d = 0; x = uniform(-1)", "uniform0.f32(18446744073709551615.u64)"},
  });
}

TEST(Literals, AreExactAndRoundedOnce) {
  expect_stores({
      {"d = 0.1 + 0.2", "0.3.f64"},
      {"let third = 1 / 3; d = third * 3 - 1", "0.f64"},
      {"d = -205 / 72", "-2.8472222222222223.f64"},
      {"d = 1e400 / 1e399", "10.f64"},
      {"d = pi - 3.141592653589793", "2.384626433832795e-16.f64"},
      {"x = 1 + 2 ** -24", "1.f32"},
      {"x = 1 + 2 ** -24 + 2 ** -90", "1.0000001.f32"},
      {"x = 1 + 3 * 2 ** -24", "1.0000002.f32"},
      {"h = 1 + 2 ** -11 + 2 ** -40", "f16(1.0009766.f32)"},
      {"h = 2 ** -25", "f16(0.f32)"},
      {"h = 2 ** -25 + 2 ** -90", "f16(5.9604645e-08.f32)"},
      {"h = 65519", "f16(65504.f32)"},
      {"h = -65520", "f16(-inf.f32)"},
      {"bh = 1 + 2 ** -8 + 2 ** -40", "bf16(1.0078125.f32)"},
      {"d = 5e-324", "5e-324.f64"},
      {"d = 2 ** 1024 - 2 ** 970", "inf.f64"},
      {"d = 2 ** 1024 - 2 ** 970 - 1", "1.7976931348623157e+308.f64"},
      {"p = 0.1 + 0.2 == 0.3", "1.bool"},
      {"d = select(1 < 2, 1 / 3, 0) * 3", "1.f64"},
      {"d = min(1 / 3, 1) * abs(-3)", "1.f64"},
  });
}

TEST(Literals, AreDecimalOrHexadecimal) {
  expect_stores({
      {"d = .5 + 1. + 2.5E+1 + 010", "36.5.f64"},
      {"i = 0x1e+0XaB0", "2766.i32"},
      {"d = 0x1.8p-3", "0.1875.f64"},
      {"d = 0e999999999", "0.f64"},
      {"ul = 0xFFFFFFFFFFFFFFFF", "18446744073709551615.u64"},
      {"l = -9223372036854775808", "-9223372036854775808.i64"},
  });
}

TEST(Literals, FollowPythonsIntegers) {
  expect_stores({
      {"i = -5 % 3", "1.i32"},
      {"i = 5 % -3", "-1.i32"},
      {"i = -10 // 3", "-4.i32"},
      {"d = -7.5 // 2 + -7.5 % 2", "-3.5.f64"},
      {"i = 7 // 0 + 7 % 0", "0.i32"},
      {"i = (1 << 100) >> 98", "4.i32"},
      {"i = -7 >> 1", "-4.i32"},
      {"i = (-7 >> -1) + (7 << -1) + (7 >> 10 ** 30)", "-1.i32"},
      {"i = -6 & 0xF", "10.i32"},
      {"i = (-6 | 1) ^ ~0", "4.i32"},
      {"i = (-1) ** (10 ** 30 + 1) + 0 ** 0", "0.i32"},
  });
}

TEST(Literals, KeepTheSignOfZeroAndMayBeInfinite) {
  expect_stores({
      {"d = -0.0", "-0.f64"},
      {"d = -0", "0.f64"},
      {"d = 0.0 * -1", "-0.f64"},
      {"d = -0.0 + 0.0", "0.f64"},
      {"d = -0.0 - 0.0", "-0.f64"},
      {"d = min(0.0, -0.0)", "-0.f64"},
      {"d = max(-0.0, 0.0)", "0.f64"},
      {"x = -1e-60", "-0.f32"},
      {"d = 1 / -0.0", "-inf.f64"},
      {"h = 0.0 / 0.0", "f16(nan.f32)"},
      {"x = inf - nan", "sub.f32(inf.f32, nan.f32)"},
      {"x = 1.5 % 0", "mod.f32(1.5.f32, 0.f32)"},
  });
}

TEST(Literals, AreCastAsOtherValuesAre) {
  expect_stores({
      {"u = u32(-1)", "4294967295.u32"},
      {"i = i8(200)", "-56.i32"},
      {"i = i8(200.0)", "127.i32"},
      {"i = i32(-2.9)", "-2.i32"},
      {"l = i64(-inf)", "-9223372036854775808.i64"},
      {"i = u8(nan)", "0.i32"},
      {"d = f32(0.1)", "f64(0.1.f32)"},
  });
}

TEST(Literals, ReadBackEveryDoubleAndDivideAsTheHardwareDoes) {
  std::mt19937_64 random(1);
  std::string text = "field u : f64[1]\n";
  std::vector<std::uint64_t> expected;
  const auto expect = [&](const std::string& written, double value) {
    text += fmt::format("param p{} = {}\n", expected.size(), written);
    expected.push_back(std::bit_cast<std::uint64_t>(value));
  };
  while (expected.size() < 1000) {
    const auto a = std::bit_cast<double>(random());
    const auto b = std::bit_cast<double>(random());
    if (!std::isfinite(a) || !std::isfinite(b)) continue;
    expect(fmt::format("{}", a), a);
    expect(fmt::format("{:a} / {:a}", a, b), a / b);
  }
  const codegen::Program program = parsed(text);
  for (std::size_t at = 0; at < expected.size(); ++at)
    ASSERT_EQ(program.parameters[at].bits, expected[at]) << "on line " << at + 2;
}

// Runs `out = EXPRESSION` of every pair of an `a` and a `b`, and compares with `expected`.
template <class Expected>
void expect_on_pairs(std::string_view expression, Type type, const std::vector<Exact>& as,
                     Type b_type, const std::vector<Exact>& bs, Expected expected) {
  const codegen::Program program =
      parsed(fmt::format("field a, out : {}[1]; field b : {}[1]; kernel k {{ out = {} }}",
                         name_of(type), name_of(b_type), expression));
  State state = initial_state(program, {std::ssize(as) * std::ssize(bs)});
  for (std::size_t at = 0; at < state.fields[0].size(); ++at) {
    state.fields[0].set(at, number_of(type, as[at / bs.size()]));
    state.fields[2].set(at, number_of(b_type, bs[at % bs.size()]));
  }
  state = unwrap(interpret(program, state, 1));
  for (std::size_t at = 0; at < state.fields[0].size(); ++at) {
    const Exact a = value_of(state.fields[0][at]);
    const Exact b = value_of(state.fields[2][at]);
    ASSERT_EQ(state.fields[1][at], expected(a, b)) << expression << " of " << a << " and " << b;
  }
}

TEST(Expansions, IntegerPowersWrap) {
  const auto power = [](Type type, Exact base, Exact exponent) {
    std::uint64_t product = 1;
    for (int factor = 0; factor < std::abs(exponent); ++factor)
      product *= static_cast<std::uint64_t>(static_cast<std::int64_t>(base));
    return wrapped(type, exponent < 0 && std::abs(base) != 1 ? 0 : product);
  };
  for (const Type type : {Type::i32, Type::i64, Type::u32, Type::u64}) {
    const std::vector<Exact> values = {-7, -2, -1, 0, 1, 2, 3, 31, 32, 63, 1001};
    expect_on_pairs("a ** b", type, values, type, values,
                    [&](Exact a, Exact b) { return power(type, a, b); });
    expect_on_pairs("a ** 37", type, values, type, {0},
                    [&](Exact a, Exact) { return power(type, a, 37); });
  }
}

template <class Float>
void expect_c_functions(Type type) {
  using Limits = std::numeric_limits<Float>;
  const std::vector<Exact> values = {0,
                                     -0.0,
                                     -1.5,
                                     1 + Limits::epsilon(),
                                     1.25 + Limits::epsilon(),
                                     Limits::max(),
                                     Limits::min(),
                                     3 * Limits::denorm_min(),
                                     -Limits::infinity(),
                                     Limits::quiet_NaN()};
  std::vector<Exact> exponents = {-0x1p40, -1, 0, 1, 77, 0x1p40};
  for (const int edge : {Limits::max_exponent, Limits::max_exponent + Limits::digits,
                         2 * Limits::max_exponent + Limits::digits})
    for (int near = edge - 7; near <= edge; ++near)
      exponents.insert(exponents.end(), {1.0L * near, -1.0L * near});
  expect_on_pairs("ldexp(a, b)", type, values, Type::i64, exponents, [&](Exact a, Exact b) {
    const auto exponent = static_cast<int>(std::clamp<Exact>(b, INT32_MIN, INT32_MAX));
    return number_of(type, std::scalbn(static_cast<Float>(a), exponent));
  });

  const auto expect = [&](std::string_view expression, auto function) {
    expect_on_pairs(expression, type, values, type, {0}, [&](Exact a, Exact) {
      return number_of(type, function(static_cast<Float>(a)));
    });
  };
  expect("isnan(a)", [](Float a) { return std::isnan(a); });
  expect("isinf(a)", [](Float a) { return std::isinf(a); });
  expect("isfinite(a)", [](Float a) { return std::isfinite(a); });
  expect("isnormal(a)", [](Float a) { return std::isnormal(a); });
  expect("signbit(a) and a == a", [](Float a) { return std::signbit(a) && !std::isnan(a); });
  expect("ilogb(a)", [](Float a) {
    return std::isnan(a) ? INT32_MAX : a == 0 ? INT32_MIN : std::ilogb(a);
  });
}

TEST(Expansions, AgreeWithTheCLibrary) {
  expect_c_functions<float>(Type::f32);
  expect_c_functions<double>(Type::f64);
}

}  // namespace
}  // namespace kernport::test
