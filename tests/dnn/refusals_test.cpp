// Calls that are wrong on every backend, and what they are told.
#include "fixture.hpp"

namespace kernport::test {
namespace {

class DnnRefuses : public DnnTest {
 protected:
  kernport_dnn_operation needed() const override { return KERNPORT_DNN_ADD; }

  template <class... Extents>
  Array t(Extents... extents) {
    return unwrap(net.zeros(KERNPORT_F32, {extents...}));
  }
  static void says(const Result<>& result, std::string_view words) {
    EXPECT_TRUE(failed_with(result, Status::bad_input, {words}));
  }
};
INSTANTIATE_TEST_SUITE_P(, DnnRefuses, testing::Values(Variant{"cpu"}), name_of);

TEST_P(DnnRefuses, ArraysThatAreNoTensors) {
  const Array x = t(2, 3, 4, 4);
  const auto into = [&](const Result<Array>& y) { return net.activate({}, x, unwrap(y)); };
  says(into(Array()), "'y' is NULL");
  says(into(net.zeros(KERNPORT_F16, x.shape())), "'y' is f16, but must be f32");
  says(into(net.zeros(KERNPORT_I32, x.shape())), "'y' is i32, but must be f32 or f16");
  says(into(Array::zeros(queue, KERNPORT_F32, {1, 1, 1, 1, 1})), "'y' has 5 axes");
  says(into(net.zeros(KERNPORT_F32, x.shape(), KERNPORT_DNN_NHWC)), "'y' is NHWC, and another");
  says(into(t(2, 3, 4, 5).slice({{}, {}, {}, {0, 4}})), "'y' must lie as NCHW or NHWC");
  says(into(Array::over(queue, t(99).buffer(), KERNPORT_F32, x.shape(), {}, 1)), "16 bytes");
  says(net.activate({}, t(0, 3), t(0, 3)), "'x' has no cells");

  kernport_array beyond = *x.get();
  const Array small = t(95);
  beyond.buffer = small.buffer().get();
  says(into(Array(queue, beyond)), "'y' is wrong");
  says(net.scale(2, Array(queue, beyond)), "outside its buffer");
  for (const std::int64_t offset : {-4L, 4L, INT64_MAX - 3}) {
    kernport_array moved = *x.get();
    moved.offset = offset;
    says(into(Array(queue, moved)), "outside its buffer");
  }
  kernport_array vast = *x.get();
  vast.shape[0] = std::int64_t{1} << 60;  // its count of cells wraps to 0
  says(into(Array(queue, vast)), "'y' is wrong");
}

TEST_P(DnnRefuses, BorrowedMemoryThatIsNotAligned) {
  if (net.info().library == nullptr) GTEST_SKIP() << net.info().problem;
  alignas(16) std::array<float, 5> cells = {0, -1, 2, -3, 4};
  const Buffer buffer = unwrap(device().borrow(std::span(cells).subspan(1)));
  const Array x = unwrap(Array::over(queue, buffer, KERNPORT_F32, {4})), y = t(4);
  says(net.activate({}, x, y), "does not begin at a multiple of 16 bytes: transform it first");
  expect_done(net.transform(x, y));
  expect_done(net.activate({}, y, y));
  EXPECT_EQ(get(y).cells, (std::vector<double>{0, 2, 0, 4}));
}

TEST_P(DnnRefuses, ResultsThatOverlap) {
  const Array all = t(3, 4), x = unwrap(all.slice({{0, 2}})), y = unwrap(all.slice({{1, 3}}));
  says(net.activate({}, x, y), "'y' overlaps 'x'");
  says(net.softmax(KERNPORT_DNN_PROBABILITIES, x, x), "'y' overlaps 'x'");
  says(net.activate_backward({}, x, t(2, 4), x), "'dx' overlaps 'y'");
  says(net.add(1, x, 1, y), "overlap");
}

TEST_P(DnnRefuses, ConvolutionsThatDoNotFit) {
  const Array x = t(2, 4, 5, 5), w = t(6, 4, 3, 3), y = t(2, 6, 3, 3);
  says(net.convolve({.padding = {1, 0}}, x, w, y),
       "'y' has the shape [2, 6, 3, 3], but must have [2, 6, 5, 3]");
  says(net.convolve({.groups = 2}, x, w, y), "'w' is for 4 channels, but 'x' has 2");
  says(net.convolve({.groups = 4}, x, w, y), "'groups' is 4");
  says(net.convolve({.dilation = {1, 3}}, x, w, y), "spans 7 cells along W");
  says(net.convolve({.padding = {~0U, 0}}, x, w, y), "is at most");
  says(net.convolve({.stride = {1 << 28, 1}, .padding = {1 << 28, 0}}, x, w, y),
       "'padding' is 268435456 along H, but for this 'x' is at most 256");
  says(net.convolve({}, t(4, 5, 5), w, y), "'x' has 3 axes");
  says(net.convolve({}, x, w, t(4), {}, y), "'bias' has the shape [4], but must have [6]");
  says(net.convolve_backward({}, x, w, y, t(2, 4, 5, 4), {}), "'dx' has the shape");
  says(net.convolve_backward({}, x, w, y, {}, w), "'dw' overlaps 'w'");
  says(net.convolve_backward({}, x, w, x, {}, {}), "'dy' has the shape");
}

TEST_P(DnnRefuses, OtherLayersThatDoNotFit) {
  const Array x = t(2, 3, 4, 4), y = t(2, 3, 4, 4), c = t(3);
  says(net.pool({}, x, y), "must have [2, 3, 2, 2]");
  says(net.pool({.padding = {2, 0}}, x, y), "must exceed its 'padding' of 2");
  says(net.pool({.window = {0, 0}}, x, y), "'window' is 0");
  says(net.pool({.window = {2, 600}, .padding = {0, 300}}, x, t(2, 3, 2, 1)), "at most 256");
  says(net.activate({KERNPORT_DNN_ELU, 1e300}, x, y), "must be a positive f32");
  says(net.batch_norm_infer({c, c, c, c, {}, {}, 1e-300}, x, y), "'epsilon' is 1e-300");
  says(net.pool({.kind = 3}, x, y), "3 is not a kind of pooling");
  says(net.activate({KERNPORT_DNN_ELU, -1}, x, y), "'coefficient' is -1");
  says(net.softmax(KERNPORT_DNN_PROBABILITIES, c, t(3)), "one axis");
  says(net.reduce(KERNPORT_DNN_REDUCTION_SUM, x, t(2, 2, 1, 1)), "does not reduce");
  says(net.add(1, c, 1, y), "'x' has the shape [3], which does not fit");
  says(net.transform(t(1, 3, 1, 1), y), "does not fit");
  says(net.batch_norm_infer({c, c, c, t(4)}, x, y), "'running_variance' has the shape [4]");
  says(net.batch_norm_train({c, c, t(3), {}, t(3), t(3)}, x, y), "'running_variance' is NULL");
  says(net.batch_norm_train({c, c, {}, {}, t(3), t(3)}, t(1, 3), t(1, 3)), "more than one cell");
  says(net.affine_grid(t(2, 3, 2), t(2, 4, 4, 2)), "'theta' has the shape");
  says(net.sample(x, t(2, 4, 4, 3), y), "[N, H, W, 2]");
  says(net.sample(x, t(1, 4, 4, 2), y), "'grid' is for 1 images");
}

TEST_P(DnnRefuses, SequencesThatDoNotFit) {
  const dnn::Recurrence gru = {KERNPORT_DNN_GRU, 3, 4};
  EXPECT_EQ(unwrap(weight_count(gru)), 12 * 3 + 12 * 4 + 2 * 12);
  EXPECT_EQ(unwrap(dnn::weight_count({KERNPORT_DNN_LSTM, 3, 4, 2, 2})), 2 * 16 * (9 + 14));
  const dnn::Sequences values = {t(5, 2, 3), t(108), t(5, 2, 4)};
  says(net.recur(gru, std::vector{5, 6}, values), "'lengths' has 6");
  says(net.recur(gru, std::vector{5}, values), "there are 1 'lengths'");
  says(net.recur(gru, {}, {values.x, t(107), values.y}), "must have [108]");
  says(net.recur(gru, {}, {values.x, values.weights, values.y, {}, t(1, 2, 4)}), "a GRU has no");
  says(net.recur({KERNPORT_DNN_GRU, 3, 4, 1, 3}, {}, values), "'directions' is 3");
  says(net.recur_backward(gru, {}, values, {}, values), "'memo' is NULL");
  says(net.recur_backward(gru, {}, values, values.y.buffer(), {t(5, 2, 3), t(108), t(5, 2, 4)}),
       "'memo' overlaps 'y'");
  if (net.info().library == nullptr) return;
  EXPECT_TRUE(failed_with(net.recur(gru, {}, values), Status::unsupported,
                          {"the cpu backend has no 'recur' in f32"}));
}

TEST_P(DnnRefuses, WhatItDoesNotKnow) {
  const Array x = t(4);
  says(dnn::Context().activate({}, x, x), "'context' is NULL");
  says(check(kernport_dnn_activate(net.get(), nullptr, x.get(), x.get())), "'activation' is NULL");
  const kernport_dnn_activation unsized = {};
  says(check(kernport_dnn_activate(net.get(), &unsized, x.get(), x.get())),
       "'activation' is wrong: a struct's struct_size is 0");
  const kernport_array bare = {};
  says(check(kernport_dnn_softmax(net.get(), 0, &bare, x.get())), "'x' is wrong: a struct's");
  const struct {
    kernport_dnn_activation known;
    double newer;
  } longer = {{sizeof longer, KERNPORT_DNN_RELU, 0}, 1};
  EXPECT_EQ(kernport_dnn_activate(net.get(), &longer.known, x.get(), x.get()),
            KERNPORT_UNSUPPORTED);
  EXPECT_TRUE(failed_with(dnn::Context::create(queue, {8}), Status::unsupported, {"flags"}));
}

}  // namespace
}  // namespace kernport::test
