#include "grid/fused/fused_steps.hpp"

#include <chrono>
#include <limits>

#include "support/fail.hpp"
#include "support/log.hpp"

namespace kernport::grid {
namespace {

constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();
constexpr double seconds_worth_timing = 2e-4;

Result<double> seconds_of(const Queue& queue, const std::function<Result<>()>& enqueue) {
  KERNPORT_TRY(queue.finish());
  const auto begun = std::chrono::steady_clock::now();
  KERNPORT_TRY(enqueue());
  KERNPORT_TRY(queue.finish());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - begun).count();
}

}  // namespace

Result<> FusedSteps::prepare(std::uint64_t steps) {
  const std::optional<int> named = site_.target.request.fusion.steps;
  steps_asked_ += std::min(steps, never - 1 - steps_asked_);
  if (named == 1) reason_ = "fusing is turned off";
  if (named == 1 || is_on() || steps_asked_ < reconsider_at_ || (!named && steps < 2)) return {};

  Result<> started = start();
  if (started) return {};
  Error& error = started.error();
  give_up(error.message);
  if (!named) return {};
  reconsider_at_ = 0;
  return cannot_fuse(*named, std::move(error));
}

void FusedSteps::forget() {
  sweeper_.reset();
  trial_.reset();
  reconsider_at_ = 0;
}

Result<std::uint64_t> FusedSteps::advance(std::uint64_t steps, Scalars& scalars,
                                          const PlainSteps& plain) {
  if (!is_on() || !loop_) return 0;
  const std::uint64_t first = scalars.iteration();
  const std::uint64_t room =
      steps - std::min<std::uint64_t>(steps, loop_->needs_plain_step() ? 1 : 0);
  const auto left = [&] { return room - (scalars.iteration() - first); };
  const std::uint64_t depth = sweeper_->sweep().fusion.steps;

  while (trial_ && left() >= 2 * trial_->steps + depth + 1)
    KERNPORT_TRY(hold_trial(*trial_, scalars, plain));
  if (is_on() && !trial_) KERNPORT_TRY(enqueue_sweeps(left() / depth, scalars));
  return scalars.iteration() - first;
}

Result<> FusedSteps::start() {
  const codegen::FusionRequest& request = site_.target.request.fusion;
  if (!loop_) {
    KERNPORT_LET(loop, analyse_time_loop(program_, site_.grid.shape));
    loop_.emplace(std::move(loop));
  }
  KERNPORT_LET(task, make_fused_task(*loop_, site_, fields_));
  KERNPORT_LET(decision, decide(task, request, steps_asked_));
  if (decision.candidates.empty()) {
    give_up(decision.reason);
    reconsider_at_ = decision.pays_from.value_or(never);
    return {};
  }

  KERNPORT_TRY(compile(task, decision.candidates));
  KERNPORT_TRY(check_memory());
  KERNPORT_TRY(sweeper_->allocate(fields_));
  if (!request.steps)
    trial_ = {1 + static_cast<std::uint64_t>(seconds_worth_timing / decision.plain.seconds)};
  reason_ = decision.reason;
  log(LogLevel::info, "steps are fused with the schedule {}",
      to_string(sweeper_->sweep().fusion, program_.rank));
  return {};
}

// Registers are only estimated, so a schedule that spills or does not fit gives way to a leaner
// one.
Result<> FusedSteps::compile(const codegen::FusedTask& task,
                             std::span<const codegen::Candidate> candidates) {
  constexpr int most_tries = 3;
  constexpr std::uint32_t harmless_spill = 64;
  Error obstacle;
  int too_many = std::numeric_limits<int>::max();
  int tries = 0;
  for (const auto& [fusion, estimate] : candidates) {
    if (estimate.registers >= too_many) continue;
    Result<std::unique_ptr<Sweeper>> compiled = Sweeper::compile(task, fusion, site_);
    if (!compiled)
      obstacle = std::move(compiled.error());
    else if (!sweeper_ ||
             (*compiled)->kernel_info().private_bytes < sweeper_->kernel_info().private_bytes)
      sweeper_ = std::move(*compiled);
    if (sweeper_ &&
        (!task.machine.is_gpu || sweeper_->kernel_info().private_bytes <= harmless_spill))
      break;
    if (++tries == most_tries) break;
    too_many = estimate.registers * 7 / 8;
  }
  return sweeper_ ? Result<>() : Failure(std::move(obstacle));
}

// A host may promise memory that it does not have, and end the process when that is touched.
Result<> FusedSteps::check_memory() const {
  std::uint64_t needed = 0;
  for (const auto& [array, holder] :
       destinations_of(sweeper_->task().loop, sweeper_->sweep().chain)) {
    const Field& field = program_.fields[array];
    if (!fields_.holders()[holder]->buffer)
      needed += static_cast<std::uint64_t>(own_layout(site_.grid, field).buffer_elements) *
                size_of(field.type);
  }
  if (needed == 0 || site_.target.machine.is_gpu) return {};
  KERNPORT_TRY(site_.queue.finish());
  const Result<std::uint64_t> available = site_.device.free_memory();
  if (!available || needed <= *available) return {};
  return fail(Status::out_of_memory, "their extra arrays need {} MiB, and {} MiB are free",
              needed >> 20, *available >> 20);
}

Result<> FusedSteps::enqueue_sweeps(std::uint64_t sweeps, Scalars& scalars) {
  for (; sweeps > 0; --sweeps) {
    KERNPORT_TRY(sweeper_->enqueue(fields_, scalars));
    steps_fused_ += sweeper_->sweep().fusion.steps;
  }
  return {};
}

Result<> FusedSteps::hold_trial(Trial& trial, Scalars& scalars, const PlainSteps& plain) {
  if (trial.plain_seconds == 0) {
    KERNPORT_TRY(plain(1));
    KERNPORT_LET(seconds, seconds_of(site_.queue, [&] { return plain(trial.steps); }));
    trial.plain_seconds = seconds / static_cast<double>(trial.steps);
  }
  const std::uint64_t depth = sweeper_->sweep().fusion.steps;
  const std::uint64_t sweeps = (trial.steps + depth - 1) / depth;
  KERNPORT_LET(seconds, seconds_of(site_.queue, [&] { return enqueue_sweeps(sweeps, scalars); }));
  const double gain = trial.plain_seconds * static_cast<double>(sweeps * depth) / seconds;
  if (gain >= 1)
    trial_.reset();
  else if (--trial.chances == 0)
    give_up(fmt::format("fused steps ran at {:.2f} times the speed", gain));
  return {};
}

void FusedSteps::give_up(std::string reason) {
  forget();
  reconsider_at_ = never;
  reason_ = std::move(reason);
  log(LogLevel::info, "steps are not fused: {}", reason_);
}

}  // namespace kernport::grid
