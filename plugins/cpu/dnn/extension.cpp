#include "extension.hpp"

#include <mutex>

#include "backend.hpp"
#include "plan.hpp"

namespace kernport::cpu::dnn {
namespace {

struct Shared {
  std::mutex mutex;
  Plans<const Plan> plans;
  Result<> late;  // a failure in a queue, which the next call reports
};

Shared& shared() {
  static auto* const state = new Shared;  // queues may still be at work during exit
  return *state;
}

Result<std::shared_ptr<const Plan>> plan_for(const Device& device, const Task& task,
                                             std::uint32_t variant) {
  const Result<OneDnn>& library = open_onednn();
  if (!library) return Failure(library.error());
  const std::size_t count = device.team.size();
  const std::lock_guard lock(shared().mutex);
  KERNPORT_TRY(std::exchange(shared().late, {}));
  auto& kept = shared().plans.of(task, count * convolution_variants + variant);
  if (kept != nullptr) return kept;

  const Threads threads(*library, count);
  const auto plan = std::make_shared<Plan>(*library, task, count);
  plan_layer(*plan, variant);
  if (!plan->outcome) return Failure(plan->outcome.error());
  return kept = plan;
}

// Whether oneDNN has f16 depends on its version and on the processor.
bool has_halves(const Device& device) {
  const Task small = {.struct_size = sizeof small,
                      .operation = KERNPORT_DNN_CONVOLVE_BACKWARD_WEIGHTS,
                      .type = KERNPORT_F16,
                      .x = {1, 1, 1, 1},
                      .w = {1, 1, 1, 1},
                      .y = {1, 1, 1, 1},
                      .groups = 1,
                      .stride = {1, 1},
                      .dilation = {1, 1}};
  return plan_for(device, small, 0).has_value();
}

struct Job {
  void run() const {
    const Result<> result = plan->run(at);
    if (result) return;
    sdk::log(KERNPORT_LOG_ERROR, result.error().message);
    const std::lock_guard lock(shared().mutex);
    shared().late = result;
  }

  std::shared_ptr<const Plan> plan;
  Addresses at;
};

struct Library {
  static std::byte* address_of(const Buffer& buffer) { return buffer.data; }

  static Result<kernport_dnn_library> describe(const Device& device) {
    const Result<OneDnn>& onednn = open_onednn();
    if (!onednn) return Failure(onednn.error());
    kernport_dnn_library library{};
    sdk::set_text(library.name, name_of(*onednn->dnnl_version()));
    const std::uint64_t all = operations(KERNPORT_DNN_REDUCE, KERNPORT_DNN_BATCH_NORM_BACKWARD);
    library.operations[KERNPORT_F32] = all;
    library.operations[KERNPORT_F16] = has_halves(device) ? all : 0;
    return library;
  }

  static Result<Algorithms> algorithms(const Device& device, const Task& task) {
    constexpr std::array<const char*, convolution_variants> reordered = {
        ", any layouts", ", any filter layout", ", given layouts"};
    const bool convolves = task.groups != 0;
    Algorithms found;
    for (std::uint32_t variant = 0; variant < (convolves ? convolution_variants : 1); ++variant) {
      const auto plan = plan_for(device, task, variant);
      if (plan) {
        found.push_back(algorithm(variant, (*plan)->implementation + reordered[variant],
                                  (*plan)->workspace_bytes));
      } else if (plan.error().status != Status::unsupported) {
        return Failure(plan.error());
      }
    }
    return found;
  }

  // As a job of one part it has the device's turn, so the team rests while oneDNN's threads work.
  static Result<> enqueue(Queue& queue, const Task& task, std::uint32_t id, const Addresses& at) {
    KERNPORT_LET(plan, plan_for(queue.device, task, id));
    queue.timeline->submit(1, 0, [&](std::byte*) {
      return [job = new Job{plan, at}](std::uint64_t, std::uint64_t) {
        std::unique_ptr<const Job>(job)->run();
      };
    });
    return {};
  }
};

}  // namespace
}  // namespace kernport::cpu::dnn

kernport::sdk::Extension kernport::cpu::dnn_extension() {
  return {KERNPORT_DNN_EXTENSION, &dnn_tasks::table<Device, Queue, Buffer, dnn::Library>};
}
