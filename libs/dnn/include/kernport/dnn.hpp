// The layers of neural networks in C++. dnn.h gives the rules. An empty Array stands for NULL, and
// all work is in the context's queue, whichever queues the arrays have.
#pragma once

#include <kernport/dnn.h>

#include <array>
#include <kernport/arrays.hpp>
#include <optional>
#include <span>

namespace kernport::dnn {

using Pair = std::array<std::uint32_t, 2>;  // along H and W

struct Options {
  kernport_dnn_flags flags = 0;
  std::uint64_t workspace_limit = 0;  // 0: 1 GiB
};

struct Activation {
  kernport_dnn_activation_kind kind = KERNPORT_DNN_RELU;
  double coefficient = 0;  // 0: 1 for ELU, and 6 for the clipped ReLU
};

inline constexpr Activation relu = {KERNPORT_DNN_RELU};

struct Convolution {
  Pair stride = {1, 1};
  Pair padding = {0, 0};
  Pair dilation = {1, 1};
  std::uint32_t groups = 1;
};

struct Pooling {
  kernport_dnn_pooling_kind kind = KERNPORT_DNN_POOLING_MAX;
  Pair window = {2, 2};
  Pair stride = {0, 0};  // 0: the window
  Pair padding = {0, 0};
};

struct BatchNorm {
  Array scale = {};
  Array bias = {};
  Array running_mean = {};
  Array running_variance = {};
  Array mean = {};
  Array inverse_deviation = {};
  double epsilon = 1e-5;
  double momentum = 0.1;  // 0 is 0.1 too: to freeze the running values, leave them out
};

struct Recurrence {
  kernport_dnn_cell cell = KERNPORT_DNN_LSTM;
  std::uint32_t inputs = 0;
  std::uint32_t hidden = 0;
  std::uint32_t layers = 1;
  std::uint32_t directions = 1;
};

struct Sequences {
  Array x = {};
  Array weights = {};
  Array y = {};
  Array first_h = {};
  Array first_c = {};
  Array last_h = {};
  Array last_c = {};
};

}  // namespace kernport::dnn

namespace kernport::detail {

inline const kernport_array* c_form(const Array& array) {
  return array.buffer() ? array.get() : nullptr;
}
inline kernport_dnn_activation c_form(const dnn::Activation& it) {
  return {sizeof(kernport_dnn_activation), it.kind, it.coefficient};
}
inline kernport_dnn_convolution c_form(const dnn::Convolution& it) {
  return {sizeof(kernport_dnn_convolution),
          {it.stride[0], it.stride[1]},
          {it.padding[0], it.padding[1]},
          {it.dilation[0], it.dilation[1]},
          it.groups};
}
inline kernport_dnn_pooling c_form(const dnn::Pooling& it) {
  return {sizeof(kernport_dnn_pooling),
          it.kind,
          {it.window[0], it.window[1]},
          {it.stride[0], it.stride[1]},
          {it.padding[0], it.padding[1]}};
}
inline kernport_dnn_batch_norm c_form(const dnn::BatchNorm& it) {
  return {sizeof(kernport_dnn_batch_norm),
          c_form(it.scale),
          c_form(it.bias),
          c_form(it.running_mean),
          c_form(it.running_variance),
          c_form(it.mean),
          c_form(it.inverse_deviation),
          it.epsilon,
          it.momentum};
}
inline kernport_dnn_recurrence c_form(const dnn::Recurrence& it) {
  return {sizeof(kernport_dnn_recurrence), it.cell, it.inputs, it.hidden, it.layers, it.directions};
}
inline kernport_dnn_sequences c_form(const dnn::Sequences& it) {
  return {sizeof(kernport_dnn_sequences),
          c_form(it.x),
          c_form(it.weights),
          c_form(it.y),
          c_form(it.first_h),
          c_form(it.first_c),
          c_form(it.last_h),
          c_form(it.last_c)};
}

}  // namespace kernport::detail

