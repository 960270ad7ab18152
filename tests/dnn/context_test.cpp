// Algorithms, workspaces, graphs and threads.
#include <thread>

#include "fixture.hpp"

namespace kernport::test {
namespace {

class DnnContext : public DnnTest {
 protected:
  // Every bit of the mantissas counts, so that rounding to TF32 shows.
  Values fine_noise(const Shape& shape) {
    Values values = noise(shape);
    for (double& cell : values.cells) cell = static_cast<float>(cell / 3);
    return values;
  }

  const dnn::Convolution how = {.padding = {1, 1}};
  const Values x = fine_noise({2, 32, 5, 6});
  const Values w = fine_noise({16, 32, 3, 3});
  const Shape y_shape = {2, 16, 5, 6};
  Values expected() const { return plain::convolve(how, x, w, Values({1})); }
};
INSTANTIATE_TEST_SUITE_P(, DnnContext,
                         testing::ValuesIn(variants({"cpu", "cuda"}, {KERNPORT_F32},
                                                    {KERNPORT_DNN_NCHW, KERNPORT_DNN_NHWC})),
                         name_of);

TEST_P(DnnContext, RoundsToTf32OnlyIfAllowed) {
  const Array y = blank(y_shape);
  expect_done(net.convolve(how, put(x), put(w), y));
  expect_close("y", y, expected());
  EXPECT_EQ(net.info().algorithms_timed, 0U);
  const auto hasty = unwrap(dnn::Context::create(queue, {KERNPORT_DNN_ALLOW_TF32}));
  const Array rough = blank(y_shape);
  expect_done(hasty.convolve(how, put(x), put(w), rough));
  expect_close("y in TF32", rough, expected(), 3e-3);
}

TEST_P(DnnContext, ASearchTimesSeveralAlgorithmsAndTouchesNoArray) {
  const auto searching = unwrap(dnn::Context::create(queue, {KERNPORT_DNN_SEARCH}));
  const Values bias = noise({16});
  const Array images = put(x), filters = put(w), offsets = put(bias), y = put(Values(y_shape, 7));
  const Graph graph = unwrap(queue.record_graph(
      [&] { return searching.convolve(how, images, filters, offsets, dnn::relu, y); }));
  EXPECT_GT(searching.info().algorithms_timed, 1U);
  EXPECT_STRNE(searching.info().algorithm, "");
  expect_close("y before the replay", y, Values(y_shape, 7));
  expect_done(queue.replay(graph));
  expect_close("y", y, plain::activate(dnn::relu, plain::convolve(how, x, w, bias)), 1e-4);

  const Array dy = put(noise(y_shape)), dx = blank(x.shape), dw = blank(w.shape);
  expect_done(net.convolve_backward(how, images, filters, dy, dx, dw));
  const Array found_dx = blank(x.shape), found_dw = blank(w.shape);
  expect_done(searching.convolve_backward(how, images, filters, dy, found_dx, found_dw));
  expect_close("dx", found_dx, get(dx), 1e-4);
  expect_close("dw", found_dw, get(dw), 1e-4);
}

TEST_P(DnnContext, DeterministicGradientsRepeat) {
  const auto exact = unwrap(dnn::Context::create(queue, {KERNPORT_DNN_DETERMINISTIC}));
  const Array images = put(x), filters = put(w), dy = put(fine_noise(y_shape));
  const auto gradients = [&] {
    const Array dx = blank(x.shape), dw = blank(w.shape);
    expect_done(exact.convolve_backward(how, images, filters, dy, dx, dw));
    return std::pair(get(dx).cells, get(dw).cells);
  };
  EXPECT_TRUE(gradients() == gradients());
}

TEST_P(DnnContext, OneWorkspaceComesFromThePoolAndGoesBack) {
  const Array images = put(x), filters = put(w), y = put(noise(y_shape)), dw = blank(w.shape);
  const Array many = unwrap(net.zeros(KERNPORT_F32, {1 << 15})), sum = blank({1});
  const auto used = [&] { return unwrap(queue.finish()), unwrap(device().pool()).used_bytes; };
  const std::uint64_t before = used();
  for (int call = 0; call < 20; ++call) {
    expect_done(net.convolve_backward(how, images, filters, y, {}, dw));
    expect_done(net.reduce(KERNPORT_DNN_REDUCTION_SUM, many, sum));
  }
  const std::uint64_t bytes = net.info().workspace_bytes;
  if (bytes == 0) GTEST_SKIP() << "these algorithms need no workspace";
  EXPECT_GE(used(), before + bytes);
  EXPECT_LT(used(), before + 2 * bytes + 256);
  net = {};
  EXPECT_EQ(used(), before);
}

TEST_P(DnnContext, KeepsToItsWorkspaceLimit) {
  const auto frugal = unwrap(dnn::Context::create(queue, {.workspace_limit = 16}));
  const Array y = blank(y_shape);
  const Result<> result = frugal.convolve(how, put(x), put(w), y);
  EXPECT_LE(frugal.info().workspace_bytes, 16U);
  if (result) return expect_close("y", y, expected());
  EXPECT_TRUE(failed_with(result, Status::out_of_memory, {"'workspace_limit' is 16"}));
}

TEST_P(DnnContext, AGraphWithGeneratedKernelsOutlivesItsContext) {
  const Array images = put(x), pooled = blank({2, 16, 2, 3});
  const Graph graph = [&] {
    const auto brief = unwrap(dnn::Context::create(queue));
    const Array filters = put(w), y = blank(y_shape);
    return unwrap(queue.record_graph([&]() -> Result<> {
      KERNPORT_TRY(brief.scale(2, images));
      KERNPORT_TRY(brief.convolve(how, images, filters, y));
      KERNPORT_TRY(brief.scale(-1, y));
      return brief.pool({}, y, pooled);
    }));
  }();
  const Values y = expected();
  for (const double factor : {-2, -4}) {
    expect_done(queue.replay(graph));
    expect_close("pooled", pooled, plain::pool({}, add(factor, y, 0, y)));
  }
}

TEST_P(DnnContext, ThreadsShareAContextOrHaveTheirOwn) {
  const Array images = put(x), filters = put(w);
  const std::vector results = {blank(y_shape), blank(y_shape), blank(y_shape), blank(y_shape)};
  std::vector<std::thread> threads;
  for (const Array& y : results) {
    const auto context =
        threads.size() < 2 ? net : unwrap(dnn::Context::create(unwrap(device().queue())));
    threads.emplace_back([&, context, y] {
      for (int call = 0; call < 10; ++call) expect_done(context.convolve(how, images, filters, y));
      expect_done(context.queue().finish());
    });
  }
  for (std::thread& thread : threads) thread.join();
  const Values y = expected();
  for (const Array& result : results) expect_close("y", result, y);
}

TEST_P(DnnContext, AGraphKeepsItsWorkWhenPlansAreForgotten) {
  const Array images = put(x), filters = put(w), y = blank(y_shape), few = put(noise({4}));
  const Graph graph =
      unwrap(queue.record_graph([&] { return net.convolve(how, images, filters, y); }));
  for (int ceiling = 1; ceiling <= 1025; ++ceiling)  // more than a plugin keeps
    expect_done(net.activate({KERNPORT_DNN_CLIPPED_RELU, 1.0 * ceiling}, few, few));
  expect_done(queue.replay(graph));
  expect_close("y", y, expected());
}

TEST_P(DnnContext, TakesPartOfABatch) {
  const Array y = put(Values(y_shape));
  expect_done(net.convolve(how, unwrap(put(x).slice({{1, 2}})), put(w), unwrap(y.slice({{1, 2}}))));
  Values half = expected();
  std::fill_n(half.cells.begin(), half.cells.size() / 2, 0);
  expect_close("y", y, half);
}

}  // namespace
}  // namespace kernport::test
