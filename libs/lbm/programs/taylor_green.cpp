// The Taylor-Green vortex: one eddy in a periodic cube of side 2 pi, which breaks into turbulence.
#include <algorithm>
#include <array>
#include <cmath>
#include <kernport/files.hpp>
#include <numbers>

#include "console.hpp"

namespace {

using namespace kernport;
using namespace kernport::lbm;

struct Settings {
  double reynolds = 1600;
  std::int64_t side = 256;
  std::int64_t duration = 10;
  Lattice lattice = Lattice::d3q19;
  Collision collision = Collision::srt;
  Storage storage = Storage::f32;
  double smagorinsky = 0;
  std::string csv;
  std::string picture;
};

// The mean kinetic energy at Re 1600, at t = 0, 2, 4 and so on: the spectral solution on 512^3 of
// case C3.5 of the International Workshop on High-Order CFD Methods.
constexpr std::array<double, 10> published = {
    0.125,           0.12391676584,   0.121508194351,  0.11358111274,  0.0982898834307,
    0.0744791681585, 0.0544416581953, 0.0413146444478, 0.032513473011, 0.0260893941619};

// Axis 0 is z, so that a picture shows a face of the cube.
Problem vortex(const Settings& settings, double radian, double speed) {
  return {.lattice = settings.lattice,
          .collision = settings.collision,
          .storage = settings.storage,
          .viscosity = speed * radian / settings.reynolds,
          .smagorinsky = settings.smagorinsky,
          .declarations = fmt::format("const radian = {}\nconst speed = {}\n", radian, speed) + R"(
        function eddy(z, y, x) = [0, -cos(x) * sin(y), sin(x) * cos(y)] * cos(z)
        function eddy_pressure(z, y, x) = (cos(2 * x) + cos(2 * y)) * (cos(2 * z) + 2) / 16
        kernel measure { reduce energy = sum(dot(velocity, velocity) / (2 * speed ** 2)) }

        field vorticity : f32[3]
        function slope(v, e) = (v[e] - v[-e]) / 2
        function spin(v) {
          let d = [slope(v, e) for e in [[1,0,0], [0,1,0], [0,0,1]]]
          return norm([d(1, 2) - d(2, 1), d(2, 0) - d(0, 2), d(0, 1) - d(1, 0)])
        }
        kernel find_vorticity { vorticity = spin(velocity) * radian / speed })",
          .initial_velocity = "speed * eddy(x(0) / radian, x(1) / radian, x(2) / radian)",
          .initial_pressure =
              "speed ** 2 * eddy_pressure(x(0) / radian, x(1) / radian, x(2) / radian)"};
}

Result<> simulate(const Settings& settings, const SimulationOptions& options) {
  const auto side = static_cast<double>(settings.side);
  const double radian = side / (2 * std::numbers::pi);
  const double steps_a_unit = std::ceil(radian / 0.1);
  KERNPORT_LET(flow, Flow::create(vortex(settings, radian, radian / steps_a_unit),
                                  Shape(3, settings.side), options));
  const Simulation simulation = flow.simulation();
  std::vector<Output> pictures;
  if (!settings.picture.empty()) pictures.push_back({"vorticity", settings.picture});
  KERNPORT_TRY(check_files(simulation, pictures));
  KERNPORT_TRY(console::check_writable(settings.csv));

  console::say("Re {} on {} cells a side, {} steps a unit of time, on {}", settings.reynolds,
               settings.side, steps_a_unit, simulation.device().info().name);
  std::string table = "t,kinetic_energy\n";
  double worst = 0;
  for (std::int64_t time = 0; time <= settings.duration; ++time) {
    KERNPORT_TRY(flow.run(time == 0 ? 0 : static_cast<std::uint64_t>(steps_a_unit)));
    KERNPORT_TRY(simulation.call("measure"));
    KERNPORT_LET(total, simulation.get("energy"));
    const double energy = total / (side * side * side);
    table += fmt::format("{},{:.9f}\n", time, energy);
    std::string comparison;
    if (settings.reynolds == 1600 && time % 2 == 0 && time / 2 < std::ssize(published)) {
      const double percent = 100 * (energy / published[time / 2] - 1);
      comparison = fmt::format("   published {:.6f}   {:+.2f}%", published[time / 2], percent);
      worst = std::max(worst, std::abs(percent));
    }
    console::say("t {:>2}   energy {:.6f}{}", time, energy, comparison);
  }
  if (settings.reynolds == 1600) console::say("the largest difference is {:.2f}%", worst);

  KERNPORT_TRY(console::write_text(settings.csv, table));
  if (pictures.empty()) return {};
  KERNPORT_TRY(simulation.call("find_vorticity"));
  return save_files(simulation, pictures);
}

}  // namespace

int main(int argc, char** argv) {
  using console::Within;
  Settings settings;
  return console::run(
      argc, argv, "kernport-taylor-green", "Follows the kinetic energy of the Taylor-Green vortex",
      {{"--re", Within{&settings.reynolds, 1e-3, 1e9}, "The Reynolds number"},
       {"--n", Within<std::int64_t>{&settings.side, 4, 65536}, "Cells along a side"},
       {"--until", Within<std::int64_t>{&settings.duration, 0, 1000000}, "The time"},
       {"--lattice", &settings.lattice, "The lattice"},
       {"--collision", &settings.collision, "The collision"},
       {"--storage", &settings.storage, "The type of the populations"},
       {"--smagorinsky", Within{&settings.smagorinsky, 0.0, 1.0}, "The eddy viscosity's constant"},
       {"--csv", &settings.csv, "A file for t,kinetic_energy"},
       {"--picture", &settings.picture, "A file for the last vorticity: .png, .vti or .npy"}},
      [&](const SimulationOptions& options) { return simulate(settings, options); });
}
