// blas.md, dnn.md and lbm.md.
#include <kernport/blas.hpp>
#include <kernport/dnn.hpp>
#include <kernport/lbm.hpp>

#include "docs/c_fragments.h"
#include "docs/fragment.hpp"

namespace docs {
namespace {

FRAGMENT_TEST(Blas, "") {
  const int m = 2, n = 3, k = 1;
  const kernport::Buffer a = buffer_of<float>({3, 4}), b = buffer_of<float>({0, 1, 2});
  const kernport::Buffer c = buffer_of(std::vector<float>(6)), length = buffer_of<float>({0});
#include "blas/blas.cpp"
  EXPECT_EQ(unwrap(queue.read<float>(c)), (std::vector<float>{0, 3, 6, 0, 4, 8}));
  EXPECT_FLOAT_EQ(unwrap(queue.read<float>(length)).front(), 10);
  return {};
}

FRAGMENT_TEST(BlasInC, "") {
  const kernport::Buffer x = buffer_of<double>({1, 2}), y = buffer_of<double>({10, 20});
  axpy_in_c(queue.get(), 2, x.get(), y.get());
  EXPECT_EQ(unwrap(queue.read<double>(y)), (std::vector<double>{14, 22}));
  return {};
}

FRAGMENT_TEST(ARefusalOfBlas, "") {
  KERNPORT_LET(blas, kernport::blas::Blas::create(queue));
  const auto floats = [&](std::size_t count) { return buffer_of(std::vector<float>(count)); };
  const kernport::Result<> refused =
      blas.gemv<float>(KERNPORT_BLAS_ROW_MAJOR, KERNPORT_BLAS_PLAIN, 4, 4, 1.0, floats(15),
                       floats(4), 0.0, floats(4));
  EXPECT_EQ(refused ? "" : refused.error().message + "\n", block("blas/operands.text"));
  return {};
}

FRAGMENT_TEST(Convolving, "") {
  if (!unwrap(kernport::dnn::Context::create(queue)).supports(KERNPORT_DNN_CONVOLVE, KERNPORT_F32))
    return skip("this device has no library for convolutions");
#include "dnn/neural-network-layers.cpp"
  return queue.finish();
}

FRAGMENT_TEST(FlowPastACylinder, "") {
#include "lbm/lattice-boltzmann.cpp"
  EXPECT_GT(force[1], 0);
  EXPECT_TRUE(std::filesystem::exists("flow.vti"));
  return {};
}

}  // namespace
}  // namespace docs
