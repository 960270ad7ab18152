// Adding, scaling and transforming, which need no vendor's library.
#include "fixture.hpp"

namespace kernport::test {
namespace {

class DnnTensors : public DnnTest {
  kernport_dnn_operation needed() const override { return KERNPORT_DNN_ADD; }
};
INSTANTIATE_TEST_SUITE_P(, DnnTensors,
                         testing::Values(Variant{"cpu", KERNPORT_F32, KERNPORT_DNN_NHWC},
                                         Variant{"cpu", KERNPORT_F16}, Variant{"opencl"},
                                         Variant{"cuda", KERNPORT_F32, KERNPORT_DNN_NHWC},
                                         Variant{"cuda", KERNPORT_F16}),
                         name_of);

TEST_P(DnnTensors, AddRepeatsAxesOfOneCell) {
  const Values start = noise({2, 3, 4, 5});
  for (const Shape& shape : {start.shape, {1, 3, 1, 1}, {2, 1, 4, 1}}) {
    const Values x = noise(shape);
    const Array y = put(start);
    expect_done(net.add(0.5, put(x), -2, y));
    expect_close("y", y, add(0.5, x, -2, start));
  }
}

TEST_P(DnnTensors, AddDoesNotReadYIfBetaIsZero) {
  const Values x = noise({3, 7});
  const Array y = blank(x.shape);
  expect_done(net.add(3, put(x), 0, y));
  expect_close("y", y, add(3, x, 0, x));
}

TEST_P(DnnTensors, ScaleTakesAnyView) {
  Values expected = noise({2, 3, 4, 5});
  const Array y = put(expected);
  expect_done(net.scale(-4, unwrap(y.slice({{}, {1, 3}, {}, {{}, {}, -2}}))));
  expect_done(net.scale(0, unwrap(y.slice({{1, 1}}))));
  expected.each([&](long n, long c, long h, long w) {
    if (c > 0 && w % 2 == 0) expected(n, c, h, w) *= -4;
  });
  expect_close("y", y, expected);
}

TEST_P(DnnTensors, TransformChangesLayoutAndType) {
  const Values x = noise({2, 3, 4, 5});
  const bool to_nhwc = GetParam().layout == KERNPORT_DNN_NCHW;
  const Array y = unwrap(net.zeros(GetParam().type == KERNPORT_F16 ? KERNPORT_F32 : KERNPORT_F16,
                                   x.shape, to_nhwc ? KERNPORT_DNN_NHWC : KERNPORT_DNN_NCHW));
  EXPECT_EQ(y.strides(), (to_nhwc ? Shape{60, 1, 15, 3} : Shape{60, 20, 5, 1}));
  expect_done(net.transform(put(x), y));
  EXPECT_EQ(get(y).cells, x.cells);
}

TEST_P(DnnTensors, TheQueryTellsWhatTheBackendHas) {
  const kernport_dnn_info info = net.info();
  EXPECT_NE(info.library == nullptr, info.problem == nullptr);
  kernport_dnn_operation operation = 0;
  for (; kernport_dnn_operation_name(operation) != nullptr; ++operation) {
    const bool native = info.library && (operation < KERNPORT_DNN_RECUR || backend() == "cuda");
    const kernport_support expected = operation < KERNPORT_DNN_REDUCE ? KERNPORT_EMULATED
                                      : native                        ? KERNPORT_NATIVE
                                                                      : KERNPORT_ABSENT;
    EXPECT_EQ(net.supports(operation), expected) << operation;
    EXPECT_FALSE(net.supports(operation, KERNPORT_F64));
  }
  EXPECT_EQ(operation, KERNPORT_DNN_SAMPLE_BACKWARD + 1);
  if (backend() != "opencl") return;
  EXPECT_TRUE(failed_with(net.activate({}, blank({4}), blank({4})), Status::unsupported,
                          {"opencl", "dnn/1"}));
}

}  // namespace
}  // namespace kernport::test
