// The language's rules against values worked out by hand. These judge the front end, which the
// reference interpreter takes on trust.
#include <cctype>
#include <cmath>
#include <numbers>

#include "kernels/table.hpp"
#include "support/reference/noise.hpp"

namespace kernport::test {
namespace {

using Language = KernelTest;
KERNPORT_ON_EVERY_BACKEND(Language);

using Cases = std::vector<std::pair<std::string, Exact>>;

// Of a = 2, b = 3 and c = -7.
const Cases python = {
    {"a + b * c", -19},
    {"a - b - c", 6},
    {"-a ** 2", -4},
    {"c ** 3", -343},
    {"c / a", -3.5},
    {"c / a / a", -1.75},
    {"c // a * b", -12},
    {"c % b", 2},
    {"b % c", -4},
    {"-b % a", 1},
    {"~c + 1", 7},
    {"c >> 1", -4},
    {"a << b + 1", 32},
    {"a << 1 & 6", 4},
    {"b ^ a & 6", 1},
    {"b | a ^ b", 3},
    {"a & b == a", 1},
    {"b > a > 1", 1},
    {"not a == b", 1},
    {"not a < b and a > b", 0},
    {"a < b or a > b and a == b", 1},
    {"(a < b) + (c < b)", 2},
    {"select(c < 0, a, b)", 2},
    {"clamp(c, -b, a)", -3},
    {"clamp(b, c, a)", 2},
    {"abs(c) + min(a, b) * max(b, c)", 13},
};

TEST_P(Language, OperatorsArePythonsWhetherFoldedOrNot) {
  Table table;
  table.input("a", Type::i32, 2);
  table.input("b", Type::i32, 3);
  table.input("c", Type::i32, -7);
  for (const auto& [text, value] : python) {
    table.expect(text, Type::f64, value);
    // The same with A, B and C, which are literals.
    std::string folded = ' ' + text + ' ';
    for (std::size_t at = 1; at + 1 < folded.size(); ++at)
      if (std::isalpha(folded[at - 1]) == 0 && std::isalpha(folded[at + 1]) == 0)
        folded[at] = char(std::toupper(folded[at]));
    table.expect(folded, Type::f64, value);
  }
  table.expect("2 ** 3 ** 2", Type::f64, 512);
  table.expect("2 ** -1", Type::f64, 0.5);
  table.expect("0x1F + true", Type::f64, 32);
  table.check(device(), "let A = 2; let B = 3; let C = -7");
}

TEST_P(Language, TypesLiteralsAndRounding) {
  constexpr float x = 1.1F;
  constexpr double y = 1.1;
  Table table;
  table.input("x", Type::f32, x);
  table.input("y", Type::f64, y);
  table.input("zero", Type::f64, 0);
  table.input("half", Type::f16, 2048);
  table.input("byte", Type::u8, 200);
  table.input("top", Type::i32, 0x1p31 - 1);
  table.input("yes", Type::boolean, 1);
  const Cases in_f64 = {
      // Narrow types compute in 32 bits, and integers wrap.
      {"half + 1", 2049},
      {"byte + byte", 400},
      {"-byte", -200},
      {"yes + yes", 2},
      {"top + 1", -0x1p31},
      {"i64(top) + 1", 0x1p31},
      {"top + index(0) + extent(0)", 0x1p31},
      {"top // (yes - 1)", 0},
      {"top % (yes - 1)", 0},
      {"top << byte", 0},
      {"-top >> byte", -1},
      // A literal takes the other operand's type, after exact arithmetic.
      {"x * 0.1", x * 0.1F},
      {"y * 0.1", y * 0.1},
      {"f64(x) * 0.1", double{x} * 0.1},
      {"x * y", x * y},
      {"x * top", x * 0x1p31F},
      {"0.1 + 0.2", 0.3},
      {"tenth * 3", 0.3},
      {"x * tenth", x * 0.1F},
      {"(1e30 + 1) - 1e30", 1},
      {"y * pi", y * std::numbers::pi},
      {"x * pi", x * std::numbers::pi_v<float>},
      // This kernel touches an f64 field.
      {"0.1 * extent(0)", 0.1},
      {"yes / (yes + 2)", 1.0 / 3},
      // Operations run as written.
      {"y ** 5", y * y * y * y * y},
      {"x ** 16", x * x * x * x * x * x * x * x * x * x * x * x * x * x * x * x},
      {"y ** -3", 1 / (y * y * y)},
      {"y * y - 1.21", y * y - 1.21},
      {"fma(y, y, -1.21)", std::fma(y, y, -1.21)},
      {"min(zero, -zero)", -0.0},
      {"max(-zero, zero)", 0.0},
      {"min(y, zero / zero)", nan},
      {"max(zero / zero, y)", nan},
      {"fmin(y, zero / zero)", y},
      {"fmax(zero / zero, y)", y},
      {"copysign(y, -zero)", -y},
      // Casts truncate, saturate and take NaN to 0.
      {"i32(-y)", -1},
      {"i8(y * 1000)", 127},
      {"u16(-y)", 0},
      {"i32(-y / zero)", -0x1p31},
      {"i64(zero / zero)", 0},
      {"i8(byte)", -56},
      {"f16(half + 1)", 2048},
      {"f16(half + 3)", 2052},
  };
  for (const auto& [text, value] : in_f64) table.expect(text, Type::f64, value);
  // Assignment rounds once. Through f32 or f64 these would be ties, and go down to 1.
  table.expect("zero + (1 + 2 ** -11 + 2 ** -40)", Type::f16, 1 + 0x1p-10);
  table.expect("1 + 2 ** -8 + 2 ** -60", Type::bf16, 1 + 0x1p-7);
  table.expect("1 + 2 ** -24 + 2 ** -60", Type::f32, 1 + 0x1p-23);
  table.expect("byte + 100", Type::u8, 44);
  table.expect("0xFFFFFFFFFFFFFFFF", Type::u64, 0x1p64L - 1);
  table.expect("-9223372036854775808", Type::i64, -0x1p63L);
  table.check(device(), "let tenth = 0.1");
}

TEST_P(Language, TheFloatFieldsOfAKernelGiveItsDefaultType) {
  const Simulation sim = load(R"(
      field narrow : f16[1]
      field wide : f64[1]
      kernel on_narrow { reduce a = max(0.1 * extent(0)); reduce b = max(narrow) }
      kernel on_both   { reduce c = max(1 / extent(0));   reduce d = max(narrow + wide) }
      kernel on_none   { reduce e = max(0.1 * extent(0)) })",
                              {3});
  ASSERT_OK(sim.run(1));
  EXPECT_EQ(total(sim, "a"), number_of(Type::f32, 0.1F * 3));
  EXPECT_EQ(total(sim, "c"), number_of(Type::f64, 1.0 / 3));
  EXPECT_EQ(total(sim, "e"), number_of(Type::f64, 0.1 * 3));
}

TEST_P(Language, ParametersTakeTheirTypeFromUseOrDeclaration) {
  const Simulation sim = load(R"(
      field x : f32[1]
      field out : f64[1](3)
      field whole : i64[1]
      param loose = 0.1
      param fixed : f64 = 0.1
      param count : i64 = 7
      kernel k { out(0) = x * loose; out(1) = f64(x) * loose; out(2) = x * fixed; whole = count })",
                              {1});
  write(sim, "x", {3});
  ASSERT_OK(sim.run(1));
  EXPECT_TRUE(holds(sim, "out", {3 * 0.1F, 3 * 0.1, 3 * 0.1}));
  EXPECT_TRUE(holds(sim, "whole", {7}));

