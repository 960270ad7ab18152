// Mistakes that other generators have made, one test for each.
#include <clocale>
#include <cmath>
#include <locale>
#include <numeric>

#include "kernels/table.hpp"

namespace kernport::test {
namespace {

using Faults = KernelTest;
KERNPORT_ON_EVERY_BACKEND(Faults);

TEST_P(Faults, ModuloAndFloorDivisionRoundDownFoldedAndAtRunTime) {
  Table table;
  table.input("five", Type::i32, 5);
  table.input("ten", Type::i32, 10);
  table.input("three", Type::i32, 3);
  for (const char* text : {"-5 % 3", "-five % 3", "-five % three"})
    table.expect(text, Type::i32, 1);
  for (const char* text : {"-10 // 3", "-ten // 3", "-ten // three"})
    table.expect(text, Type::i32, -4);
  table.check(device());
}

TEST_P(Faults, F32IsNeitherWidenedNorReassociated) {
  Table table;
  table.input("x", Type::f32, 0x1p24);
  table.expect("(x + 1.0) - x", Type::f32, 0);
  table.check(device());
}

// Sets a decimal comma for C++, and for C too if the machine has such a locale.
class DecimalComma {
 public:
  DecimalComma() {
    struct Comma : std::numpunct<char> {
      char do_decimal_point() const override { return ','; }
    };
    before_ = std::locale::global(std::locale(std::locale::classic(), new Comma));
    std::setlocale(LC_NUMERIC, "de_DE.UTF-8");
  }
  ~DecimalComma() { std::locale::global(before_); }

 private:
  std::locale before_;
};

TEST_P(Faults, LiteralsArePrintedExactlyInAnyLocale) {
  const DecimalComma comma;
  Table table;
  table.expect("-205/72", Type::f64, -205.0 / 72);
  table.expect("-205/72", Type::f32, -205.0F / 72);
  table.expect("0.1", Type::f64, 0.1);
  table.expect("5e-324", Type::f64, 0x1p-1074);
  table.expect("1.7976931348623157e308", Type::f64, 0x1.fffffffffffffp1023);
  table.check(device());
}

TEST_P(Faults, IndicesDoNotOverflowPastTwoBillionCells) {
  constexpr std::uint64_t cells = 2'151'685'171;
  const kernport_device_info info = device().info();
  if (info.max_buffer_bytes < cells || info.memory_bytes < cells + cells / 2)
    GTEST_SKIP() << info.name << " has too little memory for 1291x1291x1291 bytes";
  const Simulation sim = load(R"(
      field u : u8[3]
      kernel fill { u = 1 }
      kernel count { reduce ones = sum(i64(u)) })",
                              {1291, 1291, 1291});
  const Result<> ran = sim.run(1);
  if (failed_with(ran, Status::out_of_memory)) GTEST_SKIP() << ran.error().message;
  ASSERT_OK(ran);
  EXPECT_EQ(total(sim, "ones"), number_of(Type::i64, cells));

  // Two kernels that wrapped alike would agree with each other, but not with the host.
  std::array<std::uint8_t, 1> last{};
  ASSERT_OK(sim.read_part("u", cells - 1, last));
  EXPECT_EQ(last[0], 1);
}

TEST_P(Faults, AViewOfAColumnFillsThatColumnInEitherDirection) {
  for (const View& column : {View{0, {2}, {2}}, View{2, {2}, {-2}}}) {
    const Simulation sim = load("field u : f64[1]; kernel fill { u = 1 }", {2});
    const Memory square(device(), Numbers(Type::f64, 4));
    ASSERT_OK(square.bind(sim, "u", column));
    ASSERT_OK(sim.run(1));
    EXPECT_EQ(square.contents().values(), (std::vector<Exact>{1, 0, 1, 0}));
  }
}

TEST_P(Faults, AShiftBetweenOverlappingArraysIsRefused) {
  constexpr std::string_view shift = "field dst, src : i32[1]; kernel shift { dst = src[-1] }";
  const auto refused = [](const Result<>& bound, const Simulation& sim) {
    return failed_with(bound ? sim.run(1) : bound, Status::bad_input, {"dst", "src"});
  };
  const Memory memory(device(), Numbers(Type::i32, {1, 2, 3, 4}));
  const Simulation on_views = load(shift, {4});
  ASSERT_OK(memory.bind(on_views, "dst", {0, {4}, {1}}));
  EXPECT_TRUE(refused(memory.bind(on_views, "src", {0, {4}, {1}}), on_views));
  EXPECT_EQ(memory.contents().values(), (std::vector<Exact>{1, 2, 3, 4}));

  if (!device_has(KERNPORT_FEATURE_HOST_MEMORY)) return;
  std::vector<std::int32_t> cells = {1, 2, 3, 4, 5};
  const Simulation on_spans = load(shift, {4});
  ASSERT_OK(on_spans.bind("dst", std::span(cells).last(4)));
  EXPECT_TRUE(refused(on_spans.bind("src", std::span(cells).first(4)), on_spans));
  EXPECT_EQ(cells, (std::vector{1, 2, 3, 4, 5}));
}

TEST_P(Faults, NamesMayBeAnyTargetLanguagesWordsOrUnicode) {
  const Simulation sim = load(R"(
      field local, half, int, threadIdx, ρ, φ : f32[1]
      param float = 2
      kernel Δ { φ = float * ρ }
      kernel main {
        let __global = φ; let sqrtf = __global + 1; let NAN = sqrtf * sqrtf; let linux = sqrt(NAN)
        local = linux; half = local + 1; int = half + 1; threadIdx = int + 1
        reduce return = sum(threadIdx)
      })",
                              {2});
  write(sim, "ρ", {1, 10});
  ASSERT_OK(sim.run(1));
  EXPECT_TRUE(holds(sim, "φ", {2, 20}));
  EXPECT_TRUE(holds(sim, "local", {3, 21}));
  EXPECT_TRUE(holds(sim, "half", {4, 22}));
  EXPECT_TRUE(holds(sim, "int", {5, 23}));
  EXPECT_TRUE(holds(sim, "threadIdx", {6, 24}));
  EXPECT_EQ(total(sim, "return"), number_of(Type::f32, 30));
}

