#include "grid/tune/spaces.hpp"

#include <algorithm>
#include <cmath>

#include "grid/fused/decision.hpp"
#include "grid/tune/moves.hpp"

namespace kernport::grid {
namespace {

using codegen::Candidate;
using codegen::ScheduleParts;
using codegen::ScheduleRequest;

void impose(const ScheduleParts& named, ScheduleParts& parts) {
  if (named.lanes) parts.lanes = named.lanes;
  if (!named.tile.empty()) parts.tile = named.tile;
  if (!named.group.empty()) parts.group = named.group;
  if (named.resident) parts.resident = named.resident;
  if (named.prefetch) parts.prefetch = named.prefetch;
  if (named.stream) parts.stream = named.stream;
  if (named.split) parts.split = named.split;
}

// The choice, except where the user has named a part.
Result<ScheduleRequest> request_for(const Choice& choice, const Site& site) {
  KERNPORT_LET(request, spelled_out(schedule_text(choice, site.grid.rank)));
  const auto& [plain, fusion] = site.target.request;
  impose(plain, request.plain);
  impose(fusion.parts, request.fusion.parts);
  if (fusion.steps && choice.steps > 1) request.fusion.steps = fusion.steps;
  if (fusion.march) request.fusion.march = fusion.march;

  return std::move(request);
}

// `propose` makes a request into the schedule that would come of it, if any would.
template <class Propose>
std::vector<Proposal> proposals_for(std::span<const Choice> moves, const Choice& from,
                                    const Site& site, const Propose& propose) {
  std::vector<Proposal> proposals;
  for (int move = 0; move < std::ssize(moves); ++move) {
    if ((moves[move].steps > 1) != (from.steps > 1) || moves[move] == from) continue;
    Result<Proposal> proposal = request_for(moves[move], site).and_then(propose);
    if (!proposal || proposal->choice == from) continue;
    proposal->move = move;
    proposals.push_back(*proposal);
  }
  return proposals;
}

class PlainKernel {
 public:
  PlainKernel(const codegen::Program& program, int kernel, codegen::Footprint footprint,
              codegen::Geometry geometry, const Workbench& bench, Scalars scalars)
      : program_(program),
        kernel_(kernel),
        footprint_(std::move(footprint)),
        geometry_(std::move(geometry)),
        bench_(bench),
        scalars_(std::move(scalars)) {}

  Proposal propose(const ScheduleRequest& request) const {
    const codegen::Schedule schedule =
        choose_schedule(task(), bench_.site().target.machine, request.plain);
    const std::int64_t cells =
        std::int64_t{schedule.lanes} * schedule.tile[0] * schedule.tile[1] * schedule.tile[2];
    return {.choice = {1, schedule},
            .seconds_to_compile =
                codegen::seconds_to_compile({.code_size = footprint_.code_size * cells})};
  }

  Result<Entrant> compile(const Choice& choice) const {
    struct Compiled {
      Compiled(const codegen::Program& program, Site own)
          : site(std::move(own)), executor(program, site) {}
      Site site;
      Executor executor;
    };
    Site site = bench_.site();
    KERNPORT_LET(request, request_for(choice, site));
    site.target.request = std::move(request);
    const auto compiled = std::make_shared<Compiled>(program_, std::move(site));
    KERNPORT_TRY(compiled->executor.prepare(kernel_, bench_.arrays()));
    KERNPORT_TRY(compiled->executor.compile());

    Entrant entrant;
    entrant.choice = choice;
    entrant.spills = compiled->executor.spills();
    entrant.runner.enqueue = [this, compiled] {
      return compiled->executor.enqueue(kernel_, bench_.arrays(), scalars_);
    };
    entrant.neighbours = [this, choice] {
      return proposals_for(plain_moves(task(), choice), choice, bench_.site(),
                           [this](const auto& each) { return Result<Proposal>(propose(each)); });
    };
    return entrant;
  }

 private:
  codegen::Task task() const {
    return {program_, program_.kernels[kernel_], footprint_, geometry_,
            bench_.site().target.dialect};
  }

