// Each layer in oneDNN's primitives.
#include <cmath>

#include "plan.hpp"

namespace kernport::cpu::dnn {
namespace {

using Steps = std::array<dnnl_dim_t, DNNL_MAX_NDIMS>;

Steps steps_of(const std::uint32_t* pair, dnnl_dim_t less = 0) {
  return {pair[0] - less, pair[1] - less};
}

// Each is the form whose gradient needs only its result.
struct Eltwise {
  explicit Eltwise(const Task& task) {
    constexpr std::array kinds = {
        dnnl_eltwise_relu_use_dst_for_bwd, dnnl_eltwise_logistic_use_dst_for_bwd,
        dnnl_eltwise_tanh_use_dst_for_bwd, dnnl_eltwise_elu_use_dst_for_bwd,
        dnnl_eltwise_clip_v2_use_dst_for_bwd};
    kind = kinds.at(task.kind);
    (task.kind == KERNPORT_DNN_CLIPPED_RELU ? beta : alpha) = static_cast<float>(task.coefficient);
  }

  dnnl_alg_kind_t kind;
  float alpha = 0;
  float beta = 0;
};

void plan_reduction(Plan& plan) {
  constexpr std::array kinds = {dnnl_reduction_sum,         dnnl_reduction_mean,
                                dnnl_reduction_max,         dnnl_reduction_min,
                                dnnl_reduction_norm_lp_sum, dnnl_reduction_norm_lp_sum};
  const Layout x = plan.tensor(plan.task.x);
  const Layout y = plan.tensor(plan.task.y);
  const float power = plan.task.kind == KERNPORT_DNN_REDUCTION_NORM_2 ? 2 : 1;
  plan.add(
      plan.describe(nullptr, plan.library.reduction, kinds.at(plan.task.kind), x, y, power, 0.0F),
      {{DNNL_ARG_SRC, {x, KERNPORT_DNN_ROLE_X}}}, {{DNNL_ARG_DST, {y, KERNPORT_DNN_ROLE_Y}}});
}

// oneDNN gives groups an axis of their own.
Layout filters(Plan& plan, bool any_order) {
  const Task& task = plan.task;
  if (task.groups == 1)
    return any_order ? plan.layout(task.w, dnnl_format_tag_any) : plan.tensor(task.w);
  const std::array<std::int64_t, 5> shape = {task.groups, task.w[0] / task.groups, task.w[1],
                                             task.w[2], task.w[3]};
  const dnnl_format_tag_t given = task.layout == KERNPORT_DNN_NHWC ? dnnl_gohwi : dnnl_goihw;
  return plan.layout(shape, any_order ? dnnl_format_tag_any : given);
}

// Variant 0 lets oneDNN choose every layout, 1 only the filters', and 2 none.
void plan_convolution(Plan& plan, std::uint32_t variant) {
  const OneDnn& library = plan.library;
  const Task& task = plan.task;
  const Layout x = plan.tensor(task.x);
  const Layout w = filters(plan, false);
  const Layout y = plan.tensor(task.y);
  const Layout inner_x = variant == 0 ? plan.layout(task.x, dnnl_format_tag_any) : x;
  const Layout inner_w = filters(plan, variant < 2);
  const Layout inner_y = variant == 0 ? plan.layout(task.y, dnnl_format_tag_any) : y;
  const Layout bias =
      has(task, KERNPORT_DNN_ROLE_BIAS) ? plan.layout({task.w, 1}, dnnl_a) : nullptr;
  const Steps stride = steps_of(task.stride);
  const Steps gaps = steps_of(task.dilation, 1);
  const Steps padding = steps_of(task.padding);
  const auto describe = [&](Primitive hint, auto function, auto... args) {
    return plan.describe(hint, function, args..., inner_y, stride.data(), gaps.data(),
                         padding.data(), padding.data());
  };

  if (task.activates != 0) {
    const Eltwise then(task);
    plan.fuse(then.kind, then.alpha, then.beta);
  }
  const bool is_forward = task.operation == KERNPORT_DNN_CONVOLVE;
  const Primitive forward = describe(nullptr, library.convolution_forward,
                                     is_forward ? dnnl_forward_inference : dnnl_forward_training,
                                     dnnl_convolution_direct, inner_x, inner_w, bias);
  const Argument images = {DNNL_ARG_SRC, {x, KERNPORT_DNN_ROLE_X}};
  const Argument weights = {DNNL_ARG_WEIGHTS, {w, KERNPORT_DNN_ROLE_W}};
  const Argument dy = {DNNL_ARG_DIFF_DST, {y, KERNPORT_DNN_ROLE_DY}};
  if (is_forward) {
    std::vector inputs = {images, weights};
    if (bias != nullptr) inputs.push_back({DNNL_ARG_BIAS, {bias, KERNPORT_DNN_ROLE_BIAS}});
    plan.add(forward, inputs, {{DNNL_ARG_DST, {y, KERNPORT_DNN_ROLE_Y}}});
  } else if (task.operation == KERNPORT_DNN_CONVOLVE_BACKWARD_DATA) {
    plan.add(describe(forward, library.convolution_backward_data, dnnl_convolution_direct, inner_x,
                      inner_w),
             {weights, dy}, {{DNNL_ARG_DIFF_SRC, {x, KERNPORT_DNN_ROLE_DX}}});
  } else {
    plan.add(describe(forward, library.convolution_backward_weights, dnnl_convolution_direct,
                      inner_x, inner_w, bias),
             {images, dy}, {{DNNL_ARG_DIFF_WEIGHTS, {w, KERNPORT_DNN_ROLE_DW}}});
  }
}

void plan_pooling(Plan& plan) {
  constexpr std::array kinds = {dnnl_pooling_max, dnnl_pooling_avg_exclude_padding,
                                dnnl_pooling_avg_include_padding};
  const Task& task = plan.task;
  const Layout x = plan.tensor(task.x);
  const Layout y = plan.tensor(task.y);
  const Steps stride = steps_of(task.stride);
  const Steps window = steps_of(task.window);
  const Steps gaps = {};
  const Steps padding = steps_of(task.padding);
  const auto describe = [&](Primitive hint, auto function, auto... args) {
    return plan.describe(hint, function, args..., kinds.at(task.kind), x, y, stride.data(),
                         window.data(), gaps.data(), padding.data(), padding.data());
  };

  const bool is_forward = task.operation == KERNPORT_DNN_POOL;
  const Primitive forward = describe(nullptr, plan.library.pooling_forward,
                                     is_forward ? dnnl_forward_inference : dnnl_forward_training);
  const Argument images = {DNNL_ARG_SRC, {x, KERNPORT_DNN_ROLE_X}};
  if (is_forward) return plan.add(forward, {images}, {{DNNL_ARG_DST, {y, KERNPORT_DNN_ROLE_Y}}});

  std::vector<Argument> inputs = {{DNNL_ARG_DIFF_DST, {y, KERNPORT_DNN_ROLE_DY}}};
  if (task.kind == KERNPORT_DNN_POOLING_MAX) {
    // Only a forward pass tells where the maxima are.
    inputs.push_back(
        {DNNL_ARG_WORKSPACE, plan.temporary(plan.layout_of(forward, DNNL_ARG_WORKSPACE))});
    plan.add(forward, {images}, {{DNNL_ARG_DST, plan.temporary(y)}, inputs.back()});
  }
  plan.add(describe(forward, plan.library.pooling_backward), inputs,
           {{DNNL_ARG_DIFF_SRC, {x, KERNPORT_DNN_ROLE_DX}}});
}

void add_forward(Plan& plan, Primitive primitive, Layout cells) {
  plan.add(primitive, {{DNNL_ARG_SRC, {cells, KERNPORT_DNN_ROLE_X}}},
           {{DNNL_ARG_DST, {cells, KERNPORT_DNN_ROLE_Y}}});
}

void add_backward(Plan& plan, Primitive primitive, Layout cells) {
  plan.add(primitive,
           {{DNNL_ARG_DST, {cells, KERNPORT_DNN_ROLE_Y}},
            {DNNL_ARG_DIFF_DST, {cells, KERNPORT_DNN_ROLE_DY}}},
           {{DNNL_ARG_DIFF_SRC, {cells, KERNPORT_DNN_ROLE_DX}}});
}

void plan_activation(Plan& plan) {
  const Layout cells = plan.tensor(plan.task.y);
  const Eltwise how(plan.task);
  const Primitive forward =
      plan.describe(nullptr, plan.library.eltwise_forward, dnnl_forward_training, how.kind, cells,
                    KERNPORT_SINCE_3(cells) how.alpha, how.beta);
  if (plan.task.operation == KERNPORT_DNN_ACTIVATE) return add_forward(plan, forward, cells);
  const Primitive backward = plan.describe(forward, plan.library.eltwise_backward, how.kind, cells,
                                           cells, KERNPORT_SINCE_3(cells) how.alpha, how.beta);
  add_backward(plan, backward, cells);
}

void plan_softmax(Plan& plan) {
  const Layout cells = plan.tensor(plan.task.y);
  const dnnl_alg_kind_t kind =
      plan.task.kind == KERNPORT_DNN_PROBABILITIES ? dnnl_softmax_accurate : dnnl_softmax_log;
  const Primitive forward = plan.describe(nullptr, plan.library.softmax_forward,
                                          dnnl_forward_training, kind, cells, cells, 1);
  if (plan.task.operation == KERNPORT_DNN_SOFTMAX) return add_forward(plan, forward, cells);
  const Primitive backward =
      plan.describe(forward, plan.library.softmax_backward, kind, cells, cells, cells, 1);
  add_backward(plan, backward, cells);
}

float* floats(std::byte* address) { return reinterpret_cast<float*>(address); }

// oneDNN gives the batch's variance, and leaves the rest to its caller.
void finish_statistics(const Task& task, const float* variance, const Addresses& at) {
  const float* mean = floats(at[KERNPORT_DNN_ROLE_MEAN]);
  float* inverse = floats(at[KERNPORT_DNN_ROLE_INVERSE_DEVIATION]);
  float* running_mean = floats(at[KERNPORT_DNN_ROLE_RUNNING_MEAN]);
  float* running_variance = floats(at[KERNPORT_DNN_ROLE_RUNNING_VARIANCE]);
  const auto count = static_cast<double>(task.x[0] * task.x[2] * task.x[3]);
  const auto blend = [&](float& running, double batch) {
    running = static_cast<float>((1 - task.momentum) * running + task.momentum * batch);
  };
  for (std::int64_t channel = 0; channel < task.x[1]; ++channel) {
    inverse[channel] = static_cast<float>(1 / std::sqrt(variance[channel] + task.epsilon));
    if (running_mean == nullptr) continue;
    blend(running_mean[channel], mean[channel]);
    blend(running_variance[channel], variance[channel] * count / (count - 1));
  }
}

void recover_variance(const Task& task, float* variance, const Addresses& at) {
  const float* inverse = floats(at[KERNPORT_DNN_ROLE_INVERSE_DEVIATION]);
  for (std::int64_t channel = 0; channel < task.x[1]; ++channel)
    variance[channel] = static_cast<float>(std::pow(double{inverse[channel]}, -2) - task.epsilon);
}

void plan_batch_norm(Plan& plan) {
  const Task& task = plan.task;
  const Layout cells = plan.tensor(task.x);
  const Layout channels = plan.layout({task.x + 1, 1}, dnnl_a, KERNPORT_F32);
  const bool infers = task.operation == KERNPORT_DNN_BATCH_NORM_INFER;
  const unsigned flags = dnnl_use_scale | dnnl_use_shift | (infers ? dnnl_use_global_stats : 0);
  const auto epsilon = static_cast<float>(task.epsilon);
  const Primitive forward = plan.describe(nullptr, plan.library.batch_normalization_forward,
                                          infers ? dnnl_forward_inference : dnnl_forward_training,
                                          cells, KERNPORT_SINCE_3(cells) epsilon, flags);
  const Argument x = {DNNL_ARG_SRC, {cells, KERNPORT_DNN_ROLE_X}};
  const Argument y = {DNNL_ARG_DST, {cells, KERNPORT_DNN_ROLE_Y}};
  const Argument scale = {DNNL_ARG_SCALE, {channels, KERNPORT_DNN_ROLE_W}};
  const Argument bias = {DNNL_ARG_SHIFT, {channels, KERNPORT_DNN_ROLE_BIAS}};
  if (infers)
    return plan.add(forward,
                    {x,
                     scale,
                     bias,
                     {DNNL_ARG_MEAN, {channels, KERNPORT_DNN_ROLE_RUNNING_MEAN}},
                     {DNNL_ARG_VARIANCE, {channels, KERNPORT_DNN_ROLE_RUNNING_VARIANCE}}},
                    {y});

  const Argument mean = {DNNL_ARG_MEAN, {channels, KERNPORT_DNN_ROLE_MEAN}};
  const Argument variance = {DNNL_ARG_VARIANCE, plan.temporary(channels)};
  const auto add_loop = [&](auto loop) {
    plan.add([=, &task](const Addresses& at) { loop(task, floats(variance.tensor.in(at)), at); });
  };
  if (task.operation == KERNPORT_DNN_BATCH_NORM_TRAIN) {
    plan.add(forward, {x, scale, bias}, {y, mean, variance});
    return add_loop(finish_statistics);
  }
  add_loop(recover_variance);
  std::vector<Argument> inputs = {x, scale, mean, variance};
  inputs.push_back({DNNL_ARG_DIFF_DST, {cells, KERNPORT_DNN_ROLE_DY}});
  // Version 2 wants a bias too, though no gradient depends on it.
  if (DNNL_VERSION_MAJOR == 2) inputs.push_back({DNNL_ARG_SHIFT, scale.tensor});
  plan.add(plan.describe(forward, plan.library.batch_normalization_backward, dnnl_backward, cells,
                         cells, KERNPORT_SINCE_3(cells) epsilon, flags),
           inputs,
           {{DNNL_ARG_DIFF_SRC, {cells, KERNPORT_DNN_ROLE_DX}},
            {DNNL_ARG_DIFF_SCALE, {channels, KERNPORT_DNN_ROLE_DW}},
            {DNNL_ARG_DIFF_SHIFT, {channels, KERNPORT_DNN_ROLE_DBIAS}}});
}

}  // namespace

void plan_layer(Plan& plan, std::uint32_t variant) {
  const kernport_dnn_operation operation = plan.task.operation;
  if (operation == KERNPORT_DNN_REDUCE) return plan_reduction(plan);
  if (operation <= KERNPORT_DNN_CONVOLVE_BACKWARD_WEIGHTS) return plan_convolution(plan, variant);
  if (operation <= KERNPORT_DNN_POOL_BACKWARD) return plan_pooling(plan);
  if (operation <= KERNPORT_DNN_ACTIVATE_BACKWARD) return plan_activation(plan);
  if (operation <= KERNPORT_DNN_SOFTMAX_BACKWARD) return plan_softmax(plan);
  plan_batch_norm(plan);
}

}  // namespace kernport::cpu::dnn
