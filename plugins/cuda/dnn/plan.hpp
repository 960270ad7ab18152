// A task as cuDNN's descriptors, and the calls that carry it out.
#pragma once

#include <functional>

#include "backend.hpp"
#include "cudnn.hpp"
#include "shared/dnn.hpp"

namespace kernport::cuda::dnn {

using namespace dnn_tasks;

// The factors of a result and of what its array held. They are floats for f16 too.
inline constexpr float one = 1;
inline constexpr float zero = 0;

struct Run {
  // For results that cuDNN adds to.
  [[nodiscard]] cudnnStatus_t clear(kernport_dnn_role role, std::size_t bytes) const;

  const Addresses& at;
  const kernport_dnn_algorithm& algorithm;
  const Queue& queue;
  void* workspace = at[KERNPORT_DNN_ROLE_WORKSPACE];
};

// It keeps the first failure of its making. Its owner locks, and makes the device current.
class Plan : sdk::Pinned {
 public:
  Plan(const Cudnn& library, cudnnHandle_t session, const Task& planned)
      : cudnn(library), handle(session), task(planned) {}

  void note(cudnnStatus_t code);

  // A new descriptor, which lives as long as the plan.
  template <class Descriptor>
  Descriptor make(cudnnStatus_t (*create)(Descriptor*), cudnnStatus_t (*destroy)(Descriptor)) {
    Descriptor made = nullptr;
    note(create(&made));
    if (made != nullptr)
      descriptors_.emplace_back(made,
                                [destroy](void* it) { destroy(static_cast<Descriptor>(it)); });
    return made;
  }

  // In the task's layout.
  cudnnTensorDescriptor_t tensor(const std::int64_t* shape);
  // Of the shape [1, channels, 1, 1].
  cudnnTensorDescriptor_t per_channel(std::int64_t channels, cudnnDataType_t cells);
  cudnnActivationDescriptor_t activation(cudnnActivationMode_t mode);
  [[nodiscard]] cudnnActivationMode_t activation_mode() const;

  [[nodiscard]] cudnnDataType_t type() const;
  [[nodiscard]] cudnnMathType_t math() const;
  [[nodiscard]] std::size_t bytes(const std::int64_t* shape) const;

  const Cudnn& cudnn;
  cudnnHandle_t handle;
  Task task;  // its lengths last only while the plan is made
  Result<> outcome;

  Algorithms algorithms = {algorithm(0, "", 0)};
  std::function<cudnnStatus_t(const Run&)> run;

 private:
  cudnnTensorDescriptor_t strided(cudnnDataType_t cells, std::array<int, 4> shape, bool nhwc);

  std::vector<std::shared_ptr<void>> descriptors_;
};

template <class Number>
[[nodiscard]] std::array<int, 2> two_ints(const Number* numbers) {
  return {static_cast<int>(numbers[0]), static_cast<int>(numbers[1])};
}

[[nodiscard]] inline std::array<int, 4> four_ints(const std::int64_t* shape) {
  return {static_cast<int>(shape[0]), static_cast<int>(shape[1]), static_cast<int>(shape[2]),
          static_cast<int>(shape[3])};
}

// Each sets `run`, for the forward and the backward operations of its kind.
void plan_reduction(Plan& plan);
void plan_convolution(Plan& plan);
void plan_pooling(Plan& plan);
void plan_activation(Plan& plan);
void plan_softmax(Plan& plan);
void plan_batch_norm(Plan& plan);
void plan_recurrence(Plan& plan);
void plan_affine_grid(Plan& plan);
void plan_sampling(Plan& plan);

}  // namespace kernport::cuda::dnn