  const codegen::Program& program_;
  int kernel_;
  codegen::Footprint footprint_;
  codegen::Geometry geometry_;
  const Workbench& bench_;
  Scalars scalars_;
};

Proposal proposal_of(const Candidate& candidate) {
  return {candidate.fusion, candidate.estimate.seconds, seconds_to_compile(candidate.estimate)};
}

// The estimates err alike for similar schedules, so each likeness to an earlier seed counts against
// a candidate.
std::vector<Proposal> diverse_seeds(std::span<const Candidate> ranked) {
  constexpr std::size_t wanted = 32;
  constexpr std::size_t considered = 500;
  std::vector<Proposal> pool;
  for (const Candidate& candidate : ranked.first(std::min(ranked.size(), considered)))
    pool.push_back(proposal_of(candidate));
  std::vector<double> scores;
  std::ranges::transform(pool, std::back_inserter(scores), &Proposal::estimate);

  std::vector<Proposal> seeds;
  while (seeds.size() < std::min(wanted, pool.size())) {
    const auto best = std::ranges::min_element(scores);
    *best = HUGE_VAL;
    const Choice seed = seeds.emplace_back(pool[best - scores.begin()]).choice;
    for (std::size_t at = 0; at < pool.size(); ++at) {
      const Choice& other = pool[at].choice;
      if (other.steps == seed.steps) scores[at] *= 1.025;
      if (other.schedule.group == seed.schedule.group) scores[at] *= 1.02;
      if (other.schedule.lanes == seed.schedule.lanes && other.schedule.tile == seed.schedule.tile)
        scores[at] *= 1.025;
    }
  }
  return seeds;
}

class FusedSweep {
 public:
  FusedSweep(const codegen::FusedTask& task, std::vector<Candidate> ranked, Workbench& bench,
             Scalars scalars)
      : task_(task), ranked_(std::move(ranked)), bench_(bench), scalars_(std::move(scalars)) {}

  Result<Proposal> propose(const ScheduleRequest& request) const {
    KERNPORT_LET(candidates, rank_fusions(task_, request.fusion));
    return proposal_of(candidates.front());
  }

  Result<Entrant> compile(const Choice& choice) {
    const Candidate alone{choice, {}};
    const bool is_default = choice == ranked_.front().fusion;
    KERNPORT_LET(sweeper,
                 compile_best(task_, is_default ? ranked_ : std::span(&alone, 1), bench_.site()));
    const Choice built = sweeper->sweep().fusion;

    Entrant entrant;
    entrant.choice = built;
    entrant.spills = spills(sweeper->kernel_info(), task_.machine);
    entrant.runner.steps = built.steps;
    entrant.runner.enqueue = [this, sweeper, is_allocated = false]() mutable -> Result<> {
      if (!std::exchange(is_allocated, true)) KERNPORT_TRY(sweeper->allocate(bench_.fields()));
      return sweeper->enqueue(bench_.fields(), scalars_);
    };
    // The best march of a grid that is cut is not that of the whole.
    entrant.neighbours = [this, built, march = bench_.is_cut() ? 0 : sweeper->march()] {
      return proposals_for(fused_moves(task_, built, march), built, bench_.site(),
                           [this](const auto& each) { return propose(each); });
    };
    return entrant;
  }

 private:
  codegen::FusedTask task_;
  std::vector<Candidate> ranked_;
  Workbench& bench_;
  Scalars scalars_;
};

}  // namespace

std::string schedule_text(const Choice& choice, int rank) {
  return choice.steps == 1 ? to_string(choice.schedule, rank) : to_string(choice, rank);
}

Result<Space> plain_space(const codegen::Program& program, int kernel, Workbench& bench,
                          const Scalars& scalars, const std::optional<Winner>& earlier) {
  codegen::Footprint footprint = footprint_of(program, program.kernels[kernel]);
  KERNPORT_LET(geometry, geometry_of(program, kernel, footprint, bench.site(), bench.arrays()));
  const auto plain = std::make_shared<PlainKernel>(program, kernel, std::move(footprint),
                                                   std::move(geometry), bench, scalars);
  Space space{{plain->propose(bench.site().target.request)},
              [plain](const Choice& choice) { return plain->compile(choice); }};
  if (earlier) space.seeds.push_back(plain->propose(earlier->schedule));
  return space;
}

Result<Space> fused_space(const codegen::TimeLoop& loop, Workbench& bench, const Scalars& scalars,
                          const std::optional<Winner>& earlier) {
  KERNPORT_LET(task, make_fused_task(loop, bench.site(), bench.fields()));
  KERNPORT_LET(ranked, rank_fusions(task, bench.site().target.request.fusion));
  std::vector<Proposal> seeds = diverse_seeds(ranked);
  const auto fused = std::make_shared<FusedSweep>(task, std::move(ranked), bench, scalars);
  if (earlier)
    if (const auto again = fused->propose(earlier->schedule))
      seeds.insert(seeds.begin() + 1, *again);
  return Space{std::move(seeds), [fused](const Choice& choice) { return fused->compile(choice); }};
}

}  // namespace kernport::grid
