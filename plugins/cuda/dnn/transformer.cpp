// The spatial transformer.
#include "plan.hpp"

namespace kernport::cuda::dnn {
namespace {

cudnnSpatialTransformerDescriptor_t transformer_to(Plan& plan, const std::int64_t* shape) {
  const Cudnn& cudnn = plan.cudnn;
  const auto made = plan.make(cudnn.cudnnCreateSpatialTransformerDescriptor,
                              cudnn.cudnnDestroySpatialTransformerDescriptor);
  plan.note(cudnn.cudnnSetSpatialTransformerNdDescriptor(made, CUDNN_SAMPLER_BILINEAR, plan.type(),
                                                         4, four_ints(shape).data()));
  return made;
}

}  // namespace

void plan_affine_grid(Plan& plan) {
  const std::int64_t* grid = plan.task.y;
  const std::array<std::int64_t, 4> images = {grid[0], 1, grid[1], grid[2]};
  const auto how = transformer_to(plan, images.data());
  plan.run = [=, &plan](const Run& run) {
    if (plan.task.operation == KERNPORT_DNN_AFFINE_GRID)
      return plan.cudnn.cudnnSpatialTfGridGeneratorForward(
          plan.handle, how, run.at[KERNPORT_DNN_ROLE_X], run.at[KERNPORT_DNN_ROLE_Y]);
    return plan.cudnn.cudnnSpatialTfGridGeneratorBackward(
        plan.handle, how, run.at[KERNPORT_DNN_ROLE_DY], run.at[KERNPORT_DNN_ROLE_DX]);
  };
}

void plan_sampling(Plan& plan) {
  const auto x = plan.tensor(plan.task.x);
  const auto y = plan.tensor(plan.task.y);
  const auto how = transformer_to(plan, plan.task.y);
  const bool forward = plan.task.operation == KERNPORT_DNN_SAMPLE;
  plan.algorithms.front().deterministic = forward;  // dx is summed with atomics
  plan.run = [=, &plan](const Run& run) {
    const Addresses& at = run.at;
    if (forward)
      return plan.cudnn.cudnnSpatialTfSamplerForward(
          plan.handle, how, &one, x, at[KERNPORT_DNN_ROLE_X], at[KERNPORT_DNN_ROLE_W], &zero, y,
          at[KERNPORT_DNN_ROLE_Y]);
    return plan.cudnn.cudnnSpatialTfSamplerBackward(
        plan.handle, how, &one, x, at[KERNPORT_DNN_ROLE_X], &zero, x, at[KERNPORT_DNN_ROLE_DX],
        &one, y, at[KERNPORT_DNN_ROLE_DY], at[KERNPORT_DNN_ROLE_W], &zero,
        at[KERNPORT_DNN_ROLE_DW]);
  };
}

}  // namespace kernport::cuda::dnn
