// The lid-driven cavity: a square of fluid under a sliding lid, run to a steady state.
#include <algorithm>
#include <array>
#include <cmath>
#include <kernport/files.hpp>

#include "console.hpp"

namespace {

using namespace kernport;
using namespace kernport::lbm;

struct Settings {
  double reynolds = 100;
  std::int64_t side = 128;
  double tolerance = 1e-6;
  double longest = 1000;
  std::string csv;
  std::string picture;
};

// The steady state of TRT does not depend on the lid's speed, so that is as high as is safe. A
// viscous flow gets a slower lid, since it settles no sooner with a larger viscosity.
double lid_speed(const Settings& settings) {
  return std::min(0.125, settings.reynolds * 0.25 / static_cast<double>(settings.side));
}

// Row 0 is the lid, so y points against axis 0. The lid's corners rest: if they moved, the centre
// lines would converge at first order.
Problem cavity(const Settings& settings) {
  const double speed = lid_speed(settings);
  return {.collision = Collision::trt,
          .storage = Storage::f64,
          .viscosity = speed * static_cast<double>(settings.side) / settings.reynolds,
          .declarations = fmt::format("const lid = {}\n", speed) + R"(
        field earlier : f64[2](2)
        kernel compare {
          reduce change = max(norm(velocity - earlier) / lid)
          earlier = velocity
        })",
          .boundaries = {
              {.where = "x(0) == 0", .velocity = "[0, lid * smoothstep(0, 8 * extent(0), t)]"},
              {.where = "x(0) == extent(0) - 1 or x(1) == 0 or x(1) == extent(1) - 1"},
          }};
}

// Time is counted in spells: the lid crosses the box in one, or else viscosity all but does.
Result<> settle(const Flow& flow, const Settings& settings) {
  const auto side = static_cast<double>(settings.side);
  const double spell = std::min(side / lid_speed(settings), std::max(8 * side, side * side / 10));
  // Even, since a flow can keep a trace that changes sign at each step.
  const auto steps = 2 * static_cast<std::uint64_t>(std::ceil(spell / 2));
  const Simulation simulation = flow.simulation();
  for (std::int64_t spells = 1;; ++spells) {
    if (Result<> ran = flow.run(steps); !ran) {
      if (ran.error().status == Status::not_a_number)
        ran.error().message += fmt::format(". Re {} needs an --n of about {:.0f} or more",
                                           settings.reynolds, settings.reynolds / 20);
      return ran;
    }
    KERNPORT_TRY(simulation.call("compare"));
    KERNPORT_LET(change, simulation.get("change"));
    if (change < settings.tolerance) return {};
    if (static_cast<double>(spells) >= settings.longest)
      return Failure(Error{
          Status::not_a_number,
          fmt::format("there is no steady state after {} steps: the velocity still changes by "
                      "{:.1e} of the lid's. Raise --n or --longest, or lower --re",
                      simulation.iteration(), change)});
  }
}

// From wall to wall, through the centres of the cells.
Result<std::string> centre_lines(const Flow& flow, const Settings& settings) {
  const std::int64_t side = settings.side;
  // A line runs between two cells, which are one if the side is odd.
  const std::int64_t before = (side + 1) / 2;
  const std::int64_t after = side / 2 + 1;
  const auto at = [&](std::int64_t row, std::int64_t column, int axis) -> Result<double> {
    std::array<double, 1> value{};
    const auto element = static_cast<std::uint64_t>((row * (side + 2) + column) * 2 + axis);
    KERNPORT_TRY(flow.simulation().read_part("velocity", element, value));
    return value[0] / lid_speed(settings);
  };
  std::string table = "y,u,x,v\n0,0,0,0\n";
  for (std::int64_t cell = 1; cell <= side; ++cell) {
    const double place = (static_cast<double>(cell) - 0.5) / static_cast<double>(side);
    KERNPORT_LET(left, at(side + 1 - cell, before, 1));
    KERNPORT_LET(right, at(side + 1 - cell, after, 1));
    KERNPORT_LET(above, at(before, cell, 0));
    KERNPORT_LET(below, at(after, cell, 0));
    table +=
        fmt::format("{0},{1:.9g},{0},{2:.9g}\n", place, (left + right) / 2, -(above + below) / 2);
  }
  return table + "1,1,1,0\n";
}

Result<> simulate(const Settings& settings, const SimulationOptions& options) {
  KERNPORT_LET(flow,
               Flow::create(cavity(settings), {settings.side + 2, settings.side + 2}, options));
  std::vector<Output> pictures;
  if (!settings.picture.empty()) pictures.push_back({"velocity", settings.picture});
  KERNPORT_TRY(check_files(flow.simulation(), pictures));
  KERNPORT_TRY(console::check_writable(settings.csv));

  KERNPORT_TRY(settle(flow, settings));
  console::say("Re {} on {} cells a side: steady after {} steps", settings.reynolds, settings.side,
               flow.simulation().iteration());
  KERNPORT_LET(table, centre_lines(flow, settings));
  KERNPORT_TRY(console::write_text(settings.csv, table));
  return save_files(flow.simulation(), pictures);
}

}  // namespace

int main(int argc, char** argv) {
  using console::Within;
  Settings settings;
  return console::run(
      argc, argv, "kernport-cavity", "Runs the lid-driven cavity to a steady state",
      {{"--re", Within{&settings.reynolds, 1e-9, 1e9},
        "The Reynolds number of the lid and the box"},
       {"--n", Within<std::int64_t>{&settings.side, 2, 65536}, "Cells of fluid along a side"},
       {"--csv", &settings.csv, "A file for y,u,x,v along the centre lines"},
       {"--picture", &settings.picture, "A file for the velocity: .png, .vti or .npy"},
       {"--tolerance", Within{&settings.tolerance, 1e-14, 1.0},
        "The change in one passage of the lid that counts as steady"},
       {"--longest", Within{&settings.longest, 1.0, 1e9}, "Passages after which to give up"}},
      [&](const SimulationOptions& options) { return simulate(settings, options); });
}
