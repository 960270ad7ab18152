// Generated arithmetic against known values: this is where a wrong dialect entry shows.
#include <algorithm>
#include <limits>

#include "conformance/generated.hpp"

namespace kernport::conformance {
namespace {

using Floats = std::vector<float>;
using Integers = std::vector<std::int32_t>;
using Longs = std::vector<std::int64_t>;

// Long enough for vectors and for their remainder.
constexpr std::int64_t length = 67;

template <class T>
std::vector<T> repeated(const std::vector<T>& cases) {
  std::vector<T> cells;
  while (std::ssize(cells) < length) cells.push_back(cases[cells.size() % cases.size()]);
  return cells;
}

// Runs a kernel on a table of cases, one for each cell, and compares its columns.
class Table {
 public:
  Table(Bench& bench, std::string_view text) : generated_(bench, text, {length}) {}

  template <class T>
  void given(const std::string& field, const std::vector<T>& cases) const {
    generated_.write(field, repeated(cases));
  }
  void run() const { generated_.run(); }
  template <class T>
  void gives(const std::string& field, const std::vector<T>& cases) const {
    generated_.expect_field(field, repeated(cases));
  }
  void gives_about(const std::string& field, const Floats& cases) const {
    expect_near(generated_.read<float>(field, length), repeated(cases), 1e-5F, field);
  }

