#include "extension.hpp"

#include <climits>
#include <mutex>
#include <optional>
#include <set>

#include "plan.hpp"

namespace kernport::cuda::dnn {
namespace {

// cuDNN works in whichever context is current.
class InContext : sdk::Pinned {
 public:
  explicit InContext(const Device& device) : api_(device.api) {
    CUcontext current = nullptr;
    api_.cuCtxGetCurrent(&current);
    if (current == device.context) return;
    code_ = api_.cuCtxPushCurrent(device.context);
    pushed_ = code_ == CUDA_SUCCESS;
  }
  ~InContext() {
    CUcontext ours = nullptr;
    if (pushed_) api_.cuCtxPopCurrent(&ours);
  }

  [[nodiscard]] Result<> entered() const { return api_.check("enter the device's context", code_); }

 private:
  const Api& api_;
  CUresult code_ = CUDA_SUCCESS;
  bool pushed_ = false;
};

// A device's handle and plans. A handle serves one thread at a time, and any stream.
struct Session : sdk::Pinned {
  Session(const Device& owner, const Cudnn& library) : device(owner), cudnn(library) {}
  ~Session() {
    const InContext scope(device);
    plans.clear();
    recorded.clear();
    if (handle != nullptr) cudnn.cudnnDestroy(handle);
  }

  const Device& device;
  const Cudnn& cudnn;
  std::mutex mutex;
  cudnnHandle_t handle = nullptr;
  std::optional<CUstream> stream;  // the handle's, unless that is a graph's
  Plans<Plan> plans;
  // A graph may copy sequences' lengths out of their descriptors at each replay.
  std::set<std::shared_ptr<Plan>> recorded;
};

Result<Session*> session_of(const Device& device) {
  const Result<Cudnn>& cudnn = open_cudnn();
  if (!cudnn) return Failure(cudnn.error());
  static std::mutex starting;
  const std::lock_guard lock(starting);
  if (device.dnn == nullptr) {
    const InContext scope(device);
    KERNPORT_TRY(scope.entered());
    auto session = std::make_shared<Session>(device, *cudnn);
    KERNPORT_TRY(cudnn->check("start", cudnn->cudnnCreate(&session->handle)));
    device.dnn = session;
  }
  return static_cast<Session*>(device.dnn.get());
}

void (*planner_of(kernport_dnn_operation operation))(Plan&) {
  if (operation == KERNPORT_DNN_REDUCE) return plan_reduction;
  if (operation <= KERNPORT_DNN_CONVOLVE_BACKWARD_WEIGHTS) return plan_convolution;
  if (operation <= KERNPORT_DNN_POOL_BACKWARD) return plan_pooling;
  if (operation <= KERNPORT_DNN_ACTIVATE_BACKWARD) return plan_activation;
  if (operation <= KERNPORT_DNN_SOFTMAX_BACKWARD) return plan_softmax;
  if (operation <= KERNPORT_DNN_BATCH_NORM_BACKWARD) return plan_batch_norm;
  if (operation <= KERNPORT_DNN_RECUR_BACKWARD) return plan_recurrence;
  return operation <= KERNPORT_DNN_AFFINE_GRID_BACKWARD ? plan_affine_grid : plan_sampling;
}

// Setting the stream calls the driver, so it is done only for a change.
Result<> use_stream(Session& session, CUstream stream, bool captures) {
  if (session.stream == stream && !captures) return {};
  const Cudnn& cudnn = session.cudnn;
  session.stream.reset();
  KERNPORT_TRY(cudnn.check("take a queue", cudnn.cudnnSetStream(session.handle, stream)));
  if (!captures) session.stream = stream;
  return {};
}

Result<Plan*> plan_for(Session& session, const Task& task) {
  std::shared_ptr<Plan>& kept = session.plans.of(task);
  if (kept != nullptr) return kept.get();

  for (const std::int64_t* shape : {task.x, task.w, task.y})
    if (shape[0] * shape[1] * shape[2] * shape[3] > INT_MAX)
      return sdk::fail(Status::unsupported, "cuDNN takes arrays of fewer than 2^31 cells");
  auto plan = std::make_shared<Plan>(session.cudnn, session.handle, task);
  planner_of(task.operation)(*plan);
  if (!plan->outcome) return Failure(plan->outcome.error());
  kept = plan;
  return plan.get();
}

struct Library {
  static std::byte* address_of(const Buffer& buffer) {
    return static_cast<std::byte*>(buffer.pointer());
  }

  static Result<kernport_dnn_library> describe(const Device& device) {
    KERNPORT_LET(session, session_of(device));
    kernport_dnn_library library{};
    sdk::set_text(library.name, session->cudnn.name());
    for (const kernport_type type : {KERNPORT_F32, KERNPORT_F16})
      library.operations[type] = operations(KERNPORT_DNN_REDUCE, KERNPORT_DNN_SAMPLE_BACKWARD);
    return library;
  }

  static Result<Algorithms> algorithms(const Device& device, const Task& task) {
    KERNPORT_LET(session, session_of(device));
    const std::lock_guard lock(session->mutex);
    const InContext scope(device);
    KERNPORT_TRY(scope.entered());
    KERNPORT_TRY(use_stream(*session, nullptr, false));  // the last one may be gone
    KERNPORT_LET(plan, plan_for(*session, task));
    return plan->algorithms;
  }

  static Result<> enqueue(const Queue& queue, const Task& task, std::uint32_t id,
                          const Addresses& at) {
    KERNPORT_LET(session, session_of(queue.device));
    const std::lock_guard lock(session->mutex);
    const InContext scope(queue.device);
    KERNPORT_TRY(scope.entered());
    KERNPORT_TRY(use_stream(*session, queue.handle, queue.captures));
    KERNPORT_LET(plan, plan_for(*session, task));
    if (queue.captures && task.lengths != nullptr)
      session->recorded.insert(session->plans.of(task));
    for (const kernport_dnn_algorithm& each : plan->algorithms)
      if (each.id == id)
        return session->cudnn.check("run this layer", plan->run({at, each, queue}));
    return sdk::fail(Status::bad_input, "cuDNN has not offered that algorithm");
  }
};

}  // namespace
}  // namespace kernport::cuda::dnn

kernport::sdk::Extension kernport::cuda::dnn_extension() {
  return {KERNPORT_DNN_EXTENSION, &dnn_tasks::table<Device, Queue, Buffer, dnn::Library>};
}
