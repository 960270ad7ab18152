#include "grid/fused/decision.hpp"

#include <cmath>

#include "support/fail.hpp"

namespace kernport::grid {
namespace {

// Compiled code stays in the cache, and a program is seldom run only once.
constexpr double expected_runs = 10;
// The estimates are rough, so a smaller gain may be none.
constexpr double least_gain = 1.1;

Decision too_short(const codegen::Estimate& plain, double compiling, double saving) {
  const auto steps = static_cast<std::uint64_t>(std::ceil(compiling / expected_runs / saving));
  return {plain,
          {},
          fmt::format("a run of under {} steps would not repay compiling a fused sweep", steps),
          steps};
}

}  // namespace

Result<Decision> decide(const codegen::FusedTask& task, const codegen::FusionRequest& request,
                        std::uint64_t steps) {
  const codegen::Estimate plain = estimate_plain(task.loop, task.machine, task.dialect);
  if (request.steps) {
    KERNPORT_LET(candidates, rank_fusions(task, request));
    return Decision{plain, std::move(candidates), "it was asked for"};
  }
  if (task.has_groups() && !task.machine.is_gpu)
    return Decision{
        plain, {}, "this device runs work items on a CPU, where their registers do not pay"};
  // Short runs are spared even the search.
  if (Decision at_best = too_short(plain, codegen::seconds_to_compile({}), plain.seconds);
      steps < at_best.pays_from)
    return at_best;

  KERNPORT_LET(candidates, rank_fusions(task, request));
  const codegen::Estimate best = candidates.front().estimate;
  const double gain = plain.seconds / best.seconds;
  if (gain < least_gain)
    return Decision{
        plain, {}, fmt::format("fused steps would run at about {:.2f} times the speed", gain)};
  if (Decision waiting = too_short(plain, seconds_to_compile(best), plain.seconds - best.seconds);
      steps < waiting.pays_from)
    return waiting;
  return Decision{plain, std::move(candidates),
                  fmt::format("they should run about {:.1f} times as fast as plain ones", gain)};
}

Failure cannot_fuse(int steps, Error obstacle) {
  obstacle.message.insert(0, fmt::format("{} steps cannot be fused: ", steps));
  return Failure(std::move(obstacle));
}

}  // namespace kernport::grid