namespace kernport::dnn {

[[nodiscard]] inline Result<std::int64_t> weight_count(const Recurrence& recurrence) {
  const auto c = detail::c_form(recurrence);
  return detail::ask<std::int64_t>(kernport_dnn_weight_count, &c);
}

class Context : public Handle<Context, kernport_dnn, kernport_dnn_retain, kernport_dnn_release> {
 public:
  using Lengths = std::span<const std::int32_t>;  // empty: all sequences have every step

  [[nodiscard]] static Result<Context> create(const Queue& queue, const Options& options = {}) {
    const kernport_dnn_options c = {sizeof c, options.flags, options.workspace_limit};
    return detail::create<Context>(kernport_dnn_create, queue.get(), &c);
  }

  [[nodiscard]] kernport_dnn_info info() const {
    return detail::info_of<kernport_dnn_info>(kernport_dnn_describe, get());
  }
  [[nodiscard]] Queue queue() const { return Queue::share(info().queue); }
  // KERNPORT_NATIVE, KERNPORT_EMULATED, or KERNPORT_ABSENT, which is false.
  [[nodiscard]] kernport_support supports(kernport_dnn_operation operation,
                                          kernport_type type = KERNPORT_F32) const {
    return kernport_dnn_supports(get(), operation, type);
  }

  // Tensors

  [[nodiscard]] Result<Array> zeros(kernport_type type, const Shape& shape,
                                    kernport_dnn_layout layout = KERNPORT_DNN_NCHW) const {
    KERNPORT_LET(view,
                 detail::describe<kernport_array>(kernport_dnn_zeros, get(), type, shape.data(),
                                                  detail::count(shape), layout));
    const Buffer ours = Buffer::adopt(view.buffer);
    return Array(queue(), view);
  }
  [[nodiscard]] Result<> add(double alpha, const Array& x, double beta, const Array& y) const {
    return check(kernport_dnn_add(get(), alpha, c(x), beta, c(y)));
  }
  [[nodiscard]] Result<> scale(double alpha, const Array& y) const {
    return check(kernport_dnn_scale(get(), alpha, c(y)));
  }
  [[nodiscard]] Result<> transform(const Array& x, const Array& y) const {
    return check(kernport_dnn_transform(get(), c(x), c(y)));
  }
  [[nodiscard]] Result<> reduce(kernport_dnn_reduction reduction, const Array& x,
                                const Array& y) const {
    return check(kernport_dnn_reduce(get(), reduction, c(x), c(y)));
  }

  // Activations

  [[nodiscard]] Result<> activate(const Activation& activation, const Array& x,
                                  const Array& y) const {
    const auto how = detail::c_form(activation);
    return check(kernport_dnn_activate(get(), &how, c(x), c(y)));
  }
  [[nodiscard]] Result<> activate_backward(const Activation& activation, const Array& y,
                                           const Array& dy, const Array& dx) const {
    const auto how = detail::c_form(activation);
    return check(kernport_dnn_activate_backward(get(), &how, c(y), c(dy), c(dx)));
  }
  [[nodiscard]] Result<> softmax(kernport_dnn_softmax_kind kind, const Array& x,
                                 const Array& y) const {
    return check(kernport_dnn_softmax(get(), kind, c(x), c(y)));
  }
  [[nodiscard]] Result<> softmax_backward(kernport_dnn_softmax_kind kind, const Array& y,
                                          const Array& dy, const Array& dx) const {
    return check(kernport_dnn_softmax_backward(get(), kind, c(y), c(dy), c(dx)));
  }

  // Convolution and pooling

