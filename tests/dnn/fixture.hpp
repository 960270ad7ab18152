// Runs a test with each backend, type and layout, and judges arrays by plain values.
#pragma once

#include <functional>
#include <random>

#include "reference.hpp"
#include "support/backends.hpp"

namespace kernport::test {

using plain::Values;

struct Variant {
  std::string backend;
  kernport_type type = KERNPORT_F32;
  kernport_dnn_layout layout = KERNPORT_DNN_NCHW;

  friend void PrintTo(const Variant& it, std::ostream* out) { *out << it.backend; }
};

// Every combination.
std::vector<Variant> variants(const std::vector<std::string>& backends,
                              const std::vector<kernport_type>& types,
                              const std::vector<kernport_dnn_layout>& layouts);
std::string name_of(const testing::TestParamInfo<Variant>& each);

class DnnTest : public DeviceTest, public testing::WithParamInterface<Variant> {
 protected:
  // Skips if the backend lacks the operation in this type. A required backend must have a library.
  void SetUp() override;
  [[nodiscard]] virtual kernport_dnn_operation needed() const { return KERNPORT_DNN_CONVOLVE; }
  const std::string& backend() const override { return GetParam().backend; }

  // Between -scale and scale. They are exact in f16, and odd multiples of scale / 2048, so they lie
  // on no kink. The first 2048 all differ.
  Values noise(const Shape& shape, double scale = 1);
  // A type of 0 is the test's.
  Array put(const Values& values, kernport_type type = 0);
  Array blank(const Shape& shape, kernport_type type = 0);  // all NaN
  Values get(const Array& array);

  // By default within the rounding of the test's type, relative to the largest value.
  void expect_close(const char* name, const Array& array, const Values& expected, double share = 0);
  // Judges up to `most` cells by central differences of `loss`, which reads `input`.
  void expect_gradient(const char* name, const Array& gradient, Values& input,
                       const std::function<double()>& loss, std::size_t most = 64);

  Queue queue;
  dnn::Context net;

 private:
  void expect_cells(const char* name, const std::vector<double>& found,
                    const std::vector<double>& expected, double share) const;

  std::mt19937 random_;
};

// Reports a failure and goes on, where `unwrap` would end the test.
void expect_done(const Result<>& result, int line = __builtin_LINE());

}  // namespace kernport::test
