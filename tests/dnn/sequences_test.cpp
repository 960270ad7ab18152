// What only cuDNN has: recurrent layers, and the spatial transformer.
#include "fixture.hpp"

namespace kernport::test {
namespace {

const auto on_cuda =
    testing::ValuesIn(variants({"cuda"}, {KERNPORT_F32, KERNPORT_F16}, {KERNPORT_DNN_NCHW}));

using DnnRecurrence = DnnTest;
INSTANTIATE_TEST_SUITE_P(, DnnRecurrence, on_cuda, name_of);

TEST_P(DnnRecurrence, RunsBothWaysOverUnequalSequences) {
  const struct {
    dnn::Recurrence how;
    std::vector<std::int32_t> lengths;
  } cases[] = {{{KERNPORT_DNN_LSTM, 3, 4}, {2, 5, 1}},
               {{KERNPORT_DNN_GRU, 3, 4}, {5, 3, 4}},
               {{KERNPORT_DNN_LSTM, 2, 3, 2, 2}, {3, 1, 4}},
               {{KERNPORT_DNN_GRU, 4, 5, 3, 2}, {1, 5, 2}}};
  for (const auto& each : cases) {
    const dnn::Recurrence& how = each.how;
    SCOPED_TRACE(testing::Message() << "cell " << how.cell << ", layers " << how.layers);
    const bool lstm = how.cell == KERNPORT_DNN_LSTM;
    const Shape state = {long{how.layers} * how.directions, 3, how.hidden};
    Values x = noise({5, 3, how.inputs}), weights = noise({unwrap(weight_count(how))}, 0.5);
    Values h = noise(state), c = noise(state);
    const auto formula = [&] { return plain::recur(how, each.lengths, x, weights, h, c); };
    const plain::Recurred expected = formula();
    const auto if_lstm = [&](const Array& array) { return lstm ? array : Array(); };

    const dnn::Sequences values = {put(x),          put(weights), blank(expected.y.shape), put(h),
                                   if_lstm(put(c)), blank(state), if_lstm(blank(state))};
    const Buffer memo = unwrap(net.recur_to_train(how, each.lengths, values));
    expect_close("y", values.y, expected.y);
    expect_close("last_h", values.last_h, expected.h);
    if (lstm) expect_close("last_c", values.last_c, expected.c);

    const Values dy = noise(expected.y.shape), dh = noise(state), dc = noise(state);
    const dnn::Sequences gradients = {blank(x.shape),  blank(weights.shape),  put(dy),
                                      blank(state),    if_lstm(blank(state)), put(dh),
                                      if_lstm(put(dc))};
    expect_done(net.recur_backward(how, each.lengths, values, memo, gradients));
    const auto loss = [&] {
      const plain::Recurred out = formula();
      return dot(dy, out.y) + dot(dh, out.h) + dot(dc, out.c);
    };
    expect_gradient("dx", gradients.x, x, loss);
    expect_gradient("dweights", gradients.weights, weights, loss, 256);
    expect_gradient("dfirst_h", gradients.first_h, h, loss);
    if (lstm) expect_gradient("dfirst_c", gradients.first_c, c, loss);
    EXPECT_TRUE(failed_with(
        net.recur_backward(how, each.lengths, values, unwrap(device().allocate(4)), gradients),
        Status::bad_input, {"'memo' has 4 bytes"}));
  }
}

TEST_P(DnnRecurrence, InfersFromZeroStatesOverWholeSequences) {
  const dnn::Recurrence how = {KERNPORT_DNN_LSTM, 8, 16, 2};
  const Values x = noise({4, 2, 8}), weights = noise({unwrap(weight_count(how))}, 0.5);
  const Values zero({2, 2, 16});
  const Array y = blank({4, 2, 16});
  expect_done(net.recur(how, {}, {put(x), put(weights), y}));
  expect_close("y", y, plain::recur(how, {4, 4}, x, weights, zero, zero).y);
}

TEST_P(DnnRecurrence, AGraphKeepsTheLengthsAndTheMemo) {
  const dnn::Recurrence how = {KERNPORT_DNN_GRU, 3, 4, 1, 2};
  Values x = noise({4, 2, 3}), weights = noise({unwrap(weight_count(how))}, 0.5);
  const Values zero({2, 2, 4}), dy = noise({4, 2, 8});
  const dnn::Sequences values = {blank(x.shape), put(weights), blank(dy.shape)};
  const dnn::Sequences gradients = {blank(x.shape), blank(weights.shape), put(dy)};
  const Graph graph = unwrap(queue.record_graph([&]() -> Result<> {
    const std::vector<std::int32_t> lengths = {2, 4};
    KERNPORT_LET(memo, net.recur_to_train(how, lengths, values));
    return net.recur_backward(how, lengths, values, memo, gradients);
  }));
  const auto formula = [&] { return plain::recur(how, {2, 4}, x, weights, zero, zero).y; };
  for (int replay = 0; replay < 2; ++replay) {
    x = noise(x.shape);
    expect_done(values.x.copy_from(put(x)));
    expect_done(queue.replay(graph));
    expect_close("y", values.y, formula());
    expect_gradient("dweights", gradients.weights, weights, [&] { return dot(dy, formula()); });
    expect_done(net.recur(how, std::vector{3, 1}, values));
  }
}

using DnnTransformer = DnnTest;
INSTANTIATE_TEST_SUITE_P(, DnnTransformer, on_cuda, name_of);

TEST_P(DnnTransformer, MakesAGridBothWays) {
  Values theta = noise({2, 2, 3});
  const Values dgrid = noise({2, 3, 5, 2});
  const Array grid = blank(dgrid.shape), dtheta = blank(theta.shape);
  expect_done(net.affine_grid(put(theta), grid));
  expect_close("grid", grid, plain::affine_grid(theta, 3, 5));
  expect_done(net.affine_grid_backward(put(dgrid), dtheta));
  expect_gradient("dtheta", dtheta, theta, [&] { return dot(dgrid, affine_grid(theta, 3, 5)); });
}

TEST_P(DnnTransformer, SamplesBothWaysInsideAndOut) {
  Values x = noise({2, 3, 3, 5}), grid = noise({2, 4, 6, 2}, 2);
  const Values dy = noise({2, 3, 4, 6});
  const Array y = blank(dy.shape), dx = blank(x.shape), dgrid = blank(grid.shape);
  expect_done(net.sample(put(x), put(grid), y));
  expect_close("y", y, plain::sample(x, grid));
  expect_done(net.sample_backward(put(x), put(grid), put(dy), dx, dgrid));
  const auto loss = [&] { return dot(dy, plain::sample(x, grid)); };
  expect_gradient("dx", dx, x, loss);
  expect_gradient("dgrid", dgrid, grid, loss);

  const auto exact = unwrap(dnn::Context::create(queue, {KERNPORT_DNN_DETERMINISTIC}));
  EXPECT_TRUE(failed_with(exact.sample_backward(put(x), put(grid), put(dy), dx, dgrid),
                          Status::unsupported, {"no deterministic algorithm"}));
}

}  // namespace
}  // namespace kernport::test
