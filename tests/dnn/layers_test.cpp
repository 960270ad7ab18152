// The layers that both libraries have: results by the formulas, and gradients by their differences.
#include <cmath>

#include "fixture.hpp"

namespace kernport::test {
namespace {

using DnnLayers = DnnTest;
INSTANTIATE_TEST_SUITE_P(, DnnLayers,
                         testing::ValuesIn(variants({"cpu", "cuda"}, {KERNPORT_F32, KERNPORT_F16},
                                                    {KERNPORT_DNN_NCHW, KERNPORT_DNN_NHWC})),
                         name_of);

const dnn::Activation activations[] = {{KERNPORT_DNN_RELU},
                                       {KERNPORT_DNN_SIGMOID},
                                       {KERNPORT_DNN_TANH},
                                       {KERNPORT_DNN_ELU},
                                       {KERNPORT_DNN_ELU, 0.5},
                                       {KERNPORT_DNN_CLIPPED_RELU},
                                       {KERNPORT_DNN_CLIPPED_RELU, 1.3},
                                       {KERNPORT_DNN_CLIPPED_RELU, 2}};

TEST_P(DnnLayers, ConvolveBothWays) {
  const struct {
    const char* name;
    Shape x, w;
    dnn::Convolution how;
    std::size_t most = 24;
  } cases[] = {
      {"plain", {2, 3, 6, 5}, {4, 3, 3, 2}, {}},
      {"strided", {2, 3, 8, 7}, {5, 3, 3, 3}, {.stride = {2, 3}, .padding = {1, 2}}},
      {"dilated", {1, 2, 7, 8}, {3, 2, 2, 3}, {.padding = {2, 0}, .dilation = {3, 2}}},
      {"grouped", {2, 4, 6, 7}, {6, 2, 3, 2}, {{2, 1}, {1, 1}, {1, 2}, 2}},
      {"depthwise", {2, 8, 5, 4}, {8, 1, 3, 3}, {.padding = {1, 1}, .groups = 8}},
      {"fully connected", {3, 5, 2, 3}, {4, 5, 2, 3}, {}},
      {"wide enough for vectors", {1, 32, 4, 4}, {16, 32, 3, 3}, {.padding = {1, 1}}, 8},
  };
  for (const auto& each : cases) {
    SCOPED_TRACE(each.name);
    Values x = noise(each.x), w = noise(each.w), bias = noise({each.w[0]});
    const Values expected = plain::convolve(each.how, x, w, bias), dy = noise(expected.shape);
    const Array y = blank(dy.shape), dx = blank(x.shape), dw = blank(w.shape);
    const Array dbias = blank(bias.shape);
    expect_done(net.convolve(each.how, put(x), put(w), y));
    expect_close("y", y, plain::convolve(each.how, x, w, Values({1})));
    const Array biased = blank(dy.shape);
    expect_done(net.convolve(each.how, put(x), put(w), put(bias), {}, biased));
    expect_close("y with a bias", biased, expected);
    expect_done(net.convolve(each.how, put(x), put(w), put(bias), dnn::relu, y));
    expect_close("y with a ReLU", y, plain::activate(dnn::relu, expected));

    expect_done(net.convolve_backward(each.how, put(x), put(w), put(dy), dx, dw, dbias));
    const auto loss = [&] { return dot(dy, plain::convolve(each.how, x, w, bias)); };
    expect_gradient("dx", dx, x, loss, each.most);
    expect_gradient("dw", dw, w, loss, each.most);
    expect_gradient("dbias", dbias, bias, loss, each.most);
  }
}

// Scaling x or w scales y alike, so <dx, x> and <dw, w> both equal <dy, y>.
TEST_P(DnnLayers, WindowsOfRandomShapes) {
  std::mt19937 random(1);
  const auto from = [&](long least, long most) {
    return static_cast<std::uint32_t>(least + random() % (most - least + 1));
  };
  const auto expect_adjoint = [&](const Array& gradient, const Values& input, const Values& dy,
                                  const Values& y) {
    const Values found = get(gradient);
    const double size = std::sqrt(dot(found, found) + dot(y, y));
    EXPECT_NEAR(dot(found, input), dot(dy, y),
                size * (gradient.type() == KERNPORT_F16 ? 5e-3 : 1e-5));
  };
  const char* seeds = std::getenv("KERNPORT_TEST_SEEDS");
  for (long left = seeds != nullptr ? std::strtol(seeds, nullptr, 10) : 8; left > 0; --left) {
    SCOPED_TRACE(left);
    const dnn::Pair window = {from(1, 3), from(1, 3)};
    const dnn::Convolution how = {
        {from(1, 3), from(1, 3)}, {from(0, 3), from(0, 3)}, {from(1, 2), from(1, 2)}, from(1, 3)};
    const long channels = from(1, 9), filters = from(1, 9) * how.groups;
    const Values x = noise({from(1, 2), channels * how.groups, from(5, 7), from(5, 8)});
    const Values w = noise({filters, channels, window[0], window[1]}), bias = noise({filters});
    const Values linear = plain::convolve(how, x, w, Values({1})), dy = noise(linear.shape);
    const Array y = blank(dy.shape), dx = blank(x.shape), dw = blank(w.shape);
    expect_done(net.convolve(how, put(x), put(w), put(bias), dnn::relu, y));
    expect_close("y", y, plain::activate(dnn::relu, plain::convolve(how, x, w, bias)));
    expect_done(net.convolve_backward(how, put(x), put(w), put(dy), dx, dw));
    expect_adjoint(dx, x, dy, linear);
    expect_adjoint(dw, w, dy, linear);

    const dnn::Pooling pooling = {
        from(0, 2), window, how.stride, {from(0, window[0] - 1), from(0, window[1] - 1)}};
    const Values pooled = plain::pool(pooling, x), dpooled = noise(pooled.shape);
    const Array found = blank(pooled.shape), spread = blank(x.shape);
    expect_done(net.pool(pooling, put(x), found));
    expect_close("pooled", found, pooled);
    expect_done(net.pool_backward(pooling, put(x), found, put(dpooled), spread));
    expect_adjoint(spread, x, dpooled, pooled);
  }
}

TEST_P(DnnLayers, ConvolveWithEachActivation) {
  const Values x = noise({2, 8, 5, 4}), w = noise({8, 8, 2, 2});
  for (const bool biased : {false, true}) {
    const Values bias = noise({8}, biased ? 1 : 0), linear = plain::convolve({}, x, w, bias);
    for (const dnn::Activation& then : activations) {
      SCOPED_TRACE(then.kind);
      const Array y = blank(linear.shape);
      expect_done(net.convolve({}, put(x), put(w), biased ? put(bias) : Array(), then, y));
      expect_close(biased ? "y with a bias" : "y", y, plain::activate(then, linear));
    }
  }
}

TEST_P(DnnLayers, PoolBothWays) {
  for (const kernport_dnn_pooling_kind kind :
       {KERNPORT_DNN_POOLING_MAX, KERNPORT_DNN_POOLING_AVERAGE,
        KERNPORT_DNN_POOLING_PADDED_AVERAGE}) {
    for (const dnn::Pooling& how : {dnn::Pooling{kind, {2, 3}}, {kind, {3, 4}, {2, 1}, {1, 2}}}) {
      SCOPED_TRACE(testing::Message() << "kind " << kind << ", window " << how.window[0]);
      Values x = noise({2, 3, 5, 7});
      const Values expected = plain::pool(how, x), dy = noise(expected.shape);
      const Array y = blank(dy.shape), dx = blank(x.shape);
      expect_done(net.pool(how, put(x), y));
      expect_close("y", y, expected);
      expect_done(net.pool_backward(how, put(x), y, put(dy), dx));
      expect_gradient("dx", dx, x, [&] { return dot(dy, plain::pool(how, x)); });
    }
  }
}

TEST_P(DnnLayers, ActivateBothWaysAndInPlace) {
  for (const dnn::Activation& how : activations) {
    SCOPED_TRACE(how.kind);
    Values x = noise({2, 3, 5, 2}, 8);
    const Values dy = noise(x.shape);
    for (const bool in_place : {false, true}) {
      const Array input = put(x), y = in_place ? input : blank(x.shape);
      const Array slope = put(dy), dx = in_place ? slope : blank(x.shape);
      expect_done(net.activate(how, input, y));
      expect_close("y", y, plain::activate(how, x));
      expect_done(net.activate_backward(how, y, slope, dx));
      expect_gradient("dx", dx, x, [&] { return dot(dy, plain::activate(how, x)); });
    }
  }
}

TEST_P(DnnLayers, SoftmaxBothWays) {
  for (const auto kind : {KERNPORT_DNN_PROBABILITIES, KERNPORT_DNN_LOG_PROBABILITIES}) {
    for (const Shape& shape : {Shape{3, 10}, {2, 4, 3}, {2, 5, 2, 3}}) {
      SCOPED_TRACE(testing::Message() << "kind " << kind << ", rank " << shape.size());
      Values x = noise(shape, 2);
      const Values dy = noise(shape), huge = noise(shape, 128);
      const Array y = blank(shape), dx = blank(shape);
      expect_done(net.softmax(kind, put(huge), y));
      expect_close("y where exp overflows", y, plain::softmax(kind, huge));
      expect_done(net.softmax(kind, put(x), y));
      expect_close("y", y, plain::softmax(kind, x));
      expect_done(net.softmax_backward(kind, y, put(dy), dx));
      expect_gradient("dx", dx, x, [&] { return dot(dy, plain::softmax(kind, x)); });
    }
  }
}

TEST_P(DnnLayers, BatchNormTrainsAndInfers) {
  constexpr double epsilon = 0.01, momentum = 0.25;
  for (const Shape& shape : {Shape{3, 5, 2, 3}, {6, 8}}) {
    SCOPED_TRACE(shape.size());
    const Shape channels = {shape[1]};
    Values x = noise(shape), scale = noise(channels), bias = noise(channels);
    const Values dy = noise(shape), old_mean = noise(channels), old_variance(channels, 2);
    const auto wide = [&](const Values& values) { return put(values, KERNPORT_F32); };
    const Values unset(channels, NAN);
    dnn::BatchNorm norm = {wide(scale), wide(bias),  wide(old_mean), wide(old_variance),
                           wide(unset), wide(unset), epsilon,        momentum};
    const auto trained = [&] { return normalise(x, statistics(x), scale, bias, epsilon); };

    const Array y = blank(shape);
    expect_done(net.batch_norm_train(norm, put(x), y));
    expect_close("y", y, trained());
    const plain::Statistics batch = statistics(x);
    Values inverse = batch.variance;
    for (double& cell : inverse.cells) cell = 1 / std::sqrt(cell + epsilon);
    expect_close("mean", norm.mean, batch.mean);
    expect_close("inverse_deviation", norm.inverse_deviation, inverse);
    const double count = 1.0 * x.cells.size() / shape[1];
    const plain::Statistics running = {
        add(momentum, batch.mean, 1 - momentum, old_mean),
        add(momentum * count / (count - 1), batch.variance, 1 - momentum, old_variance)};
    expect_close("running_mean", norm.running_mean, running.mean);
    expect_close("running_variance", norm.running_variance, running.variance);

    const Array dx = blank(shape), dscale = wide(unset), dbias = wide(unset);
    expect_done(net.batch_norm_backward(norm, put(x), put(dy), dx, dscale, dbias));
    const auto loss = [&] { return dot(dy, trained()); };
    expect_gradient("dx", dx, x, loss);
    expect_gradient("dscale", dscale, scale, loss);
    expect_gradient("dbias", dbias, bias, loss);

    expect_done(net.batch_norm_infer(norm, put(x), y));
    expect_close("inferred y", y, normalise(x, running, scale, bias, epsilon));
    norm.running_mean = norm.running_variance = {};
    expect_done(net.batch_norm_train(norm, put(x), y));
    expect_close("y with no running values", y, trained());
  }
}

TEST_P(DnnLayers, ReduceAlongAnyAxes) {
  const Values x = noise({2, 3, 4, 5});
  for (kernport_dnn_reduction kind = 0; kind <= KERNPORT_DNN_REDUCTION_NORM_2; ++kind) {
    for (const Shape& shape :
         {Shape{1, 1, 1, 1}, {1, 3, 1, 1}, {2, 1, 4, 1}, {1, 3, 4, 5}, {2, 3, 4, 1}, x.shape}) {
      SCOPED_TRACE(testing::Message() << kind << " to " << testing::PrintToString(shape));
      const Array y = blank(shape);
      expect_done(net.reduce(kind, put(x), y));
      expect_close("y", y, plain::reduce(kind, x, shape));
    }
  }
}

}  // namespace
}  // namespace kernport::test
