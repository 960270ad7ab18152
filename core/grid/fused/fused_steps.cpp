#include "grid/fused/fused_steps.hpp"

#include <algorithm>
#include <cmath>

#include "grid/stopwatch.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"

namespace kernport::grid {
namespace {

constexpr double seconds_worth_timing = 2e-4;

auto members_of(const codegen::ArrayFacts& facts) {
  const auto [is_small, contiguous, alike, aligned_lanes, padded] = facts;
  return std::tuple(is_small, contiguous, alike, aligned_lanes, padded);
}

}  // namespace

Result<Decision> FusedSteps::foresee(std::uint64_t steps) { return or_plain(decision_for(steps)); }

Result<> FusedSteps::prepare(std::uint64_t steps) {
  const RunLength run = length_of(steps);
  const bool is_single = steps < 2 && !named_steps();
  KERNPORT_LET(is_open, site_.team.any(!is_single && !(knows_arrays_ && decision_.holds_for(run))));
  if (is_open) {
    Result<Decision> decision = joint_decision_for(steps);
    if (!decision) {
      forget_decision();
      return Failure(std::move(decision.error()));
    }
    adopt(std::move(*decision), steps);
    KERNPORT_TRY(align_with_team());
  }
  if (named_steps() && is_on() && loop_ && steps > 0 && steps_fused_ == 0 && site_.team.leads() &&
      !sweep_fits(*loop_, static_cast<int>(depth()), steps) && !std::exchange(has_warned_, true))
    log(LogLevel::warning,
        "no step is fused: a sweep of {} needs {} steps between outputs, and there are {}", depth(),
        depth() + (loop_->needs_plain_step() ? 1 : 0), steps);
  steps_asked_ = run.with_earlier;
  return {};
}

void FusedSteps::forget_decision() {
  decision_ = {};
  decided_for_.reset();
  trial_.reset();
  knows_arrays_ = false;
}

Result<std::uint64_t> FusedSteps::advance(std::uint64_t steps, Scalars& scalars,
                                          const PlainSteps& plain) {
  if (!is_on() || !loop_ || steps == 0) return 0;
  const std::uint64_t first = scalars.iteration();
  const std::uint64_t room = steps - (needs_plain_step_ ? 1 : 0);
  const auto done = [&] { return scalars.iteration() - first; };
  KERNPORT_TRY(hold_trial(room, scalars, plain));
  if (is_on() && !trial_) KERNPORT_TRY(enqueue_sweeps((room - done()) / depth(), scalars));
  return done();
}

RunLength FusedSteps::length_of(std::uint64_t steps) const {
  constexpr std::uint64_t longest = RunLength::endless - 1;
  return {std::min(steps, longest), steps_asked_ + std::min(steps, longest - steps_asked_)};
}

Result<codegen::FusedTask> FusedSteps::make_task() {
  if (loop_) return make_fused_task(*loop_, site_, fields_);
  KERNPORT_LET(loop, analyse_time_loop(program_, site_.grid.shape));
  return make_fused_task(loop_.emplace(std::move(loop)), site_, fields_);
}

Result<Decision> FusedSteps::decision_for(std::uint64_t steps, int deepest) {
  if (named_steps() == 1) return Decision{"fusing is turned off"};
  if (steps < 2 && !named_steps()) return Decision{"the run has fewer than two steps"};
  KERNPORT_LET(task, make_task());
  if (decided_for_ && members_of(*decided_for_) == members_of(task.arrays) &&
      decision_.holds_for(length_of(steps)))
    return decision_;
  task.most_steps = std::min(task.most_steps, deepest);
  return decide(task, site_, fields_, length_of(steps));
}

// With the sweep's memory. Members that chose unlike depths choose again, up to the least of them.
Result<Decision> FusedSteps::joint_decision_for(std::uint64_t steps) {
  const Team& team = site_.team;
  if (!team.is_alone()) decided_for_.reset();
  for (int deepest = codegen::max_fused_steps;;) {
    Result<Decision> decision = decision_for(steps, deepest);
    if (decision && decision->sweeper)
      if (Result<> allocated = decision->sweeper->allocate(fields_); !allocated)
        decision = Failure(std::move(allocated.error()));
    decision = or_plain(std::move(decision));
    KERNPORT_TRY(team.agree(decision.map([](const Decision&) {})));

    const int own = decision->sweeper ? decision->sweeper->sweep().fusion.steps : 1;
    KERNPORT_LET(depths, team.gather_values(own));
    KERNPORT_LET(is_a_guess, team.any(decision->is_a_guess));
    decision->is_a_guess = is_a_guess;
    deepest = std::ranges::min(depths);
    if (deepest == 1 && own > 1) return Decision{"another member of the team does not fuse them"};
    if (deepest == 1 || deepest == std::ranges::max(depths)) return decision;
  }
}

Result<> FusedSteps::align_with_team() {
  if (!is_on()) return {};
  KERNPORT_LET(needs, site_.team.any(decision_.sweeper->task().loop.needs_plain_step()));
  needs_plain_step_ = needs;
  if (!trial_) return {};
  KERNPORT_LET(lengths, site_.team.gather_values(trial_->steps));
  trial_->steps = std::ranges::min(lengths);
  return {};
}

Result<double> FusedSteps::slowest_seconds_of(const std::function<Result<>()>& work) const {
  KERNPORT_LET(own, seconds_of(site_.queue, work));
  KERNPORT_LET(all, site_.team.gather_values(own));
  return std::ranges::max(all);
}

Result<Decision> FusedSteps::or_plain(Result<Decision> decision) const {
  if (decision || decision.error().status == Status::device_lost) return decision;
  if (const auto named = named_steps())
    return codegen::cannot_fuse(*named, std::move(decision.error()));
  return Decision{std::move(decision.error().message)};
}

void FusedSteps::adopt(Decision decision, std::uint64_t steps) {
  const Decision before = std::exchange(decision_, std::move(decision));
  knows_arrays_ = true;
  decided_for_.reset();
  if (named_steps() != 1)
    if (const auto task = make_task()) decided_for_ = task->arrays;
  if (before.sweeper == decision_.sweeper && before.reason == decision_.reason) return;

  trial_.reset();
  if (!is_on()) return log(LogLevel::info, "steps are not fused: {}", decision_.reason);
  log(LogLevel::info, "steps are fused with the schedule {}",
      to_string(decision_.sweeper->sweep().fusion, program_.rank));
  if (!decision_.is_a_guess) return;
  const codegen::FusedTask& task = decision_.sweeper->task();
  const double step_seconds =
      std::max(estimate_plain(task.loop, task.machine, task.dialect).seconds, 1e-9);
  // Plain steps of a split grid must go on for long enough to pay for an exchange too.
  const std::uint64_t enough =
      std::max<std::uint64_t>(1 + static_cast<std::uint64_t>(seconds_worth_timing / step_seconds),
                              site_.share ? site_.share->most_fused_steps : 1);
  trial_ = {std::min(enough, steps / 2)};
}

Result<> FusedSteps::enqueue_sweeps(std::uint64_t sweeps, Scalars& scalars) {
  for (; sweeps > 0; --sweeps) {
    if (member_ != nullptr) KERNPORT_TRY(member_->announce_sweep(static_cast<int>(depth())));
    KERNPORT_TRY(decision_.sweeper->enqueue(fields_, scalars));
    steps_fused_ += depth();
  }
  return {};
}

// As far as there is room for it: the next run may have to go on with it.
Result<> FusedSteps::hold_trial(std::uint64_t room, Scalars& scalars, const PlainSteps& plain) {
  if (!trial_) return {};
  Trial& trial = *trial_;
  if (trial.plain_seconds == 0) {
    if (room <= trial.steps) return {};
    KERNPORT_TRY(plain(1));
    KERNPORT_LET(seconds, slowest_seconds_of([&] { return plain(trial.steps); }));
    trial.plain_seconds = seconds / static_cast<double>(trial.steps);
    room -= trial.steps + 1;
  }
  const std::uint64_t sweeps = std::max<std::uint64_t>(trial.steps / depth(), 1);
  for (const std::uint64_t steps = sweeps * depth(); room >= steps; room -= steps) {
    KERNPORT_LET(seconds, slowest_seconds_of([&] { return enqueue_sweeps(sweeps, scalars); }));
    const double gain = trial.plain_seconds * static_cast<double>(steps) / seconds;
    if (gain < 1 && --trial.chances > 0) continue;
    if (gain < 1)
      adopt({fmt::format("fused steps ran at {:.2f} times the speed", gain), decision_.expires}, 0);
    trial_.reset();
    break;
  }
  return {};
}

}  // namespace kernport::grid
