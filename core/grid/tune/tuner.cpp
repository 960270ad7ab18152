#include "grid/tune/tuner.hpp"

#include <algorithm>
#include <cmath>

#include "grid/fused/decision.hpp"
#include "grid/tune/race.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"

namespace kernport::grid {
namespace {

// A kernel of the step, or the fused sweep.
struct Subject {
  Subject(std::optional<int> its_kernel, Contest its_contest, double budget)
      : kernel(its_kernel),
        contest(std::move(its_contest)),
        earlier(contest.recall()),
        is_open(!earlier || earlier->budget < budget) {}

  std::optional<int> kernel;
  Contest contest;
  std::optional<Winner> earlier;
  bool is_open;
  int calls = 0;     // in a step
  double bytes = 0;  // that those move
};

class Tuner {
 public:
  Tuner(const codegen::Program& program, const Site& site, const Fields& fields, double budget)
      : program_(program), site_(site), fields_(fields), budget_(budget) {}

  Result<> run(const Scalars& scalars, const Stopwatch& watch, const Tick& tick) {
    for (int kernel = 0; kernel < std::ssize(program_.kernels); ++kernel)
      KERNPORT_TRY(add_kernel(kernel));
    if (named_steps() != 1 && !subjects_.empty()) KERNPORT_TRY(unless_optional(add_sweep()));
    if (std::ranges::none_of(subjects_, &Subject::is_open)) return {};

    constexpr double steps_in_budget = 200;
    KERNPORT_LET(bench, Workbench::create(program_, site_, fields_,
                                          std::vector(holders_.begin(), holders_.end()),
                                          budget_ / steps_in_budget));
    std::vector<Heat> heats;
    for (const Subject& subject : subjects_) {
      Result<Space> space = space_of(subject, *bench, scalars);
      if (space)
        heats.push_back({std::move(*space), weight_of(subject)});
      else if (subject.kernel)
        return Failure(std::move(space.error()));
      else
        KERNPORT_TRY(unless_optional(Failure(std::move(space.error()))));
    }
    // Freeing the arrays takes a little too.
    KERNPORT_LET(standings, race(std::move(heats), *bench, watch, 0.97 * budget_, tick));
    return remember(standings);
  }

 private:
  std::optional<int> named_steps() const { return site_.target.request.fusion.steps; }

  // Where steps cannot be fused, the kernels are still worth tuning.
  Result<> unless_optional(Result<> fusing) const {
    const std::optional<int> named = named_steps();
    if (fusing || !named) return {};
    return codegen::cannot_fuse(*named, std::move(fusing.error()));
  }

  Result<> add_kernel(int kernel) {
    const int calls = count_calls(program_.step, kernel);
    if (calls == 0) return {};
    const codegen::Footprint footprint = footprint_of(program_, program_.kernels[kernel]);
    if (!can_be_tuned(program_.kernels[kernel], footprint)) return {};
    KERNPORT_LET(geometry, geometry_of(program_, kernel, footprint, site_, fields_.arrays()));
    const codegen::Task task{program_, program_.kernels[kernel], footprint, geometry,
                             site_.target.dialect};
    if (is_empty(geometry.box) || footprint.nodes.empty()) return {};

    Subject& subject = subjects_.emplace_back(kernel, Contest::of_kernel(task, site_), budget_);
    // Another schedule would round its total differently.
    subject.is_open &= std::ranges::none_of(task.kernel.reductions, [&](const auto& reduction) {
      return reduction.reducer <= codegen::Reducer::product &&
             is_float(program_.totals[reduction.total].type);
    });
    subject.calls = calls;
    subject.bytes = subject.calls * std::max(footprint.bytes, 1);
    for (const codegen::Range& range : geometry.box)
      subject.bytes *= static_cast<double>(range.count());
    step_bytes_ += subject.bytes;
    for (const codegen::FieldUse& use : footprint.fields) holders_.insert(use.field);
    return {};
  }

