#include "plan.hpp"

namespace kernport::cuda::dnn {

cudnnStatus_t Run::clear(kernport_dnn_role role, std::size_t bytes) const {
  const Api& api = queue.device.api;
  const bool cleared =
      api.cuMemsetD8Async != nullptr && api.cuMemsetD8Async(std::bit_cast<CUdeviceptr>(at[role]), 0,
                                                            bytes, queue.handle) == CUDA_SUCCESS;
  return cleared ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_EXECUTION_FAILED_CUDA_DRIVER;
}

void Plan::note(cudnnStatus_t code) {
  if (outcome) outcome = cudnn.check("prepare this layer", code);
}

cudnnTensorDescriptor_t Plan::strided(cudnnDataType_t cells, std::array<int, 4> shape, bool nhwc) {
  const auto [n, c, h, w] = shape;
  const std::array strides =
      nhwc ? std::array{c * h * w, 1, c * w, c} : std::array{c * h * w, h * w, w, 1};
  const auto made = make(cudnn.cudnnCreateTensorDescriptor, cudnn.cudnnDestroyTensorDescriptor);
  note(cudnn.cudnnSetTensorNdDescriptor(made, cells, 4, shape.data(), strides.data()));
  return made;
}

cudnnTensorDescriptor_t Plan::tensor(const std::int64_t* shape) {
  return strided(type(), four_ints(shape), task.layout == KERNPORT_DNN_NHWC);
}

cudnnTensorDescriptor_t Plan::per_channel(std::int64_t channels, cudnnDataType_t cells) {
  return strided(cells, {1, static_cast<int>(channels), 1, 1}, task.layout == KERNPORT_DNN_NHWC);
}

cudnnActivationDescriptor_t Plan::activation(cudnnActivationMode_t mode) {
  const auto made =
      make(cudnn.cudnnCreateActivationDescriptor, cudnn.cudnnDestroyActivationDescriptor);
  note(cudnn.cudnnSetActivationDescriptor(made, mode, CUDNN_PROPAGATE_NAN, task.coefficient));
  return made;
}

cudnnActivationMode_t Plan::activation_mode() const {
  constexpr std::array modes = {CUDNN_ACTIVATION_RELU, CUDNN_ACTIVATION_SIGMOID,
                                CUDNN_ACTIVATION_TANH, CUDNN_ACTIVATION_ELU,
                                CUDNN_ACTIVATION_CLIPPED_RELU};
  return modes.at(task.kind);
}

cudnnDataType_t Plan::type() const {
  return task.type == KERNPORT_F16 ? CUDNN_DATA_HALF : CUDNN_DATA_FLOAT;
}

// cuDNN's default rounds f32 to TF32.
cudnnMathType_t Plan::math() const {
  if (task.type == KERNPORT_F16) return CUDNN_TENSOR_OP_MATH;
  return (task.flags & KERNPORT_DNN_ALLOW_TF32) != 0 ? CUDNN_DEFAULT_MATH : CUDNN_FMA_MATH;
}

std::size_t Plan::bytes(const std::int64_t* shape) const {
  return shape[0] * shape[1] * shape[2] * shape[3] * (task.type == KERNPORT_F16 ? 2 : 4);
}

}  // namespace kernport::cuda::dnn
