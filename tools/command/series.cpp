#include "series.hpp"

#include <algorithm>

#include "console.hpp"
#include "platform/terminal.hpp"
#include "values.hpp"

namespace kernport::command {

Result<Series> Series::parse(const std::optional<std::string>& interval,
                             std::vector<Output> outputs, std::uint64_t steps) {
  constexpr std::size_t fewest_digits = 6;
  Series series;
  if (!interval) return series;
  KERNPORT_LET(steps_between, parse_interval(*interval, "--out-every"));
  if (outputs.empty()) return refuse("--out-every has nothing to save: name a field with --out");
  series.outputs_ = std::move(outputs);
  series.interval_ = steps_between;
  series.digits_ = std::max(std::to_string(steps).size(), fewest_digits);
  return series;
}

Result<> Series::check(const Simulation& simulation) const {
  return check_files(simulation, outputs_at(interval_));
}

Result<> Series::run(const Simulation& simulation, std::uint64_t steps,
                     const Progress& progress) const {
  for (; interval_ > 0 && steps >= interval_; steps -= interval_) {
    KERNPORT_TRY(simulation.advance(interval_, progress));
    KERNPORT_TRY(platform::without_interruption(
        [&] { return save_files(simulation, outputs_at(simulation.iteration())); }));
  }
  return simulation.run(steps, progress);
}

std::vector<Output> Series::outputs_at(std::uint64_t step) const {
  std::vector<Output> numbered = outputs_;
  for (auto& [field, path] : numbered)
    path.insert(std::min(path.rfind('.'), path.size()), fmt::format("_{:0{}}", step, digits_));
  return numbered;
}

}  // namespace kernport::command