 private:
  Generated generated_;
};

template <class Real>
Table real_table(Bench& bench, std::string_view fields, std::string_view statements) {
  if (sizeof(Real) == 8 && (bench.info.features & KERNPORT_FEATURE_F64) == 0)
    skip("the device has no f64");
  return {bench, fmt::format("field {} : f{}[1]\nkernel k {{ {} }}", fields, 8 * sizeof(Real),
                             statements)};
}

template <class Real>
void is_rounded_as_written(Bench& bench) {
  using Reals = std::vector<Real>;
  constexpr Real epsilon = std::numeric_limits<Real>::epsilon();
  const Table table = real_table<Real>(bench, "a, b, c, unfused, fused, in_order, literal",
                                       "unfused = a * b + c; fused = fma(a, b, c)\n"
                                       "in_order = (c + 1) - c; literal = a * (-205/72)");
  constexpr Real weight = Real{-205} / 72;
  table.given("a", Reals{1 + epsilon, 0, -3});
  table.given("b", Reals{1 - epsilon, 5, 0.5});
  table.given("c", Reals{-1, 2 / epsilon, 4});
  table.run();
  table.gives("unfused", Reals{0, 2 / epsilon, 2.5});
  table.gives("fused", Reals{-epsilon * epsilon, 2 / epsilon, 2.5});
  table.gives("in_order", Reals{1, 0, 1});
  table.gives("literal", Reals{(1 + epsilon) * weight, 0 * weight, -3 * weight});
}

template <class Real>
void is_exact(Bench& bench) {
  if (sizeof(Real) == 4 && (bench.info.features & KERNPORT_FEATURE_EXACT_F32) == 0)
    skip("the device does not claim KERNPORT_FEATURE_EXACT_F32");
  using Limits = std::numeric_limits<Real>;
  const Table table = real_table<Real>(bench, "a, b, sum, product, quotient, root",
                                       "sum = a + b; product = a * b\n"
                                       "quotient = a / b; root = sqrt(a)");
  std::vector<Real> a = {Limits::min(), 6 * Limits::denorm_min(), Limits::denorm_min(), 1, -0.0};
  std::vector<Real> b = {8, 0.5, Limits::denorm_min(), 0, 3};
  for (const std::uint32_t word : noise(length - a.size(), 1)) {
    a.push_back(static_cast<Real>(word) / 977);
    b.push_back(static_cast<Real>(word % 9973) / 31 + 1);
  }
  table.given("a", a);
  table.given("b", b);
  table.run();
  const auto each = [&](Real (*operation)(Real, Real)) {
    std::vector<Real> results(a.size());
    std::transform(a.begin(), a.end(), b.begin(), results.begin(), operation);
    return results;
  };
  table.gives("sum", each([](Real x, Real y) { return x + y; }));
  table.gives("product", each([](Real x, Real y) { return x * y; }));
  table.gives("quotient", each([](Real x, Real y) { return x / y; }));
  table.gives("root", each([](Real x, Real) { return std::sqrt(x); }));
}

void integers_are_pythons(Bench& bench) {
  constexpr std::int32_t lowest = std::numeric_limits<std::int32_t>::min();
  const Table table(bench, R"(
    field a, b, quotient, remainder, difference, left, right, bits, order : i32[1]
    field wide : i64[1]
    field natural : u32[1]
    kernel k {
      quotient = a // b; remainder = a % b; difference = a - b
      left = a << b; right = a >> b; bits = (a & b) + 2 * (a | b) + 4 * (~a ^ b)
      order = (a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b and not b > 3 or a == 7)
      wide = i64(a) * 4000000000 + i64(b); natural = u32(a) // 3
    })");
  table.given("a", Integers{-10, -5, 7, 7, lowest, 40});
  table.given("b", Integers{3, 3, -2, 0, -1, 40});
  table.run();
  table.gives("quotient", Integers{-4, -2, -4, 0, lowest, 1});
  table.gives("remainder", Integers{2, 1, -1, 0, 0, 0});
  table.gives("difference", Integers{-13, -8, 9, 7, lowest + 1, 0});
  table.gives("left", Integers{-80, -40, 0, 7, 0, 0});
  table.gives("right", Integers{-2, -1, 0, 7, -1, 0});
  table.gives("bits", Integers{24, 21, 28, -18, 2147483646, 116});
  table.gives("order", Integers{11, 11, 8, 8, 11, 6});
  table.gives("wide", Longs{-39'999'999'997, -19'999'999'997, 27'999'999'998, 28'000'000'000,
                            -8'589'934'592'000'000'001, 160'000'000'040});
  table.gives("natural", Words{1431655762, 1431655763, 2, 2, 715827882, 13});
}

void conversions_round_and_saturate(Bench& bench) {
  using Shorts = std::vector<std::uint16_t>;
  using Limits = std::numeric_limits<std::int32_t>;
  const Table table(bench, R"(
    field real, from_whole, from_half, least : f32[1]
    field whole, truncated, from_narrow : i32[1]
    field half : f16[1]
    field brain : bf16[1]
    field narrow : i8[1]
    field byte : u8[1]
    field truth : bool[1]
    kernel k {
      truncated = i32(real); byte = u8(real); truth = real > 0; least = min(real, 0)
      half = real; from_half = half; brain = real
      from_whole = whole; narrow = whole; from_narrow = narrow
    })");
  table.given("real", Floats{-2.75F, 2049, 3e9F, -3e9F, 259});
  table.given("whole", Integers{-1, 200, 16777217, 16777219, -129});
  table.run();
  table.gives("truncated", Integers{-2, 2049, Limits::max(), Limits::min(), 259});
  table.gives("byte", Bytes{0, 255, 255, 0, 255});
  table.gives("truth", Bytes{0, 1, 1, 0, 1});
  table.gives("least", Floats{-2.75F, 0, 0, -3e9F, 0});
  table.gives("half", Shorts{0xC180, 0x6800, 0x7C00, 0xFC00, 0x5C0C});
  table.gives("from_half", Floats{-2.75F, 2048, INFINITY, -INFINITY, 259});
  table.gives("brain", Shorts{0xC030, 0x4500, 0x4F33, 0xCF33, 0x4382});
  table.gives("from_whole", Floats{-1, 200, 16777216, 16777220, -129});
  table.gives("from_narrow", Integers{-1, -56, 1, 3, 127});
}

void math_functions_are_close(Bench& bench) {
  const Table table = real_table<float>(bench, "x, growth, wave, power, whole",
                                        "growth = exp(x) + log(x); wave = sin(x) - cos(x)\n"
                                        "power = pow(x, 1.5); whole = floor(-x)");
  table.given("x", Floats{0.25F, 1, 2});
  table.run();
  table.gives_about("growth", {-0.1022689F, 2.7182818F, 8.0822033F});
  table.gives_about("wave", {-0.7215085F, 0.3011687F, 1.3254443F});
  table.gives_about("power", {0.125F, 1, 2.8284271F});
  table.gives("whole", Floats{-1, -1, -2});
}

// Those that a dialect may offer itself.
void optional_functions_are_right(Bench& bench) {
  const Table table(bench, R"(
    field x, turns, quick : f32[1]; field n, zeros, ones, high : i32[1]; field wide : i64[1]
    kernel k {
      turns = sinpi(x) + mad(2, cospi(x), exp10(x - 2)); quick = fast_div(fast_sqrt(x), 2)
      zeros = clz(n); ones = popcount(n); high = mul_hi(n, 1 << 30)
      wide = mul_hi(i64(n), 1 << 62) + clz(i64(n)) + popcount(i64(n))
    })");
  table.given("x", Floats{0.25F, 1, 2.25F});
  table.given("n", Integers{0, -8, 1000});
  table.run();
  table.gives_about("turns", {2.1391031F, -1.9F, 3.8995998F});
  table.gives_about("quick", {0.25F, 0.5F, 0.75F});
  table.gives("zeros", Integers{32, 0, 22});
  table.gives("ones", Integers{0, 29, 6});
  table.gives("high", Integers{0, -2, 250});
  table.gives("wide", Longs{64, 59, 310});
}

// The sums of floats are whole numbers, so their order does not show.
void atomics_lose_no_update(Bench& bench) {
  const Generated generated(bench, R"(
    field cell : u8[1]
    array count, least : i32[2]; array total, most : f32[2]
    kernel k on cell {
      let i = index(0)
      atomic count[i % 2] += 1; atomic min least[i % 2] = i32(-i)
      atomic total[i % 2] += 2; atomic max most[i % 2] = f32(i)
    })",
                            {2001});
  generated.run();
  generated.expect_field("count", Integers{1001, 1000});
  generated.expect_field("least", Integers{-2000, -1999});
  generated.expect_field("total", Floats{2002, 2000});
  generated.expect_field("most", Floats{2000, 1999});
}

// The values follow from the recipe in docs/language.md, for the second iteration.
void random_numbers_are_philox(Bench& bench) {
  const Generated generated(bench, R"(
    field u : f32[1]
    param seed : u64 = 0x0123456789ABCDEF
    kernel draw { u = uniform(seed) * 2 ** 24 })",
                            {5});
  generated.run(2);
  generated.expect_field("u", Floats{13759705, 484785, 11623056, 2362489, 1876272});
}

}  // namespace

Checks arithmetic_checks() {
  return {
      {"arithmetic/f32 is rounded as written", is_rounded_as_written<float>},
      {"arithmetic/f64 is rounded as written", is_rounded_as_written<double>},
      {"arithmetic/f32 is exact, with denormals", is_exact<float>},
      {"arithmetic/f64 is exact, with denormals", is_exact<double>},
      {"arithmetic/integers are Python's", integers_are_pythons},
      {"arithmetic/conversions round and saturate", conversions_round_and_saturate},
      {"arithmetic/math functions are close", math_functions_are_close},
      {"arithmetic/optional functions are right", optional_functions_are_right},
      {"arithmetic/atomics lose no update", atomics_lose_no_update},
      {"arithmetic/random numbers are Philox", random_numbers_are_philox},
  };
}

}  // namespace kernport::conformance