  [[nodiscard]] Result<> convolve(const Convolution& convolution, const Array& x, const Array& w,
                                  const Array& y) const {
    return convolve(convolution, x, w, {}, {}, y);
  }
  [[nodiscard]] Result<> convolve(const Convolution& convolution, const Array& x, const Array& w,
                                  const Array& bias, const std::optional<Activation>& activation,
                                  const Array& y) const {
    const auto how = detail::c_form(convolution);
    const auto then = detail::c_form(activation.value_or(relu));
    return check(kernport_dnn_convolve(get(), &how, c(x), c(w), c(bias),
                                       activation ? &then : nullptr, c(y)));
  }
  [[nodiscard]] Result<> convolve_backward(const Convolution& convolution, const Array& x,
                                           const Array& w, const Array& dy, const Array& dx,
                                           const Array& dw, const Array& dbias = {}) const {
    const auto how = detail::c_form(convolution);
    return check(
        kernport_dnn_convolve_backward(get(), &how, c(x), c(w), c(dy), c(dx), c(dw), c(dbias)));
  }
  [[nodiscard]] Result<> pool(const Pooling& pooling, const Array& x, const Array& y) const {
    const auto how = detail::c_form(pooling);
    return check(kernport_dnn_pool(get(), &how, c(x), c(y)));
  }
  [[nodiscard]] Result<> pool_backward(const Pooling& pooling, const Array& x, const Array& y,
                                       const Array& dy, const Array& dx) const {
    const auto how = detail::c_form(pooling);
    return check(kernport_dnn_pool_backward(get(), &how, c(x), c(y), c(dy), c(dx)));
  }

  // Batch normalisation

  [[nodiscard]] Result<> batch_norm_infer(const BatchNorm& norm, const Array& x,
                                          const Array& y) const {
    const auto how = detail::c_form(norm);
    return check(kernport_dnn_batch_norm_infer(get(), &how, c(x), c(y)));
  }
  [[nodiscard]] Result<> batch_norm_train(const BatchNorm& norm, const Array& x,
                                          const Array& y) const {
    const auto how = detail::c_form(norm);
    return check(kernport_dnn_batch_norm_train(get(), &how, c(x), c(y)));
  }
  [[nodiscard]] Result<> batch_norm_backward(const BatchNorm& norm, const Array& x, const Array& dy,
                                             const Array& dx, const Array& dscale,
                                             const Array& dbias) const {
    const auto how = detail::c_form(norm);
    return check(
        kernport_dnn_batch_norm_backward(get(), &how, c(x), c(dy), c(dx), c(dscale), c(dbias)));
  }

  // Recurrent layers

  [[nodiscard]] Result<> recur(const Recurrence& recurrence, Lengths lengths,
                               const Sequences& values) const {
    const auto how = detail::c_form(recurrence);
    const auto arrays = detail::c_form(values);
    return check(
        kernport_dnn_recur(get(), &how, lengths.data(), detail::count(lengths), &arrays, nullptr));
  }
  // The same, and gives the memo for recur_backward.
  [[nodiscard]] Result<Buffer> recur_to_train(const Recurrence& recurrence, Lengths lengths,
                                              const Sequences& values) const {
    const auto how = detail::c_form(recurrence);
    const auto arrays = detail::c_form(values);
    return detail::create<Buffer>(kernport_dnn_recur, get(), &how, lengths.data(),
                                  detail::count(lengths), &arrays);
  }
  [[nodiscard]] Result<> recur_backward(const Recurrence& recurrence, Lengths lengths,
                                        const Sequences& values, const Buffer& memo,
                                        const Sequences& gradients) const {
    const auto how = detail::c_form(recurrence);
    const auto arrays = detail::c_form(values);
    const auto slopes = detail::c_form(gradients);
    return check(kernport_dnn_recur_backward(get(), &how, lengths.data(), detail::count(lengths),
                                             &arrays, memo.get(), &slopes));
  }

  // The spatial transformer

  [[nodiscard]] Result<> affine_grid(const Array& theta, const Array& grid) const {
    return check(kernport_dnn_affine_grid(get(), c(theta), c(grid)));
  }
  [[nodiscard]] Result<> affine_grid_backward(const Array& dgrid, const Array& dtheta) const {
    return check(kernport_dnn_affine_grid_backward(get(), c(dgrid), c(dtheta)));
  }
  [[nodiscard]] Result<> sample(const Array& x, const Array& grid, const Array& y) const {
    return check(kernport_dnn_sample(get(), c(x), c(grid), c(y)));
  }
  [[nodiscard]] Result<> sample_backward(const Array& x, const Array& grid, const Array& dy,
                                         const Array& dx, const Array& dgrid) const {
    return check(kernport_dnn_sample_backward(get(), c(x), c(grid), c(dy), c(dx), c(dgrid)));
  }

 private:
  static const kernport_array* c(const Array& array) { return detail::c_form(array); }
};

}  // namespace kernport::dnn
