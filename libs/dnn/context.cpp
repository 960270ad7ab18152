#include "context.hpp"

#include "vendor.hpp"

using namespace kernport;
using namespace kernport::dnn;

namespace {

constexpr std::array operation_names = {"add",
                                        "scale",
                                        "transform",
                                        "reduce",
                                        "convolve",
                                        "convolve_backward_data",
                                        "convolve_backward_weights",
                                        "pool",
                                        "pool_backward",
                                        "activate",
                                        "activate_backward",
                                        "softmax",
                                        "softmax_backward",
                                        "batch_norm_infer",
                                        "batch_norm_train",
                                        "batch_norm_backward",
                                        "recur",
                                        "recur_backward",
                                        "affine_grid",
                                        "affine_grid_backward",
                                        "sample",
                                        "sample_backward"};
static_assert(operation_names.size() == KERNPORT_DNN_SAMPLE_BACKWARD + 1);

bool is_convolution(const kernport_dnn_task& task) {
  return task.operation >= KERNPORT_DNN_CONVOLVE &&
         task.operation <= KERNPORT_DNN_CONVOLVE_BACKWARD_WEIGHTS;
}

// Those of the library's algorithms that the options allow. There is at least one.
Result<std::vector<kernport_dnn_algorithm>> allowed_algorithms(const kernport_dnn& context,
                                                               const Work& work) {
  const char* name = kernport_dnn_operation_name(work.task.operation);
  KERNPORT_LET(all, ask_for_algorithms(context.errands, work));
  const bool repeatable = (context.options.flags & KERNPORT_DNN_DETERMINISTIC) != 0;
  if (repeatable) std::erase_if(all, [](const auto& each) { return each.deterministic == 0; });
  if (all.empty())
    return Failure(Error{Status::unsupported,
                         fmt::format("{} has no {}algorithm for this '{}'", context.library->name,
                                     repeatable ? "deterministic " : "", name)});
  if (!is_convolution(work.task)) return all;

  const std::uint64_t limit = context.options.workspace_limit;
  std::uint64_t least = all.front().workspace_bytes;
  for (const kernport_dnn_algorithm& each : all) least = std::min(least, each.workspace_bytes);
  if (least > limit)
    return Failure(Error{Status::out_of_memory,
                         fmt::format("this '{}' needs {} bytes of workspace, but 'workspace_limit' "
                                     "is {}",
                                     name, least, limit)});
  std::erase_if(all, [&](const auto& each) { return each.workspace_bytes > limit; });
  return all;
}

Result<Choice> first_choice(const kernport_dnn& context, const Work& work) {
  KERNPORT_LET(allowed, allowed_algorithms(context, work));
  if (allowed.size() == 1 || !is_convolution(work.task) ||
      (context.options.flags & KERNPORT_DNN_SEARCH) == 0)
    return Choice{allowed.front()};
  // Earlier work would disturb the timing. A recording queue refuses to wait, which does no harm.
  if (const Result<> ended = context.queue.finish();
      !ended && ended.error().status != Status::bad_input)
    return Failure(ended.error());
  return search(context.device, context.errands, work, allowed);
}

Result<> read_options(const kernport_dnn_options* theirs, kernport_dnn_options& ours) {
  if (theirs != nullptr) {
    KERNPORT_LET(given, read_argument("options", theirs));
    ours = given;
  }
  if (ours.flags >= 2 * KERNPORT_DNN_DETERMINISTIC)
    return Failure(Error{Status::unsupported, fmt::format("the flags {} are unknown", ours.flags)});
  if (ours.workspace_limit == 0) ours.workspace_limit = std::uint64_t{1} << 30;
  return {};
}

}  // namespace

