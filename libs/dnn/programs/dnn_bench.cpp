// Times ResNet-50's convolutions through kernport, and by calling cuDNN directly on the same stream
// and memory. Each side searches for its own algorithm.
#include <cuda.h>
#include <cudnn.h>
#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <kernport/dnn.hpp>
#include <stdexcept>

using namespace kernport;

namespace {

constexpr int batch = 128;
constexpr int calls = 20;  // in one timing
constexpr int rounds = 31;
constexpr std::uint64_t workspace_limit = std::uint64_t{1} << 30;

struct Layer {
  const char* name;
  int channels, side, filters, window, stride;
};

struct Precision {
  const char* name;
  kernport_type type;
  kernport_dnn_layout layout;
  cudnnMathType_t math;
};

template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return *result;
}

// Of a library that the plugin has loaded.
void* function_of(const char* library, const char* name) {
  void* loaded = dlopen(library, RTLD_NOW | RTLD_NOLOAD);
  void* function = loaded != nullptr ? dlsym(loaded, name) : nullptr;
  if (function == nullptr) throw std::runtime_error(std::string("cannot find ") + name);
  return function;
}

void expect_success(int code, const char* name) {
  if (code != 0) throw std::runtime_error(name + (" failed with " + std::to_string(code)));
}

#define CALL(library, name, ...)                                                                 \
  do {                                                                                           \
    static const auto function = reinterpret_cast<decltype(&name)>(function_of(library, #name)); \
    expect_success(function(__VA_ARGS__), #name);                                                \
  } while (false)
#define CUDNN(name, ...) CALL("libcudnn.so.9", name, __VA_ARGS__)

// The convolution as a program without kernport would have it.
class Direct {
 public:
  Direct(cudnnHandle_t handle, const Layer& layer, const Precision& precision, const Array& x,
         const Array& w, const Array& y, const Buffer& workspace)
      : handle_(handle),
        x_(must(x.buffer().native())),
        w_(must(w.buffer().native())),
        y_(must(y.buffer().native())),
        workspace_(must(workspace.native())) {
    const auto type = precision.type == KERNPORT_F16 ? CUDNN_DATA_HALF : CUDNN_DATA_FLOAT;
    const auto format =
        precision.layout == KERNPORT_DNN_NHWC ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW;
    const int out = static_cast<int>(y.shape()[2]);
    CUDNN(cudnnCreateTensorDescriptor, &images_);
    CUDNN(cudnnCreateTensorDescriptor, &results_);
    CUDNN(cudnnCreateFilterDescriptor, &filters_);
    CUDNN(cudnnCreateConvolutionDescriptor, &how_);
    CUDNN(cudnnSetTensor4dDescriptor, images_, format, type, batch, layer.channels, layer.side,
          layer.side);
    CUDNN(cudnnSetTensor4dDescriptor, results_, format, type, batch, layer.filters, out, out);
    CUDNN(cudnnSetFilter4dDescriptor, filters_, type, format, layer.filters, layer.channels,
          layer.window, layer.window);
    CUDNN(cudnnSetConvolution2dDescriptor, how_, layer.window / 2, layer.window / 2, layer.stride,
          layer.stride, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT);
    CUDNN(cudnnSetConvolutionMathType, how_, precision.math);

    int count = 0;
    CUDNN(cudnnFindConvolutionForwardAlgorithmEx, handle, images_, x_, filters_, w_, how_, results_,
          y_, 1, &count, &fastest_, workspace_, workspace_limit);
    if (precision.math != CUDNN_FMA_MATH)
      CUDNN(cudnnSetConvolutionMathType, how_, fastest_.mathType);
  }

  void operator()() const {
    const float one = 1;
    const float zero = 0;
    CUDNN(cudnnConvolutionForward, handle_, &one, images_, x_, filters_, w_, how_, fastest_.algo,
          workspace_, fastest_.memory, &zero, results_, y_);
  }

  [[nodiscard]] int algorithm() const { return fastest_.algo; }

 private:
  cudnnHandle_t handle_;
  void *x_, *w_, *y_, *workspace_;
  cudnnTensorDescriptor_t images_{}, results_{};
  cudnnFilterDescriptor_t filters_{};
  cudnnConvolutionDescriptor_t how_{};
  cudnnConvolutionFwdAlgoPerf_t fastest_{};
};

// Each one's median, in microseconds a call. They take turns, since the GPU's clock drifts.
std::vector<double> time_in_turns(const Queue& queue,
                                  const std::vector<std::function<void()>>& ways) {
  std::vector<std::vector<double>> times(ways.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t turn = 0; turn < ways.size(); ++turn) {
      const std::size_t way = (round + turn) % ways.size();
      const Event start = must(queue.record_timed());
      ways[way]();
      times[way].push_back(must(must(queue.record_timed()).seconds_since(start)) / calls * 1e6);
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& each : times) {
    std::sort(each.begin(), each.end());
    medians.push_back(each[rounds / 2]);
  }
  return medians;
}

// From -0.5 to 0.5.
Array noise(const dnn::Context& net, const Precision& precision, const Shape& shape) {
  const Array wide = must(net.zeros(KERNPORT_F32, shape, precision.layout));
  Array cells = must(net.zeros(precision.type, shape, precision.layout));
  must(wide.random(shape[0]));
  must(cells.fill(-0.5));
  must(net.add(1, wide, 1, cells));
  return cells;
}

double norm_of(const dnn::Context& net, const Array& cells) {
  const Array wide = must(net.zeros(KERNPORT_F32, cells.shape()));
  const Array norm = must(net.zeros(KERNPORT_F32, {1, 1, 1, 1}));
  must(net.transform(cells, wide));
  must(net.reduce(KERNPORT_DNN_REDUCTION_NORM_2, wide, norm));
  return must(norm.gather<float>()).front();
}

void compare(const Device& device, const Queue& queue, cudnnHandle_t handle, const Layer& layer,
             const Precision& precision) {
  const kernport_dnn_flags rounding =
      precision.math == CUDNN_DEFAULT_MATH ? KERNPORT_DNN_ALLOW_TF32 : 0;
  const auto net =
      must(dnn::Context::create(queue, {KERNPORT_DNN_SEARCH | rounding, workspace_limit}));
  const int out = layer.side / layer.stride;
  const Array x = noise(net, precision, {batch, layer.channels, layer.side, layer.side});
  const Array w =
      noise(net, precision, {layer.filters, layer.channels, layer.window, layer.window});
  const Array y =
      must(net.zeros(precision.type, {batch, layer.filters, out, out}, precision.layout));
  const Array theirs = must(net.zeros(precision.type, y.shape(), precision.layout));
  const Buffer workspace = must(device.allocate(workspace_limit));
  const Direct direct(handle, layer, precision, x, w, y, workspace);
  const auto stride = static_cast<std::uint32_t>(layer.stride);
  const auto padding = static_cast<std::uint32_t>(layer.window / 2);

  // Each way ends with one generated kernel.
  const auto by_cudnn = [&] {
    for (int call = 0; call < calls; ++call) direct();
    must(net.scale(1, w));
  };
  const auto by_kernport = [&] {
    for (int call = 0; call < calls; ++call)
      must(net.convolve({{stride, stride}, {padding, padding}}, x, w, y));
    must(net.scale(1, w));
  };
  const Graph graph = must(queue.record_graph([&] { return by_kernport(), Result<>(); }));
  const auto by_graph = [&] { must(queue.replay(graph)); };

  by_cudnn();
  must(theirs.copy_from(y));
  must(y.fill(NAN));
  by_graph();
  must(net.add(-1, y, 1, theirs));
  const double difference = norm_of(net, theirs) / norm_of(net, y);
  if (!(difference < 1e-2)) throw std::runtime_error("the two results differ");

  const std::vector times = time_in_turns(queue, {by_cudnn, by_kernport, by_graph});
  std::printf("%-20s %-10s %8.1f %8.1f %6.3f %8.1f %6.3f %8.0e  %d, %s\n", layer.name,
              precision.name, times[0], times[1], times[1] / times[0], times[2],
              times[2] / times[0], difference, direct.algorithm(), net.info().algorithm);
  std::fflush(stdout);
}

}  // namespace

int main() try {
  const Device device = must(Device::open({.backend = "cuda"}));
  const Queue queue = must(device.queue());
  const auto first = must(dnn::Context::create(queue));
  if (first.info().problem != nullptr) throw std::runtime_error(first.info().problem);
  CALL("libcuda.so.1", cuCtxSetCurrent, static_cast<CUcontext>(must(device.native())));
  cudnnHandle_t handle = nullptr;
  CUDNN(cudnnCreate, &handle);
  CUDNN(cudnnSetStream, handle, static_cast<cudaStream_t>(must(queue.native())));

  std::printf("%s on %s, batches of %d, microseconds a convolution\n", first.info().library,
              device.info().name, batch);
  std::printf("%-20s %-10s %8s %8s %6s %8s %6s %8s  %s\n", "layer", "precision", "cuDNN",
              "kernport", "ratio", "graph", "ratio", "differs", "algorithms");
  for (const Layer& layer :
       {Layer{"7x7/2 3>64 at 224", 3, 224, 64, 7, 2}, Layer{"3x3 64>64 at 56", 64, 56, 64, 3, 1},
        Layer{"3x3 256>256 at 14", 256, 14, 256, 3, 1},
        Layer{"1x1 1024>256 at 14", 1024, 14, 256, 1, 1}})
    for (const Precision& precision :
         {Precision{"f32 NCHW", KERNPORT_F32, KERNPORT_DNN_NCHW, CUDNN_FMA_MATH},
          Precision{"TF32 NHWC", KERNPORT_F32, KERNPORT_DNN_NHWC, CUDNN_DEFAULT_MATH},
          Precision{"f16 NHWC", KERNPORT_F16, KERNPORT_DNN_NHWC, CUDNN_TENSOR_OP_MATH}})
      compare(device, queue, handle, layer, precision);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
