// The checks are the front's, so one backend shows them.
#include "fixture.hpp"

namespace kernport::test {
namespace {

class BlasRefusals : public BlasFixture {
 protected:
  const std::string& backend() const override { return backend_names[0]; }
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    open(KERNPORT_BLAS_PREFER_LIBRARY);
    x = floats(12), y = floats(12), a = floats(12);
  }

  Buffer floats(std::size_t count) const { return holding(std::vector<float>(count, 1)); }
  static void expect(const Result<>& result, std::initializer_list<std::string_view> words) {
    EXPECT_TRUE(failed_with(result, Status::bad_input, words)) << *words.begin();
  }

  Buffer x, y, a;
};

TEST_F(BlasRefusals, EachOperandMayFillItsBufferButNotLeaveIt) {
  constexpr auto upper = KERNPORT_BLAS_UPPER;
  constexpr auto unit = KERNPORT_BLAS_UNIT;
  const Buffer big = floats(100), other = floats(100);
  const auto needs = [&](std::size_t count, std::string_view name,
                         const std::function<Result<>(const Buffer&)>& call) {
    EXPECT_OK(call(floats(count))) << name;
    expect(call(floats(count - 1)), {name, "spans", "its buffer holds"});
  };
  using B = const Buffer&;
  needs(11, "axpy: 'x'", [&](B b) { return blas.axpy<float>(4, 2, {b, 1, -3}, big); });
  needs(3, "dot: 'result'", [&](B b) { return blas.dot<float>(4, x, y, {b, 2}); });
  needs(4, "dsdot: 'result'", [&](B b) { return blas.dsdot<float>(4, x, y, {b, 1}); });
  needs(2, "nrm2: 'result'", [&](B b) { return blas.nrm2<std::complex<float>>(4, x, {b, 1}); });
  needs(5, "rotm: 'rotation'", [&](B b) { return blas.rotm<float>(4, x, y, b); });
  needs(10, "gemv: 'a'", [&](B b) {
    return blas.gemv<float>(by_rows, plain, 2, 3, 1, {b, 0, 7}, x, 0, y);
  });
  needs(16, "gemv: 'a'", [&](B b) {
    return blas.gemv<float>(by_columns, plain, 2, 3, 1, {b, 0, 7}, x, 0, y);
  });
  needs(3, "gemv: 'y'",
        [&](B b) { return blas.gemv<float>(by_rows, transposed, 2, 3, 1, a, x, 0, b); });
  needs(20, "gbmv: 'band'",
        [&](B b) { return blas.gbmv<float>(by_rows, plain, 5, 3, 2, 1, 1, b, x, 0, y); });
  needs(10, "tpmv: 'packed'",
        [&](B b) { return blas.tpmv<float>(by_rows, upper, plain, unit, 4, b, x); });
  needs(13, "gemm: 'b'", [&](B b) {
    return blas.gemm<float>(by_columns, plain, transposed, 2, 3, 3, 1, a, {b, 0, 5}, 0, big);
  });
  needs(9, "trsm: 'a'", [&](B b) {
    return blas.trsm<float>(by_rows, KERNPORT_BLAS_RIGHT, upper, plain, unit, 2, 3, 1, b, big);
  });
  needs(11, "syr2k: 'b'", [&](B b) {
    return blas.syr2k<float>(by_rows, upper, transposed, 3, 2, 1, other, {b, 0, 8}, 0, big);
  });
}

TEST_F(BlasRefusals, HugeNumbersDoNotWrapAround) {
  constexpr std::int64_t most = INT64_MAX, wide = INT32_MAX;
  expect(blas.scal<float>(most, 2, x), {"'n' is 9223372036854775807"});
  expect(blas.scal<float>(-1, 2, x), {"'n' is -1"});
  expect(blas.scal<float>(2, 2, {x, most}), {"'x' spans"});
  expect(blas.scal<float>(2, 2, {x, -1}), {"offset of 'x' is negative"});
  expect(blas.scal<float>(2, 2, {x, 0, INT64_MIN}), {"increment of 'x'"});
  expect(blas.scal<float>(5, 2, {x, 0, wide / 2}), {"'x' spans", "the most is"});
  expect(blas.copy<Complex>(3, {x, 0, -600'000'000}, y), {"'x' spans", "the most is 1073741823"});
  expect(blas.ger<float>(by_rows, 3, 3, 1, x, y, {a, 0, most}), {"leading dimension of 'a'"});
  expect(blas.gbmv<float>(by_rows, plain, 1, 1, wide, wide, 1, a, x, 0, y), {"of 'band'"});
  expect(blas.gemm<double>(by_rows, plain, plain, wide, wide, wide, 1, a, x, 0, y), {"'a' spans"});
  expect(blas.gemm_batched<float>(by_rows, plain, plain, 1, 1, 1, 1, {a, most / 2 + 1}, {x, 0}, 0,
                                  {y, 1}, 5),
         {"'a_batch' has 5 matrices"});
}

TEST_F(BlasRefusals, WhatBlasLeavesUndefinedIsNamed) {
  expect(blas.copy<float>(2, {x, 0, 0}, y), {"increment of 'x' is 0"});
  expect(blas.iamax<float>(2, {x, 0, -1}, y), {"must be positive"});
  expect(blas.scal<float>(2, Complex(1, 1), x), {"'alpha' has an imaginary part"});
  expect(blas.gemv<float>(plain, by_rows, 2, 2, 1, a, x, 0, y), {"'layout' is 111", "ROW_MAJOR"});
  expect(blas.gemv<float>(by_rows, plain, 2, 3, 1, {a, 0, 2}, x, 0, y), {"must be from 3"});
  expect(blas.herk<Complex>(by_rows, KERNPORT_BLAS_UPPER, transposed, 1, 1, 1, a, 0, y),
         {"'trans'", "ADJOINT"});
  expect(blas.syrk<Complex>(by_rows, KERNPORT_BLAS_UPPER, KERNPORT_BLAS_ADJOINT, 1, 1, 1, a, 0, y),
         {"'trans'", "TRANSPOSED"});
  const auto batch_into = [&](const blas::Batch& c) {
    return blas.gemm_batched<float>(by_rows, plain, plain, 2, 2, 2, 1, {a, 0}, {x, 0}, 0, c, 3);
  };
  expect(batch_into({y, 3}), {"matrices of 'c_batch' overlap"});
  expect(batch_into({{y, 0, 5}, 2}), {"matrices of 'c_batch' overlap"});
  expect(batch_into({y, -4}), {"stride of 'c_batch' is negative"});
  EXPECT_EQ(blas.info().library_calls + blas.info().generated_calls, 0);
  EXPECT_OK(batch_into({{y, 0, 6}, 2}));
}

TEST_F(BlasRefusals, CallersInCGetErrorsForNullsAndWrongNumbers) {
  const kernport_blas_vector vector = {x.get(), 0, 1};
  expect(check(kernport_blas_swap(nullptr, KERNPORT_BLAS_F32, 1, vector, vector)), {"'blas'"});
  expect(check(kernport_blas_swap(blas.get(), KERNPORT_BLAS_F16, 1, vector, vector)), {"f16"});
  expect(check(kernport_blas_swap(blas.get(), 35, 1, vector, vector)), {"'type' is 35"});
  expect(blas.swap<float>(1, x, Buffer()), {"buffer of 'y' is NULL"});
  EXPECT_OK(blas.swap<float>(0, x, Buffer()));
  EXPECT_TRUE(failed_with(Blas::create(queue, {7}), Status::bad_input, {"policy"}));
  EXPECT_TRUE(failed_with(Blas::create({}), Status::bad_input, {"'queue'"}));
  EXPECT_EQ(blas.supports<float>(1000), KERNPORT_ABSENT);
}

TEST_F(BlasRefusals, ABufferMustNotBeginWithinANumber) {
  alignas(16) std::array<float, 16> memory = {};
  const Buffer odd = unwrap(device().wrap_buffer(&memory[1], 48));
  expect(blas.swap<double>(6, x, odd), {"swap: ", "multiple of 8 bytes"});
  EXPECT_OK(blas.swap<std::complex<float>>(6, x, odd));
  ASSERT_OK(queue.finish());
}

TEST_F(BlasRefusals, ARoutineThatNothingProvidesSaysWhy) {
  const Blas bare = unwrap(Blas::create(queue, {KERNPORT_BLAS_NO_LIBRARY}));
  EXPECT_EQ(blas.supports<float>(KERNPORT_BLAS_GEMM), KERNPORT_NATIVE);
  EXPECT_EQ(bare.supports<float>(KERNPORT_BLAS_GEMM), KERNPORT_EMULATED);
  EXPECT_EQ(bare.supports<float>(KERNPORT_BLAS_GER), KERNPORT_ABSENT);
  EXPECT_TRUE(failed_with(bare.ger<float>(by_rows, 2, 2, 1, x, y, a), Status::unsupported,
                          {"ger: ", "f32", "KERNPORT_BLAS_NO_LIBRARY"}));
}

TEST_F(BlasRefusals, ArraysBecomeOperandsIfTheirStridesAllow) {
  const Array grid = unwrap(Array::over(queue, a, KERNPORT_F32, {3, 4}));
  const blas::Vector backwards = unwrap(blas::vector_of(unwrap(grid.slice({{{}, {}, -1}, 1}))));
  EXPECT_EQ(std::pair(backwards.offset, backwards.increment), std::pair(1L, -4L));
  EXPECT_EQ(unwrap(blas::vector_of(grid)).increment, 1);
  const Array corner = unwrap(grid.slice({{1, 3}, {1, 3}}));
  const blas::Matrix matrix = unwrap(blas::matrix_of(corner));
  EXPECT_EQ(std::pair(matrix.offset, matrix.leading), std::pair(5L, 4L));
  EXPECT_TRUE(failed_with(blas::vector_of(corner), Status::bad_input, {"evenly spaced"}));
  EXPECT_TRUE(failed_with(blas::matrix_of(unwrap(grid.transpose())), Status::bad_input, {"rows"}));
}

}  // namespace
}  // namespace kernport::test
