#include "series.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <kernport/records.hpp>
#include <kernport/series.hpp>
#include <tuple>

#include "console.hpp"
#include "platform/system.hpp"
#include "platform/terminal.hpp"
#include "support/text.hpp"
#include "values.hpp"

namespace kernport::command {
namespace {

// Saves the records so far. They grow with the run, so it passes up chances when they get long.
class Logbook {
 public:
  Logbook(Simulation simulation, std::vector<Output> records)
      : simulation_(std::move(simulation)), records_(std::move(records)) {
    // A pipe or a device cannot be replaced, so it gets the rows once, at the end.
    std::erase_if(records_, [](const Output& output) {
      std::error_code missing;
      return std::filesystem::is_other(platform::path_from(output.path), missing);
    });
  }

  // An earlier run's file is not given up for one with no rows.
  Result<> save() const {
    std::vector<Output> begun;
    for (const Output& output : records_) {
      KERNPORT_LET(info, record_info(simulation_, output.field));
      if (info.rows > 0) begun.push_back(output);
    }
    return save_files(simulation_, begun);
  }

  Result<> save_if_due() {
    constexpr int rest_per_work = 10;
    const Clock::time_point begun = Clock::now();
    if (begun < due_) return {};
    KERNPORT_TRY(save());
    const Clock::time_point ended = Clock::now();
    due_ = ended + rest_per_work * (ended - begun);
    return {};
  }

 private:
  using Clock = std::chrono::steady_clock;

  Simulation simulation_;
  std::vector<Output> records_;
  Clock::time_point due_ = Clock::time_point::min();
};

// Sees frames onto the disk from a thread of its own, so that Ctrl-C is put off for just as long as
// one is being written, and so that a failure can stop the steps at once.
class Escort {
 public:
  Escort(kernport::Series series, Logbook& logbook)
      : series_(std::move(series)), logbook_(logbook) {}

  // Returns when the simulation may go on.
  Result<> add(std::uint64_t step) {
    KERNPORT_TRY(wait());
    std::promise<void> promise;
    const std::future<void> taken = promise.get_future();
    written_ = std::async(std::launch::async, [this, step, moved = std::move(promise)]() mutable {
      std::promise<void> told = std::move(moved);  // so that an exception also ends the wait
      return platform::without_interruption([&] {
        // Other ranks do not learn of a failure of the first, and still take part in the second.
        const Result<> logged = logbook_.save_if_due();
        const Result<> taken_in = series_.add(step);
        const Result<>& added = logged ? taken_in : logged;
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
  Logbook& logbook_;
  std::shared_future<Result<>> written_;
};

// An interval of 0 has no multiples.
bool is_multiple(std::uint64_t step, std::uint64_t interval) {
  return interval != 0 && step % interval == 0;
}

std::uint64_t steps_to_multiple(std::uint64_t step, std::uint64_t interval) {
  return interval == 0 ? UINT64_MAX : interval - step % interval;
}

Result<> advance_in_parts(const Simulation& simulation, std::uint64_t last_step,
                          std::uint64_t frame_interval, Escort& escort, Checkpoints& checkpoints,
                          const Progress& progress) {
  while (true) {
    const std::uint64_t first = simulation.iteration();
    const std::uint64_t part =
        std::min({last_step - first, steps_to_multiple(first, frame_interval),
                  steps_to_multiple(first, checkpoints.interval())});
    Result<> advanced = simulation.advance(part, progress);
    const bool is_stopped = !advanced;
    if (is_stopped && (!checkpoints.are_on() || advanced.error().status != Status::cancelled))
      return advanced;

    const std::uint64_t step = simulation.iteration();
    if (step > first && is_multiple(step, frame_interval)) KERNPORT_TRY(escort.add(step));
    const bool is_last = step == last_step || simulation.has_ended();
    if (checkpoints.are_on() &&
        (is_stopped || is_last || is_multiple(step, checkpoints.interval()))) {
      // A resumed run writes no frame from before its checkpoint.
      KERNPORT_TRY(escort.wait());
      KERNPORT_TRY(is_stopped ? checkpoints.save_and_stop(step) : checkpoints.save(step));
    }
    if (is_last) return {};
  }
}

}  // namespace

Result<Series> Series::parse(const std::optional<std::string>& interval, const Program& program,
                             std::vector<Output>& outputs, std::uint64_t steps) {
  const std::vector<kernport_scalar_info> records = program.records();
  const auto is_record = [&](const std::string& name) {
    return std::ranges::count(records, name, &kernport_scalar_info::name) > 0;
  };
  for (auto& [field, path] : outputs) {
    if (is_record(field) || !lower_case(path).ends_with(".pvd")) continue;
    if (!interval) return refuse("'{}' is a time series: give --out-every too, or use .vti", path);
    path.replace(path.rfind('.'), std::string::npos, ".vti");
  }
  Series series;
  if (!interval) return series;
  KERNPORT_LET(steps_between, parse_interval(*interval, "--out-every"));
  if (outputs.empty()) return refuse("--out-every has nothing to save: name a field with --out");
  for (const Output& output : outputs)
    (is_record(output.field) ? series.records_ : series.fields_).push_back(output);
  series.interval_ = steps_between;
  series.last_step_ = steps == INT64_MAX ? 0 : steps;  // that many stands for no limit
  return series;
}

Result<> Series::check(const Simulation& simulation) const {
  KERNPORT_TRY(kernport::Series::create(simulation, fields_, last_step_));
  return {};
}

Result<> Series::run(const Simulation& simulation, std::uint64_t last_step,
                     Checkpoints& checkpoints, const Progress& progress) const {
  if (interval_ == 0 && !checkpoints.are_on())
    return simulation.run(last_step - simulation.iteration(), progress);
  KERNPORT_LET(files, kernport::Series::create(simulation, fields_, last_step_));
  if (simulation.iteration() > 0) KERNPORT_TRY(files.resume(simulation.iteration()));
  Logbook logbook(simulation, records_);
  Escort escort(files, logbook);
  const Progress goes_on = [&](std::uint64_t done, std::uint64_t total) {
    return progress(done, total) && !escort.has_failed();
  };
  const auto take_steps = [&] {
    return advance_in_parts(simulation, last_step, interval_, escort, checkpoints, goes_on);
  };
  const Result<> ran = [&]() -> Result<> {
    KERNPORT_TRY(simulation.keep_steps_whole(checkpoints.are_on()));
    KERNPORT_TRY(checkpoints.are_on() ? platform::without_interruption(take_steps) : take_steps());
    return simulation.run(0, goes_on);
  }();
  const Result<> written = escort.wait();
  if (ran && written) return {};
  // The rows may show what went wrong. The first failure is the one to report.
  std::ignore = platform::without_interruption([&] { return logbook.save(); });
  return written ? ran : written;
}

}  // namespace kernport::command
