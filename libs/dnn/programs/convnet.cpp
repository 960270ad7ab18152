// Teaches a small convolutional net which of four ways some noisy stripes run. One step of training
// is a graph, of the vendor's layers and generated kernels. Each batch is new.
#include <cmath>
#include <cstdio>
#include <kernport/dnn.hpp>
#include <kernport/launcher.hpp>
#include <numbers>
#include <random>

using namespace kernport;

constexpr int batch = 64, side = 12, filters = 8, classes = 4;

constexpr std::string_view loss_text = R"(
  field log_p, truth, slope : f32[4]
  kernel cross_entropy {
    reduce loss = sum(-truth * log_p / f32(extent(0)))
    slope = (exp(log_p) - truth) / f32(extent(0))
  })";

Result<> make_batch(std::mt19937& random, const Array& images, const Array& truth) {
  std::uniform_real_distribution<float> turn(-std::numbers::pi, std::numbers::pi);
  std::vector<float> pixels, labels(batch * classes);
  for (int image = 0; image < batch; ++image) {
    const int label = random() % classes;
    const float angle = label * std::numbers::pi / classes, phase = turn(random);
    labels[image * classes + label] = 1;
    for (int row = 0; row < side; ++row)
      for (int column = 0; column < side; ++column)
        pixels.push_back(std::sin(row * std::cos(angle) + column * std::sin(angle) + phase) +
                         turn(random) / 2);
  }
  KERNPORT_TRY(images.upload(pixels));
  return truth.upload(labels);
}

Result<> train() {
  KERNPORT_LET(device, Device::open());
  KERNPORT_LET(queue, device.queue());
  KERNPORT_LET(net, dnn::Context::create(queue));
  KERNPORT_LET(program, Program::parse(loss_text));
  KERNPORT_LET(launcher, Launcher::create(program, device));

  struct Tensor {
    Array value, slope;
  } images, w1, b1, features, pooled, w2, scores, answers;
  for (const auto& [tensor, shape] : {std::pair<Tensor*, Shape>{&images, {batch, 1, side, side}},
                                      {&w1, {filters, 1, 5, 5}},
                                      {&b1, {filters}},
                                      {&features, {batch, filters, side, side}},
                                      {&pooled, {batch, filters, side / 4, side / 4}},
                                      {&w2, {classes, filters, side / 4, side / 4}},
                                      {&scores, {batch, classes, 1, 1}},
                                      {&answers, {batch, classes, 1, 1}}}) {
    KERNPORT_LET(value, net.zeros(KERNPORT_F32, shape));
    KERNPORT_LET(slope, net.zeros(KERNPORT_F32, shape));
    *tensor = {value, slope};
  }
  KERNPORT_LET(truth, net.zeros(KERNPORT_F32, answers.value.shape()));
  KERNPORT_TRY(w1.value.random(1));
  KERNPORT_TRY(w1.slope.fill(1));
  KERNPORT_TRY(net.add(-0.1, w1.slope, 0.2, w1.value));  // from -0.1 to 0.1

  const dnn::Convolution padded = {.padding = {2, 2}};
  const dnn::Pooling pooling = {.window = {4, 4}};
  KERNPORT_LET(step, queue.record_graph([&]() -> Result<> {
    KERNPORT_TRY(net.convolve(padded, images.value, w1.value, b1.value, dnn::relu, features.value));
    KERNPORT_TRY(net.pool(pooling, features.value, pooled.value));
    KERNPORT_TRY(net.convolve({}, pooled.value, w2.value, scores.value));
    KERNPORT_TRY(net.softmax(KERNPORT_DNN_LOG_PROBABILITIES, scores.value, answers.value));
    KERNPORT_TRY(launcher.enqueue(queue, 0, {answers.value, truth, scores.slope}));

    KERNPORT_TRY(
        net.convolve_backward({}, pooled.value, w2.value, scores.slope, pooled.slope, w2.slope));
    KERNPORT_TRY(
        net.pool_backward(pooling, features.value, pooled.value, pooled.slope, features.slope));
    KERNPORT_TRY(net.activate_backward(dnn::relu, features.value, features.slope, features.slope));
    KERNPORT_TRY(net.convolve_backward(padded, images.value, w1.value, features.slope, {}, w1.slope,
                                       b1.slope));
    for (const Tensor* weights : {&w1, &b1, &w2})
      KERNPORT_TRY(net.add(-0.1, weights->slope, 1, weights->value));
    return {};
  }));

  std::mt19937 random;
  std::printf("%s on %s\n", net.info().library, device.info().name);
  for (int done = 0; done <= 100; ++done) {
    KERNPORT_TRY(make_batch(random, images.value, truth));
    KERNPORT_TRY(queue.replay(step));
    if (done % 20 != 0) continue;
    KERNPORT_LET(loss, launcher.get(queue, "loss"));
    std::printf("step %3d: loss %.4f\n", done, loss);
  }
  return {};
}

int main() {
  const Result<> result = train();
  if (!result) std::fprintf(stderr, "%s\n", result.error().message.c_str());
  return result ? 0 : 1;
}