  Result<> add_sweep() {
    KERNPORT_LET(loop, analyse_time_loop(program_, site_.grid.shape));
    KERNPORT_LET(task, make_fused_task(loop, site_, fields_));
    if (!named_steps() && !fusing_can_pay(task)) return {};
    Subject subject(std::nullopt, Contest::of_sweep(task, site_), budget_);
    if (!subject.is_open) return {};
    subjects_.push_back(std::move(subject));
    for (const int field : loop.fields()) holders_.insert(field);
    for (const int field : doubled_fields(loop, make_chain(loop, named_steps().value_or(2), 0)))
      holders_.insert(fields_.spare_of(field));
    return {};
  }

  Result<Space> space_of(const Subject& subject, Workbench& bench, const Scalars& scalars) {
    if (subject.kernel)
      return plain_space(program_, *subject.kernel, bench, scalars, subject.earlier);
    KERNPORT_LET(loop, analyse_time_loop(program_, bench.site().grid.shape));
    return fused_space(bench_loop_.emplace(std::move(loop)), bench, scalars, subject.earlier);
  }

  // Where steps are fused, few are plain.
  double weight_of(const Subject& subject) const {
    constexpr double sweep_weight = 6;
    if (!subject.is_open) return 0;
    return subject.kernel ? subject.bytes / step_bytes_ : sweep_weight;
  }

  Result<> remember(std::span<const Result<Standing>> standings) const {
    double plain_seconds = 0;
    for (std::size_t at = 0; at < standings.size(); ++at) {
      const Subject& subject = subjects_[at];
      if (!standings[at]) {
        const Failure failure(standings[at].error());
        return subject.kernel ? failure : unless_optional(failure);
      }
      const auto& [choice, seconds, default_seconds] = *standings[at];
      plain_seconds += subject.calls * seconds;
      if (!subject.is_open) continue;
      const std::string schedule = schedule_text(choice, program_.rank);
      log(LogLevel::info, "the tuner chose {}: {:.4g} ms a step, against the default's {:.4g}",
          schedule, 1e3 * seconds, 1e3 * default_seconds);
      KERNPORT_TRY(subject.contest.remember(
          schedule, (subject.kernel ? default_seconds : plain_seconds) / seconds, budget_));
    }
    return {};
  }

  const codegen::Program& program_;
  const Site& site_;
  const Fields& fields_;
  double budget_;
  std::vector<Subject> subjects_;  // the sweep last
  std::set<int> holders_;          // that they need arrays for
  double step_bytes_ = 0;
  std::optional<codegen::TimeLoop> bench_loop_;
};

}  // namespace

Result<> tune(const codegen::Program& program, const Site& site, const Fields& fields,
              const Scalars& scalars, double budget_seconds, const Progress& progress) {
  constexpr double longest = 86400;
  if (std::isnan(budget_seconds) || budget_seconds < 0 || budget_seconds > longest)
    return refuse("the tuner's budget is {} seconds, and must be from 0 to {}", budget_seconds,
                  longest);
  if (site.prebuilt)
    return refuse(
        "a binary that was compiled ahead of time has its schedules, and cannot be tuned");
  if (budget_seconds == 0) budget_seconds = site.target.machine.is_gpu ? 5 : 10;

  const Stopwatch watch;
  const auto total = static_cast<std::uint64_t>(std::ceil(1000 * budget_seconds));
  const auto report = [&](std::uint64_t done) -> Result<> {
    if (!progress || progress(done, total)) return {};
    return fail(Status::cancelled, "tuning was stopped");
  };
  std::uint64_t reported = 0;
  const Tick tick = [&]() -> Result<> {
    const auto now = static_cast<std::uint64_t>(1000 * watch.seconds());
    if (now < reported + 100) return {};
    reported = now;
    return report(std::min(now, total - 1));
  };
  KERNPORT_TRY(report(0));
  KERNPORT_TRY(Tuner(program, site, fields, budget_seconds).run(scalars, watch, tick));
  return report(total);
}

}  // namespace kernport::grid