  ASSERT_OK(sim.set("loose", 0.7));
  ASSERT_OK(sim.set("count", (std::int64_t{1} << 62) + 1));
  ASSERT_OK(sim.run(1));
  EXPECT_TRUE(holds(sim, "out", {3 * 0.7F, 3 * 0.7, 3 * 0.1}));
  EXPECT_TRUE(holds(sim, "whole", {0x1p62L + 1}));
}

TEST_P(Language, AWideIntegerIsRoundedOnceToAFloatParameter) {
  const Simulation sim = load("field out : f32[1]; param p : f32 = 0; kernel k { out = p }", {1});
  // Rounded to a double first, it would fall on a tie, and then go down.
  ASSERT_OK(sim.set("p", (std::int64_t{1} << 62) + (std::int64_t{1} << 38) + 1));
  ASSERT_OK(sim.run(1));
  EXPECT_TRUE(holds(sim, "out", {0x1p62 + 0x1p39}));
}

TEST_P(Language, LaterStatementsSeeWhatWasStored) {
  const Simulation sim = load(R"(
      field byte : u8[1]
      field half : f16[1]
      field seen : f64[1](4)
      kernel k {
        let before = byte
        byte += 100; byte *= 2; byte -= 1
        half = 2049
        seen(0) = before; seen(1) = byte; seen(2) = half; seen(3) = seen(0) + seen[0](1)
        reduce all = sum(byte)
      })",
                              {2});
  write(sim, "byte", {1, 200});
  ASSERT_OK(sim.run(1));
  EXPECT_TRUE(holds(sim, "seen", {1, 201, 2048, 202, 200, 87, 2048, 287}));
  EXPECT_EQ(total(sim, "all"), number_of(Type::i32, 288));
}

