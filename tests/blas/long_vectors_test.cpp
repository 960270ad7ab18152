// Vectors that OpenBLAS has no room to copy.
#include "fixture.hpp"

namespace kernport::test {
namespace {

class BlasOnLongVectors : public BlasFixture {
 protected:
  const std::string& backend() const override { return backend_names[0]; }
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped() && !HasFailure()) open(KERNPORT_BLAS_PREFER_LIBRARY);
  }
};

TEST_F(BlasOnLongVectors, DoNotOverrunTheLibrarysScratchMemory) {
  constexpr std::int64_t n = 9'000'000;  // more than its 128 MiB
  const Buffer x = unwrap(device().allocate(n * sizeof(Complex)));
  const Buffer a = unwrap(device().allocate(n * sizeof(Complex)));
  ASSERT_OK(queue.fill(x, 1.0));
  ASSERT_OK(queue.fill(a, 0.0));
  ASSERT_OK(blas.geru<Complex>(by_columns, n, 1, 2, {x, 0, -1}, x, a));
  const Buffer sum = holding<double>({0});
  ASSERT_OK(blas.asum<Complex>(n, a, sum));
  EXPECT_THAT(in<double>(sum), ElementsAre(4 * n));
}

// The far end of a long band has no say in the first elements, and a short one goes to the library.
TEST_F(BlasOnLongVectors, BeginAsShortOnesDo) {
  constexpr std::int64_t length = 1 << 20, rows = 4, seen = 8;
  std::vector<Complex> numbers(rows * length);
  for (std::size_t at = 0; at < numbers.size(); ++at)
    numbers[at] = {at % 2 == 0 ? 4.0 : 0.25, 0.125 * static_cast<double>(at % 5)};
  const Buffer a = holding(numbers), x = holding(numbers), y = holding(numbers);
  const auto agree = [&](const std::function<Result<>(std::int64_t, blas::Vector)>& call) {
    std::vector<Complex> ends[2];
    for (const std::int64_t n : {std::int64_t{300}, length}) {
      ASSERT_OK(blas.copy<Complex>(length, a, y));
      ASSERT_OK(call(n, {y, length - n, -1}));
      const Buffer end = holding(std::vector<Complex>(seen));
      ASSERT_OK(blas.copy<Complex>(seen, {y, length - seen}, end));
      ends[n == length] = in<Complex>(end);
    }
    for (int at = 0; at < seen; ++at) EXPECT_LT(std::abs(ends[0][at] - ends[1][at]), 1e-10);
  };
  const Complex alpha(1, 2), beta(3, -1);
  const blas::Matrix band = {a, 0, rows};
  for (const auto trans : {plain, transposed, kernport_blas_transpose{KERNPORT_BLAS_ADJOINT}}) {
    agree([&](std::int64_t n, blas::Vector out) {
      return blas.gbmv<Complex>(by_columns, trans, n, n, 1, 2, alpha, band, x, beta, out);
    });
  }
  for (const auto triangle : {KERNPORT_BLAS_UPPER, KERNPORT_BLAS_LOWER}) {
    agree([&](std::int64_t n, blas::Vector out) {
      return blas.hbmv<Complex>(by_columns, triangle, n, 2, alpha, band, x, beta, out);
    });
    for (const auto trans : {KERNPORT_BLAS_PLAIN, KERNPORT_BLAS_ADJOINT}) {
      agree([&](std::int64_t n, blas::Vector out) {
        return blas.tbmv<Complex>(by_columns, triangle, trans, KERNPORT_BLAS_UNIT, n, 2, band, out);
      });
      // With the large numbers on the diagonal.
      agree([&](std::int64_t n, blas::Vector out) {
        return blas.tbsv<Complex>(by_columns, triangle, trans, KERNPORT_BLAS_NON_UNIT, n, 1,
                                  {a, triangle == KERNPORT_BLAS_UPPER, rows}, out);
      });
    }
  }
}

}  // namespace
}  // namespace kernport::test