Result<Choice> kernport_dnn::choose(Work& work) {
  constexpr std::size_t most_choices = 4096;
  KERNPORT_TRY(work.finish());
  if (!library) return Failure(library.error());
  kernport_dnn_task& task = work.task;
  if (kernport_dnn_supports(this, task.operation, task.type) != KERNPORT_NATIVE)
    return Failure(
        Error{Status::unsupported,
              fmt::format("the {} backend has no '{}' in {}", device.backend(),
                          operation_names[task.operation], kernport_type_name(task.type))});
  task.flags = options.flags & KERNPORT_DNN_ALLOW_TF32;

  const std::lock_guard lock(mutex);
  key.assign(reinterpret_cast<const char*>(&task), sizeof task);
  for (const std::int32_t& length : work.lengths)
    key.append(reinterpret_cast<const char*>(&length), sizeof length);
  if (const auto found = choices.find(key); found != choices.end()) return found->second;
  KERNPORT_LET(choice, first_choice(*this, work));
  // Sequences' lengths change without end, but a search's result is worth keeping.
  if (choices.size() % most_choices == most_choices - 1)
    std::erase_if(choices, [](const auto& each) { return each.second.timed == 0; });
  return choices[key] = choice;
}

Result<> kernport_dnn::submit(const Work& work, const Choice& choice) {
  const std::uint64_t bytes = choice.algorithm.workspace_bytes;
  const std::lock_guard lock(mutex);
  if (workspace_bytes < bytes) {
    workspace = {};  // work and graphs that use it keep it
    workspace_bytes = 0;
    KERNPORT_LET(larger, device.allocate(bytes));
    workspace = larger;
    workspace_bytes = bytes;
  }
  if (is_convolution(work.task)) last_convolution = choice;
  return enqueue(queue, work, choice.algorithm.id, bytes != 0 ? workspace.get() : nullptr);
}

Result<> kernport_dnn::run(Work& work) {
  KERNPORT_LET(choice, choose(work));
  return submit(work, choice);
}

kernport_status dnn::perform(kernport_dnn* context, kernport_dnn_operation operation,
                             Describe describe) {
  return libs::guard([&]() -> Result<> {
    KERNPORT_TRY(libs::require(context, "context"));
    Work work(operation);
    describe(work);
    return context->run(work);
  });
}

kernport_status kernport_dnn_create(kernport_queue* queue, const kernport_dnn_options* options,
                                    kernport_dnn** out_context) {
  return libs::guard([&]() -> Result<> {
    KERNPORT_TRY(libs::require(out_context, "out_context"));
    KERNPORT_TRY(libs::require(queue, "queue"));
    auto context = std::make_unique<kernport_dnn>();
    KERNPORT_TRY(read_options(options, context->options));
    context->queue = Queue::share(queue);
    context->device = context->queue.device();
    KERNPORT_LET(errands, context->device.queue());
    context->errands = errands;
    context->library = ask_for_library(errands);
    if (!context->library && context->library.error().status == Status::bad_input)
      return Failure(context->library.error());
    *out_context = context.release();
    return {};
  });
}

void kernport_dnn_retain(kernport_dnn* context) {
  if (context != nullptr) ++context->references;
}

void kernport_dnn_release(kernport_dnn* context) {
  if (context != nullptr && --context->references == 0) delete context;
}

kernport_status kernport_dnn_describe(kernport_dnn* context, kernport_dnn_info* out_info) {
  return libs::guard([&]() -> Result<> {
    KERNPORT_TRY(libs::require(context, "context"));
    KERNPORT_TRY(libs::require(out_info, "out_info"));
    kernport_dnn_info info{.queue = context->queue.get()};
    if (context->library) {
      info.library = context->library->name;
    } else {
      info.problem = context->library.error().message.c_str();
    }
    const std::lock_guard lock(context->mutex);
    info.workspace_bytes = context->workspace_bytes;
    std::memcpy(info.algorithm, context->last_convolution.algorithm.name, sizeof info.algorithm);
    info.algorithms_timed = context->last_convolution.timed;
    return libs::fill_struct(out_info, info);
  });
}

const char* kernport_dnn_operation_name(kernport_dnn_operation operation) {
  return operation < operation_names.size() ? operation_names[operation] : nullptr;
}

kernport_support kernport_dnn_supports(kernport_dnn* context, kernport_dnn_operation operation,
                                       kernport_type type) {
  if (context == nullptr || operation >= operation_names.size() ||
      (type != KERNPORT_F32 && type != KERNPORT_F16))
    return KERNPORT_ABSENT;
  if (operation < KERNPORT_DNN_REDUCE) return KERNPORT_EMULATED;
  return context->library && (context->library->operations[type] >> operation & 1) != 0
             ? KERNPORT_NATIVE
             : KERNPORT_ABSENT;
}
