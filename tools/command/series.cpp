#include "series.hpp"

#include <future>
#include <kernport/series.hpp>

#include "console.hpp"
#include "platform/terminal.hpp"
#include "support/text.hpp"
#include "values.hpp"

namespace kernport::command {
namespace {

// Sees frames onto the disk from a thread of its own, so that Ctrl-C is put off for just as long as
// one is being written, and so that a failure can stop the steps at once.
class Escort {
 public:
  explicit Escort(kernport::Series series) : series_(std::move(series)) {}

  // Returns when the simulation may go on.
  Result<> add(std::uint64_t step) {
    KERNPORT_TRY(wait());
    std::promise<void> promise;
    const std::future<void> taken = promise.get_future();
    written_ = std::async(std::launch::async, [this, step, moved = std::move(promise)]() mutable {
      std::promise<void> told = std::move(moved);  // so that an exception also ends the wait
      return platform::without_interruption([&] {
        const Result<> added = series_.add(step);
        told.set_value();
        return added ? series_.wait() : added;
      });
    });
    taken.wait();
    return {};
  }

  bool has_failed() const {
    return written_.valid() &&
           written_.wait_for(std::chrono::seconds(0)) == std::future_status::ready &&
           !written_.get();
  }
  Result<> wait() const { return written_.valid() ? written_.get() : Result<>(); }

 private:
  kernport::Series series_;
  std::shared_future<Result<>> written_;
};

}  // namespace

Result<Series> Series::parse(const std::optional<std::string>& interval,
                             std::vector<Output>& outputs, std::uint64_t steps) {
  for (auto& [field, path] : outputs) {
    if (!lower_case(path).ends_with(".pvd")) continue;
    if (!interval) return refuse("'{}' is a time series: give --out-every too, or use .vti", path);
    path.replace(path.rfind('.'), std::string::npos, ".vti");
  }
  Series series;
  if (!interval) return series;
  KERNPORT_LET(steps_between, parse_interval(*interval, "--out-every"));
  if (outputs.empty()) return refuse("--out-every has nothing to save: name a field with --out");
  series.outputs_ = outputs;
  series.interval_ = steps_between;
  series.last_step_ = steps == INT64_MAX ? 0 : steps;  // that many stands for no limit
  return series;
}

Result<> Series::check(const Simulation& simulation) const {
  KERNPORT_TRY(kernport::Series::create(simulation, outputs_, last_step_));
  return {};
}

Result<> Series::run(const Simulation& simulation, std::uint64_t steps,
                     const Progress& progress) const {
  if (interval_ == 0) return simulation.run(steps, progress);
  KERNPORT_LET(files, kernport::Series::create(simulation, outputs_, last_step_));
  Escort escort(files);
  const Progress goes_on = [&](std::uint64_t done, std::uint64_t total) {
    return progress(done, total) && !escort.has_failed();
  };
  const Result<> ran = [&]() -> Result<> {
    for (; steps >= interval_; steps -= interval_) {
      const std::uint64_t due = simulation.iteration() + interval_;
      KERNPORT_TRY(simulation.advance(interval_, goes_on));
      if (simulation.iteration() < due) break;  // the program has ended by itself
      KERNPORT_TRY(escort.add(due));
    }
    return simulation.run(steps, goes_on);
  }();
  KERNPORT_TRY(escort.wait());
  return ran;
}

}  // namespace kernport::command
