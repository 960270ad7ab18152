// The fused part of a simulation's time loop: it keeps a decision for as long as that holds, checks
// the gain against the clock, and falls back to plain steps.
#pragma once

#include <functional>

#include "grid/fused/decision.hpp"
#include "grid/split/member.hpp"

namespace kernport::grid {

class FusedSteps {
 public:
  // Enqueues so many plain steps, swaps and counts them.
  using PlainSteps = std::function<Result<>(std::uint64_t steps)>;

  // `member` is null unless the grid is split. All members then fuse alike.
  FusedSteps(const codegen::Program& program, const Site& site, Fields& fields, Member* member)
      : program_(program), site_(site), fields_(fields), member_(member) {}

  // What `prepare` would decide. Both fail only if the request names steps that cannot be fused.
  [[nodiscard]] Result<Decision> foresee(std::uint64_t steps);
  // For a run of so many steps.
  [[nodiscard]] Result<> prepare(std::uint64_t steps);
  // Must follow a change to the fields' arrays. The decision stands if the new ones are alike.
  void forget_arrays() { knows_arrays_ = false; }
  // Must follow tuning.
  void forget_decision();

  bool is_on() const { return decision_.sweeper != nullptr; }
  // Enqueues whole sweeps, and says how many steps that was. It leaves those that must be plain.
  [[nodiscard]] Result<std::uint64_t> advance(std::uint64_t steps, Scalars& scalars,
                                              const PlainSteps& plain);

  std::uint64_t steps_fused() const { return steps_fused_; }

 private:
  // Fused and plain steps give the same bits, so the run's own first steps are timed.
  struct Trial {
    std::uint64_t steps = 1;  // that take long enough to time
    double plain_seconds = 0;
    int chances = 3;
  };

  std::optional<int> named_steps() const { return site_.target.request.fusion.steps; }
  std::uint64_t depth() const { return decision_.sweeper->sweep().fusion.steps; }
  RunLength length_of(std::uint64_t steps) const;

  [[nodiscard]] Result<codegen::FusedTask> make_task();
  [[nodiscard]] Result<Decision> decision_for(std::uint64_t steps,
                                              int deepest = codegen::max_fused_steps);
  [[nodiscard]] Result<Decision> joint_decision_for(std::uint64_t steps);
  [[nodiscard]] Result<Decision> or_plain(Result<Decision> decision) const;
  void adopt(Decision decision, std::uint64_t steps);
  [[nodiscard]] Result<> align_with_team();
  [[nodiscard]] Result<double> slowest_seconds_of(const std::function<Result<>()>& work) const;
  [[nodiscard]] Result<> enqueue_sweeps(std::uint64_t sweeps, Scalars& scalars);
  [[nodiscard]] Result<> hold_trial(std::uint64_t room, Scalars& scalars, const PlainSteps& plain);

  const codegen::Program& program_;
  const Site& site_;
  Fields& fields_;
  Member* member_;
  std::optional<codegen::TimeLoop> loop_;
  Decision decision_;
  std::optional<codegen::ArrayFacts> decided_for_;
  bool knows_arrays_ = false;
  bool needs_plain_step_ = false;  // on any member
  std::optional<Trial> trial_;
  std::uint64_t steps_asked_ = 0;
  std::uint64_t steps_fused_ = 0;
  bool has_warned_ = false;
};

}  // namespace kernport::grid
