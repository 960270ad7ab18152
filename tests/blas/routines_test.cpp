// What netlib's programs leave out: batches, halves, larger sizes, and extreme or absent values.
#include <bit>
#include <cmath>

#include "fixture.hpp"

namespace kernport::test {
namespace {

using BlasRoutines = BlasTest;
KERNPORT_WITH_EVERY_BLAS(BlasRoutines);

// Small whole numbers, so that every order of summing gives the same, in halves too.
std::vector<float> whole_numbers(std::size_t count, std::uint32_t seed) {
  std::vector<float> values(count);
  for (float& value : values)
    value = static_cast<float>((seed = seed * 1664525 + 1013904223) >> 30) - 1;
  return values;
}

// Of a whole number that the type holds.
template <class Half>
std::vector<std::uint16_t> as_halves(const std::vector<float>& values) {
  std::vector<std::uint16_t> halves;
  for (const float value : values) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t f16 = (bits >> 16 & 0x8000) | ((bits & 0x7fffffff) - (112 << 23)) >> 13;
    halves.push_back(value == 0 ? 0 : std::is_same_v<Half, Float16> ? f16 : bits >> 16);
  }
  return halves;
}

// Row-major, with a gap after each row and each matrix: c = 2 a bᵀ + c, with one b for all.
struct Products {
  static constexpr std::int64_t m = 37, n = 45, k = 41, count = 3, gap = 3;
  static constexpr std::int64_t a_stride = m * (k + gap) + gap, c_stride = m * (n + gap) + gap;

  std::vector<float> expected(std::int64_t matrices) const {
    std::vector<float> sums = c;
    for (std::int64_t at = 0; at < matrices * m * n * k; ++at) {
      const std::int64_t l = at % k, j = at / k % n, i = at / (k * n) % m, p = at / (k * n * m);
      sums[1 + p * c_stride + i * (n + gap) + j] +=
          2 * a[p * a_stride + i * (k + gap) + l] * b[j * k + l];
    }
    return sums;
  }

  template <class T>
  Result<> run(const Blas& blas, const Buffer& in_a, const Buffer& in_b, const Buffer& in_c,
               std::int64_t matrices) const {
    const blas::Matrix first_a = {in_a, 0, k + gap}, first_c = {in_c, 1, n + gap};
    if (matrices == 1)
      return blas.gemm<T>(by_rows, plain, transposed, m, n, k, 2, first_a, in_b, 1, first_c);
    return blas.gemm_batched<T>(by_rows, plain, transposed, m, n, k, 2, {first_a, a_stride},
                                {in_b, 0}, 1, {first_c, c_stride}, matrices);
  }

