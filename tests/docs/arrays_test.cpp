// arrays.md.
#include "docs/c_fragments.h"
#include "docs/fragment.hpp"

namespace docs {
namespace {

FRAGMENT_TEST(KernelsOnArrays, "") {
  KERNPORT_LET(program, kernport::Program::parse(counting_text));
#include "arrays/arrays.cpp"
  const float before = unwrap(u.gather<float>({256})).back();
  EXPECT_GT(before, 0);
  EXPECT_EQ(middle_row.back(), before + 1);
  return {};
}

FRAGMENT_TEST(FortransOrder, "cpu") {
  const std::int64_t rows = 2, columns = 3;
  std::vector<double> cells = {1, 4, 2, 5, 3, 6};
#include "arrays/making-arrays.cpp"
  EXPECT_EQ(unwrap(u.gather<double>()), (std::vector<double>{1, 2, 3, 4, 5, 6}));
  return {};
}

FRAGMENT_TEST(GhostLayers, "") {
#include "arrays/ghost-layers.cpp"
  EXPECT_EQ(whole.shape(), (kernport::Shape{66, 66}));
  EXPECT_EQ(same.shape(), u.shape());
  EXPECT_EQ(unwrap(whole.gather<float>({1})).front(), 1.5);
  return {};
}

FRAGMENT_TEST(Launchers, "") {
  KERNPORT_LET(x, kernport::Array::ones(queue, KERNPORT_F32, {10}));
  KERNPORT_LET(y, kernport::Array::ones(queue, KERNPORT_F32, {10}));
#include "arrays/launchers.cpp"
  EXPECT_EQ(product, 35);
  return {};
}

FRAGMENT_TEST(ArraysInC, "") {
  const kernport::Shape shape = {2, 4};
  KERNPORT_LET(sim, kernport::load(counting_text, shape));
  fill_a_slice_in_c(queue.get(), sim.get(), shape.data());
  EXPECT_EQ(unwrap(sim.read<float>("next")), (std::vector<float>{1, 1, 1, 1, 1, 2, 1, 2}));
  return {};
}

}  // namespace
}  // namespace docs
