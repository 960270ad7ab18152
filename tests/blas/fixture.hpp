// Runs a test on each backend, once with its library and once with generated kernels alone.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>
#include <kernport/blas.hpp>
#include <limits>

#include "support/backends.hpp"

namespace kernport::test {

using blas::Blas;
using testing::ElementsAre;
using Complex = std::complex<double>;

inline constexpr kernport_blas_layout by_rows = KERNPORT_BLAS_ROW_MAJOR;
inline constexpr kernport_blas_layout by_columns = KERNPORT_BLAS_COLUMN_MAJOR;
inline constexpr kernport_blas_transpose plain = KERNPORT_BLAS_PLAIN;
inline constexpr kernport_blas_transpose transposed = KERNPORT_BLAS_TRANSPOSED;
inline constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

class BlasFixture : public DeviceTest {
 protected:
  void open(kernport_blas_policy policy) {
    queue = unwrap(device().queue());
    blas = unwrap(Blas::create(queue, {policy}));
    if (policy == KERNPORT_BLAS_NO_LIBRARY || blas.info().library != nullptr) return;
    const char* const required = std::getenv("KERNPORT_REQUIRE_BACKENDS");
    if (required && std::strstr(required, backend().c_str()) && device().supports("blas/1"))
      FAIL() << blas.info().problem;
    GTEST_SKIP() << blas.info().problem;
  }

  template <class T = float>
  Buffer holding(const std::vector<T>& values) const {
    const Buffer buffer = unwrap(device().allocate(values.size() * sizeof(T)));
    unwrap(queue.write(buffer, 0, values));
    return buffer;
  }
  template <class T = float>
  std::vector<T> in(const Buffer& buffer) const {
    return unwrap(queue.read<T>(buffer));
  }

  Queue queue;
  Blas blas;
};

class BlasTest : public BlasFixture,
                 public testing::WithParamInterface<std::tuple<std::string, bool>> {
 protected:
  const std::string& backend() const override { return std::get<0>(GetParam()); }
  kernport_features features_needed() const override { return KERNPORT_FEATURE_F64; }
  bool with_library() const { return std::get<1>(GetParam()); }

  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    if (backend() == "opencl" && !std::getenv("KERNPORT_TEST_SLOW_BLAS"))
      GTEST_SKIP() << "OpenCL compiles these for minutes: set KERNPORT_TEST_SLOW_BLAS=1";
    open(with_library() ? KERNPORT_BLAS_PREFER_LIBRARY : KERNPORT_BLAS_NO_LIBRARY);
  }
};

}  // namespace kernport::test

#define KERNPORT_WITH_EVERY_BLAS(suite)                                                         \
  INSTANTIATE_TEST_SUITE_P(                                                                     \
      , suite,                                                                                  \
      testing::Combine(testing::ValuesIn(::kernport::test::backend_names), testing::Bool()),    \
      [](const auto& each) {                                                                    \
        return (std::get<1>(each.param) ? "library_" : "generated_") + std::get<0>(each.param); \
      })