  std::vector<float> a = whole_numbers(count * a_stride, 1), b = whole_numbers(n * k, 2);
  std::vector<float> c = whole_numbers(count * c_stride, 3);
};

TEST_P(BlasRoutines, MultiplyBatchesInSingleAndHalfPrecision) {
  const Products given;
  for (const std::int64_t matrices : {std::int64_t{1}, Products::count}) {
    const std::vector<float> expected = given.expected(matrices);
    const Buffer c = holding(given.c);
    ASSERT_OK(given.run<float>(blas, holding(given.a), holding(given.b), c, matrices));
    EXPECT_EQ(in(c), expected);

    const auto in_halves = [&]<class Half>(Half) {
      const Buffer halves = holding(as_halves<Half>(given.c));
      ASSERT_OK(given.run<Half>(blas, holding(as_halves<Half>(given.a)),
                                holding(as_halves<Half>(given.b)), halves, matrices));
      EXPECT_EQ(in<std::uint16_t>(halves), as_halves<Half>(expected));
    };
    in_halves(Float16{});
    in_halves(BFloat16{});
  }
  EXPECT_EQ(blas.info().library_calls > 0, with_library());
}

TEST_P(BlasRoutines, MultiplyComplexBatches) {
  if (!with_library()) {
    EXPECT_EQ(blas.supports<Complex>(KERNPORT_BLAS_GEMM_BATCHED), KERNPORT_ABSENT);
    return;
  }
  const Buffer a = holding<Complex>({{1, 2}, {0, 1}, {3, 0}, {1, -1}});
  const Buffer b = holding<Complex>({{2, 0}, {0, 3}}), c = holding<Complex>({1, 1});
  ASSERT_OK(blas.gemm_batched<Complex>(by_columns, KERNPORT_BLAS_ADJOINT, plain, 1, 1, 2,
                                       Complex(0, 1), {a, 2}, {b, 0}, 2, {c, 1}, 2));
  EXPECT_THAT(in<Complex>(c), ElementsAre(Complex(6, 5), Complex(-1, 3)));
}

TEST_P(BlasRoutines, DoNotReadAnOutputWhoseFactorIsZero) {
  const Buffer a = holding({1, 2, 2, 3}), x = holding({1, 10});
  const auto unset = [&] { return holding(std::vector<float>(4, no_number)); };
  const auto untouched = testing::IsNan();
  Buffer out = unset();
  ASSERT_OK(blas.gemv<float>(by_rows, plain, 2, 2, 1, a, x, 0, {out, 1, -2}));
  EXPECT_THAT(in(out), ElementsAre(untouched, 32, untouched, 21));
  ASSERT_OK(blas.gemm<float>(by_rows, plain, plain, 2, 2, 2, 1, a, a, 0, out = unset()));
  EXPECT_THAT(in(out), ElementsAre(5, 8, 8, 13));
  ASSERT_OK(
      blas.gemm<float>(by_rows, plain, plain, 2, 2, 0, 1, Buffer(), Buffer(), 0, out = unset()));
  EXPECT_THAT(in(out), ElementsAre(0, 0, 0, 0));
  if (!with_library()) return;
  constexpr auto upper = KERNPORT_BLAS_UPPER;
  ASSERT_OK(blas.symv<float>(by_rows, upper, 2, 1, a, x, 0, out = unset()));
  EXPECT_THAT(in(out), ElementsAre(21, 32, untouched, untouched));
  ASSERT_OK(blas.syrk<float>(by_rows, upper, plain, 2, 2, 1, a, 0, out = unset()));
  EXPECT_THAT(in(out), ElementsAre(5, 8, untouched, 13));
}

TEST_P(BlasRoutines, ReduceLongVectors) {
  constexpr std::int64_t n = 100'003;
  std::vector<float> values = whole_numbers(n, 4);
  values[70'001] = -9, values[90'000] = 9;
  double squares = 0, sizes = 0;
  for (const float value : values) squares += value * value, sizes += std::abs(value);
  const Buffer x = holding(values), out = holding({7, 7, 7, 7}), position = holding<int>({7, 7});
  ASSERT_OK(blas.dot<float>(n, x, x, {out, 1}));
  ASSERT_OK(blas.asum<float>(n, {x, 0, -1}, {out, 2}));
  ASSERT_OK(blas.nrm2<float>(n, x, {out, 3}));
  ASSERT_OK(blas.iamax<float>(n, x, {position, 1}));
  EXPECT_THAT(in(out),
              ElementsAre(7, squares, sizes, testing::FloatNear(std::sqrt(squares), 0.02)));
  EXPECT_THAT(in<int>(position), ElementsAre(7, 70'002));
}

TEST_P(BlasRoutines, KeepTheRangeAndPrecisionThatBlasPromises) {
  const Buffer out = holding({7, 7}), wide = holding<double>({7});
  ASSERT_OK(blas.nrm2<float>(2, holding({3e30, -4e30}), out));
  ASSERT_OK(blas.nrm2<float>(2, holding({3e-30, -4e-30}), {out, 1}));
  EXPECT_THAT(in(out), ElementsAre(testing::FloatEq(5e30), testing::FloatEq(5e-30)));
  const Buffer odd = holding(std::vector<float>(64, 4097));
  ASSERT_OK(blas.dsdot<float>(64, odd, odd, wide));
  EXPECT_THAT(in<double>(wide), ElementsAre(64.0 * 4097 * 4097));
}

TEST_P(BlasRoutines, RotateComplexNumbers) {
  const Complex first(1, 2), second(-2, 4);
  const Buffer pair = holding<Complex>({first, second, 0}), cosine = holding<double>({7});
  ASSERT_OK(blas.rotg<Complex>(pair, {pair, 1}, cosine, {pair, 2}));
  const std::vector<Complex> made = in<Complex>(pair);
  const double c = in<double>(cosine)[0];
  EXPECT_NEAR(c, std::sqrt(5.0) / 5, 1e-14);
  EXPECT_LT(std::abs(c * first + made[2] * second - made[0]), 1e-14);
  EXPECT_LT(std::abs(c * second - std::conj(made[2]) * first), 1e-14);

  const Buffer both = holding<Complex>({first, second});
  ASSERT_OK(blas.rot<Complex>(1, both, {both, 1}, 2, 3));
  EXPECT_THAT(in<Complex>(both), ElementsAre(Complex(-4, 16), Complex(-7, 2)));
}

TEST_P(BlasRoutines, WorkOnRowsThatInterleaveInOneBuffer) {
  const Buffer a = holding({1, 10, 2, 20, 3, 30});
  ASSERT_OK(blas.axpy<float>(3, 2, {a, 0, -2}, {a, 1, 2}));
  EXPECT_THAT(in(a), ElementsAre(1, 16, 2, 24, 3, 32));
}

TEST_P(BlasRoutines, SolveForAnOperandThatEndsWithItsBuffer) {
  if (!with_library()) {
    EXPECT_EQ(blas.supports<float>(KERNPORT_BLAS_TRSV), KERNPORT_ABSENT);
    return;
  }
  constexpr std::int64_t size = 1 << 16;  // which the pool does not round up
  std::vector<float> values(size, 1);
  const Buffer a = holding({2, 3, no_number, 4}), x = holding(values);
  const blas::Vector last_two = {x, size - 4, 3};
  ASSERT_OK(blas.trmv<float>(by_columns, KERNPORT_BLAS_LOWER, plain, KERNPORT_BLAS_NON_UNIT, 2, a,
                             last_two));
  EXPECT_EQ(in(x).back(), 7);
  ASSERT_OK(blas.trsv<float>(by_columns, KERNPORT_BLAS_LOWER, plain, KERNPORT_BLAS_NON_UNIT, 2, a,
                             last_two));
  EXPECT_TRUE(in(x) == values);

  const blas::Matrix one_row = {x, size - 4, 3};
  ASSERT_OK(blas.trmm<float>(by_columns, KERNPORT_BLAS_RIGHT, KERNPORT_BLAS_LOWER, transposed,
                             KERNPORT_BLAS_NON_UNIT, 1, 2, 1, a, one_row));
  EXPECT_EQ(in(x).back(), 7);
  ASSERT_OK(blas.trsm<float>(by_columns, KERNPORT_BLAS_RIGHT, KERNPORT_BLAS_LOWER, transposed,
                             KERNPORT_BLAS_NON_UNIT, 1, 2, 1, a, one_row));
  EXPECT_TRUE(in(x) == values);
}

// One routine, since CLBlast takes seconds to compile each. It needs two of the front's remedies.
class BlasOnOpenCl : public BlasFixture {
  const std::string& backend() const override { return backend_names[1]; }
};

TEST_F(BlasOnOpenCl, WritesBackwardsOverNumbersThatWereNeverSet) {
  open(KERNPORT_BLAS_PREFER_LIBRARY);
  if (IsSkipped()) return;
  const Buffer y = holding({no_number, no_number});
  ASSERT_OK(blas.gemv<float>(by_rows, plain, 2, 3, 2, holding({1, 2, 3, 4, 5, 6}),
                             holding({1, 10, 100}), 0, {y, 0, -1}));
  EXPECT_THAT(in(y), ElementsAre(1308, 642));
  EXPECT_EQ(blas.info().library_calls, 1);
}

}  // namespace
}  // namespace kernport::test