TEST_P(Faults, ARangeThatIsEmptyTwiceOverTouchesNoCell) {
  const Simulation sim = load("field u : f32[2]; kernel k over [5:2, 5:2] { u = 1 }", {8, 8});
  ASSERT_OK(sim.run(1));
  EXPECT_TRUE(holds(sim, "u", std::vector<Exact>(64, 0)));
}

TEST_P(Faults, AStridedRangeEndsAtItsLastCellInRowsAtTheEdge) {
  const Simulation sim = load(
      "field u, v : f32[2]; boundary v = constant(0); kernel k over [:, ::2] { u = 1 + v[1, 0] }",
      {1, 4});
  ASSERT_OK(sim.run(1));
  EXPECT_TRUE(holds(sim, "u", std::vector<Exact>{1, 0, 1, 0}));
}

TEST_P(Faults, PowersOfNegativeValuesKeepTheirSignAndPrecedence) {
  Table table;
  table.input("x", Type::f64, -4);
  table.input("y", Type::f64, -2);
  table.expect("x ** 2", Type::f64, 16);
  table.expect("1 / y ** 3", Type::f64, -0.125);
  table.check(device());
}

constexpr std::string_view reductions = R"(
    field x : f32[1]
    kernel k { reduce total = sum(x); reduce least = min(x); reduce most = max(x) })";

TEST_P(Faults, TheMaxOfNegativeValuesIsNegative) {
  std::vector<Exact> values(19);
  std::iota(values.rbegin(), values.rend(), -19);
  const Simulation sim = load(reductions, {19});
  write(sim, "x", values);
  ASSERT_OK(sim.run(1));
  EXPECT_EQ(unwrap(sim.get("most")), -1);
}

TEST_P(Faults, IdleLanesAddNothingToAReduction) {
  for (const int n : {1, 16, 33, 1025}) {
    const Simulation sim = load(reductions, {n});
    write(sim, "x", std::vector<Exact>(n, 1));
    ASSERT_OK(sim.run(1));
    EXPECT_EQ(unwrap(sim.get("total")), n);
    EXPECT_EQ(unwrap(sim.get("least")), 1) << n;
  }
}

TEST_P(Faults, APeriodicGridMayBeSmallerThanTheRadius) {
  const std::vector<Exact> a = {1, 2, 3};
  std::string reads;
  std::vector<Exact> expected(3 * 25);
  for (int point = 0; point < 25; ++point) {
    const int dj = point % 5 - 2;
    reads += "seen(" + std::to_string(point) + ") = a[" + std::to_string(point / 5 - 2) + "," +
             std::to_string(dj) + "]\n";
    for (int j = 0; j < 3; ++j) expected[25 * j + point] = a[(j + dj + 3) % 3];
  }
  const Simulation sim = load(
      "field a : f64[2]; field seen : f64[2](25); boundary a = periodic; kernel k {" + reads + "}",
      {1, 3});
  write(sim, "a", a);
  ASSERT_OK(sim.run(1));
  EXPECT_TRUE(holds(sim, "seen", expected));
}

TEST_P(Faults, ALongThinGridIsCoveredOnceInEveryAxisOrder) {
  std::vector<Exact> expected(300'000);
  std::iota(expected.begin(), expected.end(), 1);
  for (const Shape& shape : {Shape{1, 1, 300'000}, Shape{1, 300'000, 1}, Shape{300'000, 1, 1}}) {
    const Simulation sim =
        load("field u : i64[3]; kernel k { u += 1 + index(0) + index(1) + index(2) }", shape);
    ASSERT_OK(sim.run(1));
    EXPECT_TRUE(holds(sim, "u", expected));
  }
}

TEST_P(Faults, UniformInF32NeverReachesOneAndHasTheRightMoments) {
  constexpr std::int64_t count = 1 << 20;
  const Simulation sim = load("field u : f32[1]; kernel draw { u = uniform(1) }", {count});
  ASSERT_OK(sim.run(1));
  double mean = 0;
  double variance = 0;
  int strays = 0;
  for (const double value : unwrap(sim.read<float>("u"))) {
    // Rounding up to 1 is too rare to wait for, but needs more than 24 bits to round.
    strays += value < 0 || value >= 1 || std::fmod(value, 0x1p-24) != 0 ? 1 : 0;
    mean += value / count;
    variance += (value - 0.5) * (value - 0.5) / count;
  }
  EXPECT_EQ(strays, 0);
  EXPECT_NEAR(mean, 1.0 / 2, 5 * std::sqrt(1.0 / 12 / count));
  EXPECT_NEAR(variance, 1.0 / 12, 5 * std::sqrt(1.0 / 180 / count));
}

}  // namespace
}  // namespace kernport::test
