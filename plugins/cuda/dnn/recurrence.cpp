// LSTM and GRU layers.
#include <fmt/core.h>

#include "plan.hpp"

namespace kernport::cuda::dnn {
namespace {

class Recurring {
 public:
  explicit Recurring(Plan& plan) : plan_(plan) {
    const Task& task = plan.task;
    const auto dropout =
        plan.make(cudnn_.cudnnCreateDropoutDescriptor, cudnn_.cudnnDestroyDropoutDescriptor);
    plan.note(cudnn_.cudnnSetDropoutDescriptor(dropout, plan.handle, 0, nullptr, 0, 0));
    plan.note(cudnn_.cudnnSetRNNDescriptor_v8(
        net_, CUDNN_RNN_ALGO_STANDARD, task.kind == KERNPORT_DNN_LSTM ? CUDNN_LSTM : CUDNN_GRU,
        CUDNN_RNN_DOUBLE_BIAS, task.directions == 2 ? CUDNN_BIDIRECTIONAL : CUDNN_UNIDIRECTIONAL,
        CUDNN_LINEAR_INPUT, plan.type(), CUDNN_DATA_FLOAT, plan.math(), static_cast<int>(task.x[2]),
        hidden_, hidden_, static_cast<int>(task.layers), dropout, CUDNN_RNN_PADDED_IO_ENABLED));

    const int sequences = static_cast<int>(task.x[1]);
    const std::array shape = {static_cast<int>(task.layers * task.directions), sequences, hidden_};
    const std::array strides = {sequences * hidden_, hidden_, 1};
    plan.note(
        cudnn_.cudnnSetTensorNdDescriptor(state_, plan.type(), 3, shape.data(), strides.data()));
    if (!plan.outcome) return;

    plan.note(cudnn_.cudnnGetRNNTempSpaceSizes(plan.handle, net_, mode_, x_, &workspace_bytes_,
                                               &memo_bytes_));
    plan.algorithms.front().workspace_bytes = workspace_bytes_;
    plan.algorithms.front().memo_bytes = memo_bytes_;
    if (!has_our_order_of_weights() && plan.outcome)
      plan.outcome =
          sdk::fail(Status::unsupported,
                    fmt::format("{} orders these weights in another way", cudnn_.name()));
  }

  cudnnStatus_t operator()(const Run& run) const {
    return plan_.task.operation == KERNPORT_DNN_RECUR ? forward(run) : backward(run);
  }

 private:
  cudnnTensorDescriptor_t blank_tensor() {
    return plan_.make(cudnn_.cudnnCreateTensorDescriptor, cudnn_.cudnnDestroyTensorDescriptor);
  }

  cudnnRNNDataDescriptor_t steps(const std::int64_t* shape) {
    const auto made =
        plan_.make(cudnn_.cudnnCreateRNNDataDescriptor, cudnn_.cudnnDestroyRNNDataDescriptor);
    const std::array sizes = four_ints(shape);
    static double padding = 0;  // zero in every type
    plan_.note(cudnn_.cudnnSetRNNDataDescriptor(made, plan_.type(),
                                                CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED, sizes[0],
                                                sizes[1], sizes[2], plan_.task.lengths, &padding));
    return made;
  }

  // cuDNN promises no order, so this asks it where each matrix and bias would lie.
  bool has_our_order_of_weights() {
    const Task& task = plan_.task;
    std::size_t size = 0;
    plan_.note(cudnn_.cudnnGetRNNWeightSpaceSize(plan_.handle, net_, &size));
    if (size != weight_bytes_) return false;

    constexpr std::uintptr_t start = 1 << 20;  // never read
    const int gates = task.kind == KERNPORT_DNN_LSTM ? 4 : 3;
    const int parts = static_cast<int>(task.layers * task.directions);
    const std::size_t column = hidden_ * (weight_bytes_ / task.w[0]);
    std::uintptr_t next_matrix = start;
    std::uintptr_t next_bias = start + size - column * parts * 2 * gates;
    const auto matrix_shape = blank_tensor();
    const auto bias_shape = blank_tensor();
    for (int part = 0; part < parts; ++part) {
      const std::int64_t inputs = part < static_cast<int>(task.directions) ? task.x[2] : task.y[2];
      for (int gate = 0; gate < 2 * gates; ++gate) {
        void* matrix = nullptr;
        void* bias = nullptr;
        plan_.note(cudnn_.cudnnGetRNNWeightParams(plan_.handle, net_, part, size,
                                                  std::bit_cast<void*>(start), gate, matrix_shape,
                                                  &matrix, bias_shape, &bias));
        if (matrix != std::bit_cast<void*>(next_matrix) || bias != std::bit_cast<void*>(next_bias))
          return false;
        next_matrix += column * (gate < gates ? inputs : hidden_);
        next_bias += column;
      }
    }
    return true;
  }

