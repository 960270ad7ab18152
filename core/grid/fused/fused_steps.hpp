// The fused part of a simulation's time loop: it decides, compiles, checks the gain against the
// clock, and falls back to plain steps.
#pragma once

#include <functional>

#include "grid/fused/decision.hpp"
#include "grid/fused/sweeper.hpp"

namespace kernport::grid {

class FusedSteps {
 public:
  // Enqueues so many plain steps, swaps and counts them.
  using PlainSteps = std::function<Result<>(std::uint64_t steps)>;

  FusedSteps(const codegen::Program& program, const Site& site, Fields& fields)
      : program_(program), site_(site), fields_(fields) {}

  // For a run of so many steps. It fails only if the request names steps that cannot be fused.
  [[nodiscard]] Result<> prepare(std::uint64_t steps);
  // Must follow a change to the fields' arrays or to the request.
  void forget();

  bool is_on() const { return sweeper_ != nullptr; }
  // Enqueues whole sweeps, and says how many steps that was. It leaves those that must be plain.
  [[nodiscard]] Result<std::uint64_t> advance(std::uint64_t steps, Scalars& scalars,
                                              const PlainSteps& plain);

  std::uint64_t steps_fused() const { return steps_fused_; }
  // Why steps are fused or are not, as of the last run.
  const std::string& reason() const { return reason_; }

 private:
  // Fused and plain steps give the same bits, so the run's own first steps are timed.
  struct Trial {
    std::uint64_t steps = 1;  // that take long enough to time
    double plain_seconds = 0;
    int chances = 3;
  };

  [[nodiscard]] Result<> start();
  [[nodiscard]] Result<> compile(const codegen::FusedTask& task,
                                 std::span<const codegen::Candidate> candidates);
  [[nodiscard]] Result<> check_memory() const;
  [[nodiscard]] Result<> enqueue_sweeps(std::uint64_t sweeps, Scalars& scalars);
  [[nodiscard]] Result<> hold_trial(Trial& trial, Scalars& scalars, const PlainSteps& plain);
  void give_up(std::string reason);

  const codegen::Program& program_;
  const Site& site_;
  Fields& fields_;
  std::optional<codegen::TimeLoop> loop_;
  std::unique_ptr<Sweeper> sweeper_;
  std::optional<Trial> trial_;
  std::string reason_;
  std::uint64_t steps_asked_ = 0;
  std::uint64_t reconsider_at_ = 0;  // of those
  std::uint64_t steps_fused_ = 0;
};

}  // namespace kernport::grid