TEST_P(Language, InitRunsOnceAndFinishAfterEveryRun) {
  // Each run of the kernel adds a digit: the count of finished steps, plus one.
  const Simulation sim = load(R"(
      field log : i64[1]
      kernel note { log = 10 * log + iteration() + 1 }
      finish { note; note }
      step { note }
      init { note })",
                              {1});
  ASSERT_OK(sim.run(2));
  EXPECT_TRUE(holds(sim, "log", {1'12'33}));
  ASSERT_OK(sim.advance(1));
  ASSERT_OK(sim.run(0));
  ASSERT_OK(sim.call("note"));
  EXPECT_TRUE(holds(sim, "log", {1'12'33'3'44'4}));
}

TEST_P(Language, EachStepOfALongRunSeesItsOwnIteration) {
  const Simulation sim = load("field u : i64[1]; kernel k { u += iteration() ** 2 }", {1});
  ASSERT_OK(sim.run(3001));
  EXPECT_TRUE(holds(sim, "u", {3000.0 * 3001 * 6001 / 6}));
}

TEST_P(Language, WithNoBlockTheKernelsInOrderAreTheStep) {
  const Simulation sim = load("kernel z { u += 1 }; kernel a { u *= 10 }; field u : i32[1]", {1});
  ASSERT_OK(sim.run(3));
  EXPECT_TRUE(holds(sim, "u", {1110}));
}

TEST_P(Language, RandomNumbersArePhiloxOfTheirSeedCellIterationKernelAndCall) {
  const Shape shape = {3, 37};
  const Simulation sim = load(R"(
      field s : f32[2](3)
      field d : f64[2](3)
      kernel single { s(0) = uniform(0x123456789); s(1) = uniform(0x123456789); s(2) = normal(5) }
      kernel größe  { d(0) = uniform(0x123456789); d(1) = uniform(0x123456789); d(2) = normal(5) })",
                              shape);
  ASSERT_OK(sim.run(3));
  for (const auto& [field, kernel] : {std::pair{"s", "single"}, {"d", "größe"}}) {
    const Numbers drawn = read(sim, field);
    const Type type = drawn.type();
    for (std::size_t at = 0; at < count_of(shape); ++at) {
      const Place cell = place_of(at, shape);
      ASSERT_EQ(drawn[3 * at], uniform(type, {kernel, 0, 0x123456789, 2, cell}));
      ASSERT_EQ(drawn[3 * at + 1], uniform(type, {kernel, 1, 0x123456789, 2, cell}));
      const Exact error =
          value_of(drawn[3 * at + 2]) - value_of(normal(type, {kernel, 2, 5, 2, cell}));
      ASSERT_LT(std::abs(error), type == Type::f32 ? 1e-5 : 2e-14);
    }
  }
}

}  // namespace
}  // namespace kernport::test
