// Flow past a cylinder in a channel: cases 2D-1 and 2D-2 of Schäfer and Turek, "Benchmark
// computations of laminar flow around a cylinder" (1996). The channel is 22 by 4.1 diameters.
#include <algorithm>
#include <cmath>
#include <kernport/files.hpp>
#include <span>

#include "console.hpp"

namespace {

using namespace kernport;
using namespace kernport::lbm;

struct Settings {
  double reynolds = 20;
  std::int64_t diameter = 20;
  double duration = 100;
  double speed = 0.05;  // the inflow's mean
  Collision collision = Collision::trt;
  Storage storage = Storage::f32;
  std::string csv;
  std::string picture;
};

constexpr std::uint32_t cylinder = 4;  // its place among the boundaries

// Row 0 is the upper wall, so y points against axis 0.
Problem channel(const Settings& settings) {
  return {
      .collision = settings.collision,
      .storage = settings.storage,
      .viscosity = settings.speed * static_cast<double>(settings.diameter) / settings.reynolds,
      .declarations =
          fmt::format("const d = {}\nconst mean = {}\n", settings.diameter, settings.speed) + R"(
        function parabola(y) = 6 * y * (1 - y)
        # A sudden start would ring between the channel's ends for long.
        function inflow(x, t) = mean * parabola((x(0) - 1/2) / (4.1 * d)) * smoothstep(0, 10 * d / mean, t))",
      .boundaries = {
          {.where = "x(1) == 0", .velocity = "[0, inflow(x, t)]"},
          {.where = "x(1) == extent(1) - 1", .pressure = "0"},
          {.where = "x(0) == 0 or x(0) == extent(0) - 1"},
          {.distance = "norm(x - 1/2 - [2.1, 2] * d) - d / 2"},
      }};
}

// Time is in diameters travelled at the mean speed.
struct Sample {
  double time;
  double drag;
  double lift;
};

Result<std::vector<Sample>> sample_forces(const Flow& flow, const Settings& settings) {
  const auto diameter = static_cast<double>(settings.diameter);
  const double steps_a_unit = diameter / settings.speed;
  const double unit_force = settings.speed * settings.speed * diameter / 2;
  const auto steps = static_cast<std::uint64_t>(std::ceil(steps_a_unit / 25));
  std::vector<Sample> samples;
  while (samples.empty() || samples.back().time < settings.duration) {
    KERNPORT_TRY(flow.advance(steps));
    KERNPORT_LET(force, flow.force(cylinder));
    samples.push_back({static_cast<double>(flow.simulation().iteration()) / steps_a_unit,
                       force[1] / unit_force, -force[0] / unit_force});
  }
  return samples;
}

double mean_of(std::span<const Sample> samples, double Sample::*member) {
  double sum = 0;
  for (const Sample& sample : samples) sum += sample.*member;
  return sum / static_cast<double>(samples.size());
}

// When the lift rises through this level.
std::vector<double> rising_times(std::span<const Sample> samples, double level) {
  std::vector<double> times;
  for (std::size_t at = 1; at < samples.size(); ++at) {
    const Sample& before = samples[at - 1];
    const Sample& after = samples[at];
    if (before.lift < level && level <= after.lift)
      times.push_back(
          std::lerp(before.time, after.time, (level - before.lift) / (after.lift - before.lift)));
  }
  return times;
}

void report(std::span<const Sample> samples, double reynolds) {
  const auto show = [&](const char* name, double value, double for_reynolds, const char* interval) {
    console::say("{:<10}{:.4f}{}", name, value,
                 reynolds == for_reynolds ? fmt::format("   published: {}", interval) : "");
  };
  const double lift = mean_of(samples, &Sample::lift);
  const double most_lift = std::ranges::max(samples, {}, &Sample::lift).lift;
  const std::vector<double> times = rising_times(samples, lift);
  show("drag", mean_of(samples, &Sample::drag), 20, "5.57 to 5.59");
  show("lift", lift, 20, "0.0104 to 0.0110");
  const bool sheds_vortices = most_lift - lift > 0.02 && times.size() > 1;
  if (!sheds_vortices) return;
  show("most drag", std::ranges::max(samples, {}, &Sample::drag).drag, 100, "3.22 to 3.24");
  show("most lift", most_lift, 100, "0.99 to 1.01");
  show("Strouhal", static_cast<double>(times.size() - 1) / (times.back() - times.front()), 100,
       "0.295 to 0.305");
}

Result<> simulate(const Settings& settings, const SimulationOptions& options) {
  if (settings.diameter % 10 != 0)
    return Failure(Error{Status::bad_input,
                         "--n must be a multiple of 10, since the channel is 4.1 diameters wide"});
  const Shape shape = {settings.diameter * 41 / 10 + 2, settings.diameter * 22 + 2};
  KERNPORT_LET(flow, Flow::create(channel(settings), shape, options));
  std::vector<Output> pictures;
  if (!settings.picture.empty()) pictures.push_back({"velocity", settings.picture});
  KERNPORT_TRY(check_files(flow.simulation(), pictures));
  KERNPORT_TRY(console::check_writable(settings.csv));

  KERNPORT_LET(samples, sample_forces(flow, settings));
  console::say("Re {} on {} cells a diameter: the last fifth of {} steps", settings.reynolds,
               settings.diameter, flow.simulation().iteration());
  report(std::span(samples).subspan(samples.size() * 4 / 5), settings.reynolds);

  std::string table = "t,drag,lift\n";
  for (const auto& [time, drag, lift] : samples)
    table += fmt::format("{:.6f},{:.6f},{:.6f}\n", time, drag, lift);
  KERNPORT_TRY(console::write_text(settings.csv, table));
  if (pictures.empty()) return {};
  KERNPORT_TRY(flow.run(0));
  return save_files(flow.simulation(), pictures);
}

}  // namespace

int main(int argc, char** argv) {
  using console::Within;
  Settings settings;
  return console::run(
      argc, argv, "kernport-cylinder", "Measures the drag and lift of the Schaefer-Turek cylinder",
      {{"--re", Within{&settings.reynolds, 1e-3, 1e9}, "The Reynolds number of the mean inflow"},
       {"--n", Within<std::int64_t>{&settings.diameter, 10, 10000}, "Cells across the cylinder"},
       {"--until", Within{&settings.duration, 1e-3, 1e6}, "The time, in diameters of inflow"},
       {"--speed", Within{&settings.speed, 1e-6, 0.2}, "The mean inflow, in cells a step"},
       {"--collision", &settings.collision, "The collision"},
       {"--storage", &settings.storage, "The type of the populations"},
       {"--csv", &settings.csv, "A file for t,drag,lift"},
       {"--picture", &settings.picture, "A file for the last velocity: .png, .vti or .npy"}},
      [&](const SimulationOptions& options) { return simulate(settings, options); });
}
