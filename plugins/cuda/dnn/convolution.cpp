// Convolutions, and their algorithms in the order of cuDNN's heuristics.
#include "plan.hpp"

namespace kernport::cuda::dnn {
namespace {

struct Convolving {
  explicit Convolving(Plan& begun) : plan(begun) {
    const Task& task = plan.task;
    const auto format = task.layout == KERNPORT_DNN_NHWC ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW;
    plan.note(
        cudnn.cudnnSetFilterNdDescriptor(w, plan.type(), format, 4, four_ints(task.w).data()));
    plan.note(cudnn.cudnnSetConvolutionNdDescriptor(
        how, 2, two_ints(task.padding).data(), two_ints(task.stride).data(),
        two_ints(task.dilation).data(), CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
    plan.note(cudnn.cudnnSetConvolutionGroupCount(how, static_cast<int>(task.groups)));
    plan.note(cudnn.cudnnSetConvolutionMathType(how, plan.math()));
  }

  // The three directions have functions of one form, for their arrays `a`, `b` and `result`.
  template <class Guess, class A, class B, class Out>
  void list(auto guess, auto measure, A a, B b, Out result,
            std::initializer_list<const char*> names) const {
    std::array<Guess, 16> guesses{};  // each algorithm with and without tensor cores
    int count = 0;
    plan.note(guess(plan.handle, a, b, how, result, guesses.size(), &count, guesses.data()));
    plan.note(cudnn.cudnnSetConvolutionMathType(how, plan.math()));
    plan.algorithms.clear();
    std::uint32_t seen = 0;
    for (const Guess& each : std::span(guesses).first(plan.outcome ? count : 0)) {
      const std::uint32_t id = each.algo;
      if (each.status != CUDNN_STATUS_SUCCESS || id >= names.size() || (seen >> id & 1) != 0)
        continue;
      seen |= 1U << id;
      std::size_t bytes = 0;
      if (measure(plan.handle, a, b, how, result, each.algo, &bytes) == CUDNN_STATUS_SUCCESS)
        plan.algorithms.push_back(
            algorithm(id, names.begin()[id], bytes, each.determinism == CUDNN_DETERMINISTIC));
    }
  }

  Plan& plan;
  const Cudnn& cudnn = plan.cudnn;
  cudnnTensorDescriptor_t x = plan.tensor(plan.task.x);
  cudnnTensorDescriptor_t y = plan.tensor(plan.task.y);
  cudnnFilterDescriptor_t w =
      plan.make(cudnn.cudnnCreateFilterDescriptor, cudnn.cudnnDestroyFilterDescriptor);
  cudnnConvolutionDescriptor_t how =
      plan.make(cudnn.cudnnCreateConvolutionDescriptor, cudnn.cudnnDestroyConvolutionDescriptor);
};

class Forward : Convolving {
 public:
  explicit Forward(const Convolving& described) : Convolving(described) {
    list<cudnnConvolutionFwdAlgoPerf_t>(cudnn.cudnnGetConvolutionForwardAlgorithm_v7,
                                        cudnn.cudnnGetConvolutionForwardWorkspaceSize, x, w, y,
                                        {"implicit_gemm", "implicit_precomp_gemm", "gemm", "direct",
                                         "fft", "fft_tiling", "winograd", "winograd_nonfused"});
  }

  cudnnStatus_t operator()(const Run& run) {
    const auto id = static_cast<cudnnConvolutionFwdAlgo_t>(run.algorithm.id);
    if (!may_fuse(id)) return in_steps(run, id);
    const cudnnStatus_t code = fused(run, id);
    if (!is_unsupported(code)) return code;
    refused_ |= 1U << id;
    return in_steps(run, id);
  }

 private:
  // cuDNN fuses a bias with a ReLU, and for one algorithm also a bias alone.
  [[nodiscard]] bool may_fuse(cudnnConvolutionFwdAlgo_t id) const {
    if (!has(plan.task, KERNPORT_DNN_ROLE_BIAS) || (refused_ >> id & 1) != 0) return false;
    return plan.task.activates != 0 ? plan.task.kind == KERNPORT_DNN_RELU
                                    : id == CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM;
  }

  [[nodiscard]] cudnnStatus_t fused(const Run& run, cudnnConvolutionFwdAlgo_t id) const {
    void* result = run.at[KERNPORT_DNN_ROLE_Y];
    return cudnn.cudnnConvolutionBiasActivationForward(
        plan.handle, &one, x, run.at[KERNPORT_DNN_ROLE_X], w, run.at[KERNPORT_DNN_ROLE_W], how, id,
        run.workspace, run.algorithm.workspace_bytes, &zero, y, result, bias_,
        run.at[KERNPORT_DNN_ROLE_BIAS], activation_, y, result);
  }

  [[nodiscard]] cudnnStatus_t in_steps(const Run& run, cudnnConvolutionFwdAlgo_t id) const {
    void* result = run.at[KERNPORT_DNN_ROLE_Y];
    const void* bias = run.at[KERNPORT_DNN_ROLE_BIAS];
    cudnnStatus_t code = cudnn.cudnnConvolutionForward(
        plan.handle, &one, x, run.at[KERNPORT_DNN_ROLE_X], w, run.at[KERNPORT_DNN_ROLE_W], how, id,
        run.workspace, run.algorithm.workspace_bytes, &zero, y, result);
    if (code == CUDNN_STATUS_SUCCESS && bias != nullptr)
      code = cudnn.cudnnAddTensor(plan.handle, &one, bias_, bias, &one, y, result);
    if (code == CUDNN_STATUS_SUCCESS && plan.task.activates != 0)
      code =
          cudnn.cudnnActivationForward(plan.handle, activation_, &one, y, result, &zero, y, result);
    return code;
  }

  cudnnTensorDescriptor_t bias_ = plan.per_channel(plan.task.y[1], plan.type());
  cudnnActivationDescriptor_t activation_ = plan.activation(
      plan.task.activates != 0 ? plan.activation_mode() : CUDNN_ACTIVATION_IDENTITY);
  std::uint32_t refused_ = 0;  // a bit for each algorithm that cuDNN would not fuse
};

void plan_data(const Convolving& it) {
  it.list<cudnnConvolutionBwdDataAlgoPerf_t>(
      it.cudnn.cudnnGetConvolutionBackwardDataAlgorithm_v7,
      it.cudnn.cudnnGetConvolutionBackwardDataWorkspaceSize, it.w, it.y, it.x,
      {"algo_0", "algo_1", "fft", "fft_tiling", "winograd", "winograd_nonfused"});
  it.plan.run = [it](const Run& run) {
    return it.cudnn.cudnnConvolutionBackwardData(
        it.plan.handle, &one, it.w, run.at[KERNPORT_DNN_ROLE_W], it.y, run.at[KERNPORT_DNN_ROLE_DY],
        it.how, static_cast<cudnnConvolutionBwdDataAlgo_t>(run.algorithm.id), run.workspace,
        run.algorithm.workspace_bytes, &zero, it.x, run.at[KERNPORT_DNN_ROLE_DX]);
  };
}

void plan_weights(const Convolving& it) {
  it.list<cudnnConvolutionBwdFilterAlgoPerf_t>(
      it.cudnn.cudnnGetConvolutionBackwardFilterAlgorithm_v7,
      it.cudnn.cudnnGetConvolutionBackwardFilterWorkspaceSize, it.x, it.y, it.w,
      {"algo_0", "algo_1", "fft", "algo_3", "winograd", "winograd_nonfused", "fft_tiling"});
  it.plan.run = [it](const Run& run) {
    return it.cudnn.cudnnConvolutionBackwardFilter(
        it.plan.handle, &one, it.x, run.at[KERNPORT_DNN_ROLE_X], it.y, run.at[KERNPORT_DNN_ROLE_DY],
        it.how, static_cast<cudnnConvolutionBwdFilterAlgo_t>(run.algorithm.id), run.workspace,
        run.algorithm.workspace_bytes, &zero, it.w, run.at[KERNPORT_DNN_ROLE_DW]);
  };
}

}  // namespace

void plan_convolution(Plan& plan) {
  const Convolving described(plan);
  if (!plan.outcome) return;
  if (plan.task.operation == KERNPORT_DNN_CONVOLVE_BACKWARD_DATA) return plan_data(described);
  if (plan.task.operation == KERNPORT_DNN_CONVOLVE_BACKWARD_WEIGHTS) return plan_weights(described);
  plan.run = Forward(described);
}

}  // namespace kernport::cuda::dnn
