#include "grid/fused/decision.hpp"

#include <algorithm>
#include <cmath>

#include "grid/kernels/winners.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace kernport::grid {
namespace {

using codegen::Candidate;
using codegen::FusedTask;

// Compiled code stays in the cache, and a program is seldom run only once.
constexpr double expected_runs = 10;
// Little is enough, since the run checks it against the clock.
constexpr double least_gain = 1.05;
// In a run of fewer sweeps, the plain steps that are left over weigh in.
constexpr std::uint64_t many_sweeps = 4;

struct Shortlist {
  Decision decision;
  std::vector<Candidate> candidates = {};  // the best first
};

Decision too_short(double compiling, double saving) {
  const auto steps = static_cast<std::uint64_t>(std::ceil(compiling / expected_runs / saving));
  return {fmt::format("a run of under {} steps would not repay compiling a sweep", steps),
          {.with_earlier = steps}};
}

bool is_short_for(const Candidate& candidate, std::uint64_t steps) {
  return steps < many_sweeps * candidate.fusion.steps;
}

// Makes each estimate that of an average step of the run.
void count_leftovers(const FusedTask& task, std::vector<Candidate>& candidates,
                     double plain_seconds, std::uint64_t steps) {
  const std::uint64_t room = steps - (task.loop.needs_plain_step() ? 1 : 0);
  for (auto& [fusion, estimate] : candidates)
    estimate.seconds =
        std::lerp(plain_seconds, estimate.seconds,
                  static_cast<double>(room - room % fusion.steps) / static_cast<double>(steps));
  std::ranges::stable_sort(candidates, {},
                           [](const Candidate& each) { return each.estimate.seconds; });
}

Result<Shortlist> shortlist_by_estimates(const FusedTask& task,
                                         const codegen::FusionRequest& request, RunLength run) {
  if (!fusing_can_pay(task))
    return Shortlist{{"this device runs work items on a CPU, where their registers do not pay"}};
  const double plain = estimate_plain(task.loop, task.machine, task.dialect).seconds;
  if (plain == 0) return Shortlist{{"no kernel of the step covers a cell"}};
  // Short runs are spared even the search.
  if (Decision at_best = too_short(codegen::seconds_to_compile({}), plain); at_best.holds_for(run))
    return Shortlist{std::move(at_best)};

  KERNPORT_LET(candidates, rank_fusions(task, request));
  RunLength expires;
  if (is_short_for(candidates.front(), run.steps)) {
    count_leftovers(task, candidates, plain, run.steps);
    expires.steps = 2 * run.steps;
  }
  const codegen::Estimate best = candidates.front().estimate;
  const double gain = plain / best.seconds;
  if (gain < least_gain)
    return Shortlist{
        {fmt::format("fused steps would run at about {:.2f} times the speed", gain), expires}};
  if (Decision waiting = too_short(seconds_to_compile(best), plain - best.seconds);
      waiting.holds_for(run)) {
    waiting.expires.steps = expires.steps;
    return Shortlist{std::move(waiting)};
  }
  return Shortlist{
      {.reason = fmt::format("they should run about {:.1f} times as fast as plain ones", gain),
       .expires = expires,
       .is_a_guess = true},
      std::move(candidates)};
}

Result<Shortlist> shortlist(const FusedTask& task, const Site& site, RunLength run) {
  const codegen::FusionRequest& request = site.target.request.fusion;
  std::uint64_t winner_fits_from = RunLength::endless;
  if (const std::optional<Winner> winner = Contest::of_sweep(task, site).recall()) {
    const std::string reason =
        fmt::format("the tuner measured fused steps at {:.2f} times the speed", winner->gain);
    if (!request.steps && winner->gain <= 1) return Shortlist{{reason}};
    if (auto tuned = rank_fusions(task, winner->schedule.fusion)) {
      if (request.steps || sweep_fits(task.loop, tuned->front().fusion.steps, run.steps))
        return Shortlist{{reason}, std::move(*tuned)};
      winner_fits_from = tuned->front().fusion.steps + 1;
    }
  }
  if (request.steps) {
    KERNPORT_LET(candidates, rank_fusions(task, request));
    return Shortlist{{"it was asked for"}, std::move(candidates)};
  }
  KERNPORT_LET(estimated, shortlist_by_estimates(task, request, run));
  RunLength& expires = estimated.decision.expires;
  expires.steps = std::min(expires.steps, winner_fits_from);
  return std::move(estimated);
}

// A host may promise memory that it does not have, and end the process when that is touched.
Result<> check_memory(const Sweeper& sweeper, const Site& site, const Fields& fields) {
  const codegen::TimeLoop& loop = sweeper.task().loop;
  const auto lacking = [&](int field, int holder) {
    return fields.holders()[holder]->buffer ? 0 : own_bytes(site.grid, loop.program.fields[field]);
  };
  std::uint64_t extra = sweeper.scratch_bytes();
  for (const int field : doubled_fields(loop, sweeper.sweep().chain))
    extra += lacking(field, fields.spare_of(field));
  if (extra == 0) return {};
  KERNPORT_LET(room, memory_left(site));
  for (const int field : loop.fields()) room -= std::min(room, lacking(field, field));
  if (extra <= room) return {};
  return fail(Status::out_of_memory, "memory is short: their extra arrays need {}, and {} is free",
              format_bytes(extra), format_bytes(room));
}

}  // namespace

Result<Decision> decide(const FusedTask& task, const Site& site, const Fields& fields,
                        RunLength run) {
  KERNPORT_LET(chosen, shortlist(task, site, run));
  if (!chosen.candidates.empty()) {
    KERNPORT_LET(sweeper, compile_best(task, chosen.candidates, site));
    KERNPORT_TRY(check_memory(*sweeper, site, fields));
    chosen.decision.sweeper = std::move(sweeper);
  }
  return std::move(chosen.decision);
}

Result<std::shared_ptr<Sweeper>> compile_best(const FusedTask& task,
                                              std::span<const Candidate> candidates,
                                              const Site& site) {
  constexpr int most_tries = 3;
  std::shared_ptr<Sweeper> best;
  Error obstacle;
  int too_many = std::numeric_limits<int>::max();
  int tries = 0;
  for (const auto& [fusion, estimate] : candidates) {
    if (estimate.registers >= too_many) continue;
    Result<std::unique_ptr<Sweeper>> compiled = Sweeper::compile(task, fusion, site);
    if (!compiled)
      obstacle = std::move(compiled.error());
    else if (!best || (*compiled)->kernel_info().private_bytes < best->kernel_info().private_bytes)
      best = std::move(*compiled);
    if ((best && !spills(best->kernel_info(), task.machine)) || ++tries == most_tries) break;
    too_many = estimate.registers * 7 / 8;
  }
  if (!best) return Failure(std::move(obstacle));
  return best;
}

bool sweep_fits(const codegen::TimeLoop& loop, int depth, std::uint64_t steps) {
  return std::cmp_greater_equal(steps, depth + (loop.needs_plain_step() ? 1 : 0));
}

std::vector<int> doubled_fields(const codegen::TimeLoop& loop, const codegen::Chain& chain) {
  std::vector<int> doubled;
  for (const auto& [array, holder] : destinations_of(loop, chain))
    if (holder >= std::ssize(loop.program.fields)) doubled.push_back(array);
  return doubled;
}

}  // namespace kernport::grid
