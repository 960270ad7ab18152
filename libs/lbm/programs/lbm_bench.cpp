// Times whole steps of a flow between walls, and checks it against the exact solution: a standing
// wave of shear in a square duct, which only fades.
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <numbers>

#include "console.hpp"

namespace {

using namespace kernport;
using namespace kernport::lbm;

struct Settings {
  std::int64_t side = 0;
  std::int64_t steps = 0;
  Lattice lattice = Lattice::d3q19;
  Collision collision = Collision::srt;
  Storage storage = Storage::f32;
  std::string schedule;
  double tuning_seconds = 0;
};

constexpr int timed_runs = 5;
constexpr double greatest_error = 0.03;  // of the amplitude that is left

// The walls cross axes 0 and 2, so every row has some. Half a wave spans about 16 cells, and the
// viscosity is such that the wave fades visibly, but not away.
Problem duct(const Settings& settings) {
  const auto width = static_cast<double>(settings.side - 2);
  const double wave_number = std::numbers::pi * std::ceil(width / 16) / width;
  const double fading = 2 * wave_number * wave_number;
  const auto steps = static_cast<double>((timed_runs + 1) * settings.steps);
  return {.lattice = settings.lattice,
          .collision = settings.collision,
          .storage = settings.storage,
          .viscosity = std::min(1.0 / 6, 0.7 / (fading * steps)),
          .declarations = fmt::format("const k = {}\n", wave_number) + R"(
            function amplitude(t) = 0.02 * exp(-2 * k * k * viscosity * t)
            function wave(z, x) = [0, sin(k * (z - 1/2)) * sin(k * (x - 1/2)), 0]
            kernel check {
              let miss = velocity / amplitude(iteration()) - wave(index(0), index(2))
              if mask == 0 { reduce error = max(norm(miss)) }
            })",
          .initial_velocity = "amplitude(0) * wave(x(0), x(2))",
          .boundaries = {{.where = "x(0) == 0 or x(0) == extent(0) - 1 or "
                                   "x(2) == 0 or x(2) == extent(2) - 1"}}};
}

Result<double> median_seconds(const Flow& flow, std::uint64_t steps) {
  using Clock = std::chrono::steady_clock;
  KERNPORT_TRY(flow.advance(steps));
  std::array<double, timed_runs> samples{};
  for (double& seconds : samples) {
    const Clock::time_point start = Clock::now();
    KERNPORT_TRY(flow.advance(steps));
    seconds = std::chrono::duration<double>(Clock::now() - start).count();
  }
  std::ranges::sort(samples);
  return samples[timed_runs / 2];
}

Result<> measure(Settings settings, SimulationOptions options) {
  KERNPORT_LET(best, Device::open());
  options.schedule = settings.schedule;
  const bool is_gpu = best.info().kind == KERNPORT_DEVICE_GPU;
  if (settings.side == 0) settings.side = is_gpu ? 256 : 160;
  if (settings.steps == 0) settings.steps = is_gpu ? 100 : 6;
  if (settings.side < 18) return Failure(Error{Status::bad_input, "--n must be at least 18"});

  KERNPORT_LET(flow, Flow::create(duct(settings), Shape(3, settings.side), options));
  const Simulation simulation = flow.simulation();
  if (settings.tuning_seconds > 0) KERNPORT_TRY(simulation.tune(settings.tuning_seconds));
  KERNPORT_LET(seconds, median_seconds(flow, static_cast<std::uint64_t>(settings.steps)));

  KERNPORT_TRY(flow.run(0));
  KERNPORT_TRY(simulation.call("check"));
  KERNPORT_LET(error, simulation.get("error"));
  if (!(error < greatest_error))
    return Failure(Error{Status::internal,
                         fmt::format("the flow is off by {:.1f}% of its amplitude", 100 * error)});
  const double updates = std::pow(settings.side, 3) * static_cast<double>(settings.steps);
  console::say("{:.4g} GLUP/s on {} cells a side, within {:.2f}% of the exact flow, on {}",
               updates / seconds / 1e9, settings.side, 100 * error,
               simulation.device().info().name);
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  using console::Within;
  Settings settings;
  return console::run(
      argc, argv, "kernport-lbm-bench", "Times lattice Boltzmann steps between walls",
      {{"--n", Within<std::int64_t>{&settings.side, 0, 65536},
        "Cells along a side; 0 is 256 on a GPU and 160 on a CPU"},
       {"--steps", Within<std::int64_t>{&settings.steps, 0, 256},
        "Steps in each timed run; 0 is 100 on a GPU and 6 on a CPU"},
       {"--lattice", &settings.lattice, "The lattice"},
       {"--collision", &settings.collision, "The collision"},
       {"--storage", &settings.storage, "The type of the populations"},
       {"--schedule", &settings.schedule, "The schedule of every kernel"},
       {"--tune", Within{&settings.tuning_seconds, 0.0, 3600.0}, "Seconds to search for one"}},
      [&](const SimulationOptions& options) { return measure(settings, options); });
}