  // With no lengths on the device, cuDNN 9 takes those of the descriptors.
  [[nodiscard]] cudnnStatus_t forward(const Run& run) const {
    const Addresses& at = run.at;
    return cudnn_.cudnnRNNForward(
        plan_.handle, net_, mode_, nullptr, x_, at[KERNPORT_DNN_ROLE_X], y_,
        at[KERNPORT_DNN_ROLE_Y], state_, at[KERNPORT_DNN_ROLE_FIRST_H],
        at[KERNPORT_DNN_ROLE_LAST_H], state_, at[KERNPORT_DNN_ROLE_FIRST_C],
        at[KERNPORT_DNN_ROLE_LAST_C], weight_bytes_, at[KERNPORT_DNN_ROLE_W], workspace_bytes_,
        run.workspace, memo_bytes_, at[KERNPORT_DNN_ROLE_MEMO]);
  }

  [[nodiscard]] cudnnStatus_t backward(const Run& run) const {
    const Addresses& at = run.at;
    cudnnStatus_t code = run.clear(KERNPORT_DNN_ROLE_DX, plan_.bytes(plan_.task.x));
    if (code == CUDNN_STATUS_SUCCESS) code = run.clear(KERNPORT_DNN_ROLE_DW, weight_bytes_);
    if (code != CUDNN_STATUS_SUCCESS) return code;
    code = cudnn_.cudnnRNNBackwardData_v8(
        plan_.handle, net_, nullptr, y_, at[KERNPORT_DNN_ROLE_Y], at[KERNPORT_DNN_ROLE_DY], x_,
        at[KERNPORT_DNN_ROLE_DX], state_, at[KERNPORT_DNN_ROLE_FIRST_H],
        at[KERNPORT_DNN_ROLE_DLAST_H], at[KERNPORT_DNN_ROLE_DFIRST_H], state_,
        at[KERNPORT_DNN_ROLE_FIRST_C], at[KERNPORT_DNN_ROLE_DLAST_C],
        at[KERNPORT_DNN_ROLE_DFIRST_C], weight_bytes_, at[KERNPORT_DNN_ROLE_W], workspace_bytes_,
        run.workspace, memo_bytes_, at[KERNPORT_DNN_ROLE_MEMO]);
    if (code != CUDNN_STATUS_SUCCESS) return code;
    return cudnn_.cudnnRNNBackwardWeights_v8(
        plan_.handle, net_, CUDNN_WGRAD_MODE_ADD, nullptr, x_, at[KERNPORT_DNN_ROLE_X], state_,
        at[KERNPORT_DNN_ROLE_FIRST_H], y_, at[KERNPORT_DNN_ROLE_Y], weight_bytes_,
        at[KERNPORT_DNN_ROLE_DW], workspace_bytes_, run.workspace, memo_bytes_,
        at[KERNPORT_DNN_ROLE_MEMO]);
  }

  Plan& plan_;
  const Cudnn& cudnn_ = plan_.cudnn;
  int hidden_ = static_cast<int>(plan_.task.y[2] / plan_.task.directions);
  cudnnForwardMode_t mode_ =
      has(plan_.task, KERNPORT_DNN_ROLE_MEMO) ? CUDNN_FWD_MODE_TRAINING : CUDNN_FWD_MODE_INFERENCE;
  cudnnRNNDescriptor_t net_ =
      plan_.make(cudnn_.cudnnCreateRNNDescriptor, cudnn_.cudnnDestroyRNNDescriptor);
  cudnnRNNDataDescriptor_t x_ = steps(plan_.task.x);
  cudnnRNNDataDescriptor_t y_ = steps(plan_.task.y);
  cudnnTensorDescriptor_t state_ = blank_tensor();
  std::size_t weight_bytes_ = plan_.bytes(plan_.task.w);
  std::size_t workspace_bytes_ = 0;
  std::size_t memo_bytes_ = 0;
};

}  // namespace

void plan_recurrence(Plan& plan) { plan.run = Recurring(plan); }

}  // namespace kernport::cuda::dnn
