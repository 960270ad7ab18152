// The layers that have one algorithm, and are one call of cuDNN's.
#include "plan.hpp"

namespace kernport::cuda::dnn {

void plan_reduction(Plan& plan) {
  constexpr std::array kinds = {CUDNN_REDUCE_TENSOR_ADD,   CUDNN_REDUCE_TENSOR_AVG,
                                CUDNN_REDUCE_TENSOR_MAX,   CUDNN_REDUCE_TENSOR_MIN,
                                CUDNN_REDUCE_TENSOR_NORM1, CUDNN_REDUCE_TENSOR_NORM2};
  const Cudnn& cudnn = plan.cudnn;
  const auto x = plan.tensor(plan.task.x);
  const auto y = plan.tensor(plan.task.y);
  const auto how =
      plan.make(cudnn.cudnnCreateReduceTensorDescriptor, cudnn.cudnnDestroyReduceTensorDescriptor);
  plan.note(cudnn.cudnnSetReduceTensorDescriptor(
      how, kinds.at(plan.task.kind), CUDNN_DATA_FLOAT, CUDNN_PROPAGATE_NAN,
      CUDNN_REDUCE_TENSOR_NO_INDICES, CUDNN_32BIT_INDICES));
  std::size_t bytes = 0;
  plan.note(cudnn.cudnnGetReductionWorkspaceSize(plan.handle, how, x, y, &bytes));
  plan.algorithms.front().workspace_bytes = bytes;
  plan.run = [=, &plan](const Run& run) {
    return plan.cudnn.cudnnReduceTensor(plan.handle, how, nullptr, 0, run.workspace, bytes, &one, x,
                                        run.at[KERNPORT_DNN_ROLE_X], &zero, y,
                                        run.at[KERNPORT_DNN_ROLE_Y]);
  };
}

void plan_pooling(Plan& plan) {
  constexpr std::array kinds = {CUDNN_POOLING_MAX_DETERMINISTIC,
                                CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING,
                                CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING};
  const Cudnn& cudnn = plan.cudnn;
  const Task& task = plan.task;
  const auto x = plan.tensor(task.x);
  const auto y = plan.tensor(task.y);
  const auto how =
      plan.make(cudnn.cudnnCreatePoolingDescriptor, cudnn.cudnnDestroyPoolingDescriptor);
  plan.note(cudnn.cudnnSetPoolingNdDescriptor(
      how, kinds.at(task.kind), CUDNN_PROPAGATE_NAN, 2, two_ints(task.window).data(),
      two_ints(task.padding).data(), two_ints(task.stride).data()));
  plan.run = [=, &plan](const Run& run) {
    const Addresses& at = run.at;
    if (plan.task.operation == KERNPORT_DNN_POOL)
      return plan.cudnn.cudnnPoolingForward(plan.handle, how, &one, x, at[KERNPORT_DNN_ROLE_X],
                                            &zero, y, at[KERNPORT_DNN_ROLE_Y]);
    return plan.cudnn.cudnnPoolingBackward(plan.handle, how, &one, y, at[KERNPORT_DNN_ROLE_Y], y,
                                           at[KERNPORT_DNN_ROLE_DY], x, at[KERNPORT_DNN_ROLE_X],
                                           &zero, x, at[KERNPORT_DNN_ROLE_DX]);
  };
}

void plan_activation(Plan& plan) {
  const auto cells = plan.tensor(plan.task.y);
  // cuDNN lets the gradient through at the ceiling itself, where all clipped cells of y are.
  if (plan.task.operation == KERNPORT_DNN_ACTIVATE_BACKWARD &&
      plan.task.kind == KERNPORT_DNN_CLIPPED_RELU)
    plan.task.coefficient *= 1 - (plan.task.type == KERNPORT_F16 ? 0x1p-11 : 0x1p-24);
  const auto how = plan.activation(plan.activation_mode());
  plan.run = [=, &plan](const Run& run) {
    const Addresses& at = run.at;
    const void* y = at[KERNPORT_DNN_ROLE_Y];
    if (plan.task.operation == KERNPORT_DNN_ACTIVATE)
      return plan.cudnn.cudnnActivationForward(plan.handle, how, &one, cells,
                                               at[KERNPORT_DNN_ROLE_X], &zero, cells,
                                               at[KERNPORT_DNN_ROLE_Y]);
    // y stands in for x, of which cuDNN needs only the side of each kink that it lies on.
    return plan.cudnn.cudnnActivationBackward(plan.handle, how, &one, cells, y, cells,
                                              at[KERNPORT_DNN_ROLE_DY], cells, y, &zero, cells,
                                              at[KERNPORT_DNN_ROLE_DX]);
  };
}

void plan_softmax(Plan& plan) {
  const auto cells = plan.tensor(plan.task.y);
  const auto kind =
      plan.task.kind == KERNPORT_DNN_PROBABILITIES ? CUDNN_SOFTMAX_ACCURATE : CUDNN_SOFTMAX_LOG;
  plan.run = [=, &plan](const Run& run) {
    const Addresses& at = run.at;
    if (plan.task.operation == KERNPORT_DNN_SOFTMAX)
      return plan.cudnn.cudnnSoftmaxForward(plan.handle, kind, CUDNN_SOFTMAX_MODE_CHANNEL, &one,
                                            cells, at[KERNPORT_DNN_ROLE_X], &zero, cells,
                                            at[KERNPORT_DNN_ROLE_Y]);
    return plan.cudnn.cudnnSoftmaxBackward(
        plan.handle, kind, CUDNN_SOFTMAX_MODE_CHANNEL, &one, cells, at[KERNPORT_DNN_ROLE_Y], cells,
        at[KERNPORT_DNN_ROLE_DY], &zero, cells, at[KERNPORT_DNN_ROLE_DX]);
  };
}

void plan_batch_norm(Plan& plan) {
  const auto cells = plan.tensor(plan.task.x);
  const auto channels = plan.per_channel(plan.task.x[1], CUDNN_DATA_FLOAT);
  plan.run = [=, &plan](const Run& run) {
    constexpr auto mode = CUDNN_BATCHNORM_SPATIAL;
    const Task& task = plan.task;
    const Addresses& at = run.at;
    const void* x = at[KERNPORT_DNN_ROLE_X];
    const void* scale = at[KERNPORT_DNN_ROLE_W];
    if (task.operation == KERNPORT_DNN_BATCH_NORM_INFER)
      return plan.cudnn.cudnnBatchNormalizationForwardInference(
          plan.handle, mode, &one, &zero, cells, x, cells, at[KERNPORT_DNN_ROLE_Y], channels, scale,
          at[KERNPORT_DNN_ROLE_BIAS], at[KERNPORT_DNN_ROLE_RUNNING_MEAN],
          at[KERNPORT_DNN_ROLE_RUNNING_VARIANCE], task.epsilon);
    if (task.operation == KERNPORT_DNN_BATCH_NORM_TRAIN)
      return plan.cudnn.cudnnBatchNormalizationForwardTraining(
          plan.handle, mode, &one, &zero, cells, x, cells, at[KERNPORT_DNN_ROLE_Y], channels, scale,
          at[KERNPORT_DNN_ROLE_BIAS], task.momentum, at[KERNPORT_DNN_ROLE_RUNNING_MEAN],
          at[KERNPORT_DNN_ROLE_RUNNING_VARIANCE], task.epsilon, at[KERNPORT_DNN_ROLE_MEAN],
          at[KERNPORT_DNN_ROLE_INVERSE_DEVIATION]);
    return plan.cudnn.cudnnBatchNormalizationBackward(
        plan.handle, mode, &one, &zero, &one, &zero, cells, x, cells, at[KERNPORT_DNN_ROLE_DY],
        cells, at[KERNPORT_DNN_ROLE_DX], channels, scale, at[KERNPORT_DNN_ROLE_DW],
        at[KERNPORT_DNN_ROLE_DBIAS], task.epsilon, at[KERNPORT_DNN_ROLE_MEAN],
        at[KERNPORT_DNN_ROLE_INVERSE_DEVIATION]);
  };
}

}  // namespace kernport::cuda::dnn
