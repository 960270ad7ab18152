// Flows whose exact solutions are known. Most share one program, and so its compiled kernels.
#include <numbers>
#include <numeric>

#include "lbm/support.hpp"

namespace kernport::test {
namespace {

const double viscosity = flexible_problem().viscosity;

class Physics : public FlowTest {
 protected:
  static constexpr int width = 7;
  static constexpr int length = 3;

  lbm::Flow settled_channel(std::uint8_t last_wall, const char* parameter, double value) const {
    lbm::Flow flow = create(flexible_problem(), {width + 2, length});
    const Simulation simulation = flow.simulation();
    unwrap(simulation.write_part("mask", 0, std::vector<std::uint8_t>(length, 1)));
    unwrap(simulation.write_part("mask", std::uint64_t{width + 1} * length,
                                 std::vector<std::uint8_t>(length, last_wall)));
    unwrap(simulation.set(parameter, value));
    unwrap(flow.run(2001));
    return flow;
  }

  // `y` is the distance from the first wall.
  static std::vector<double> channel_velocity(const std::function<double(double y)>& profile) {
    std::vector<double> velocity(std::size_t{width + 2} * length * 2);
    for (int row = 1; row <= width; ++row)
      for (int column = 0; column < length; ++column)
        velocity[(row * length + column) * 2 + 1] = profile(row - 0.5);
    return velocity;
  }

  // Of the Taylor-Green vortex in two axes, relative to its speed, which falls as the grid grows.
  double vortex_error(int side) const {
    const double k = 2 * std::numbers::pi / side;
    const double speed = 0.5 / side;
    const int steps = side * side / 8;
    std::vector<double> velocity;
    std::vector<double> pressure;
    for (int row = 0; row < side; ++row) {
      for (int column = 0; column < side; ++column) {
        velocity.push_back(speed * std::sin(k * row) * std::cos(k * column));
        velocity.push_back(-speed * std::cos(k * row) * std::sin(k * column));
        pressure.push_back(speed * speed / 4 * (std::cos(2 * k * row) + std::cos(2 * k * column)));
      }
    }
    const lbm::Flow flow = create(flexible_problem(), {side, side});
    unwrap(flow.simulation().write("velocity", velocity));
    unwrap(flow.simulation().write("pressure", pressure));
    unwrap(flow.run(steps));
    const std::vector<double> later = field_of(flow, "velocity");
    const double left = std::exp(-2 * k * k * viscosity * steps);
    double error = 0;
    for (std::size_t at = 0; at < later.size(); ++at)
      error = std::max(error, std::abs(later[at] - left * velocity[at]) / speed);
    return error;
  }
};

TEST_F(Physics, PoiseuilleFlowIsExactAndItsWallsBearTheForce) {
  constexpr double push = 1e-4;
  const lbm::Flow flow = settled_channel(1, "push", push);
  const auto parabola = [](double y) { return push / (2 * viscosity) * y * (width - y); };
  EXPECT_THAT(field_of(flow, "velocity"), all_near(channel_velocity(parabola), 1e-14));
  EXPECT_THAT(unwrap(flow.force(1)), all_near({0, push * width * length}, 1e-14));
}

TEST_F(Physics, CouetteFlowIsExactAndSoIsItsShear) {
  constexpr double slide = 0.05;
  const lbm::Flow flow = settled_channel(2, "slide", slide);
  const auto line = [](double y) { return slide * y / width; };
  EXPECT_THAT(field_of(flow, "velocity"), all_near(channel_velocity(line), 1e-14));
  const double shear = viscosity * slide / width * length;
  EXPECT_NEAR(unwrap(flow.force(1))[1], shear, 1e-14);
  EXPECT_NEAR(unwrap(flow.force(2))[1], -shear, 1e-14);
}

TEST_F(Physics, CouetteFlowIsExactBetweenWallsThatLieAnywhereOnTheirLinks) {
  const lbm::Flow flow =
      create({.collision = lbm::Collision::trt,
              .storage = lbm::Storage::f64,
              .viscosity = viscosity,
              .declarations = "field gap : f64[2]; boundary gap = periodic",
              .boundaries = {{.distance = "gap", .velocity = "[0, x(0) / 1e6]"}}},
             {width + 2, length});
  std::vector<double> gap;
  for (int row = 0; row < width + 2; ++row)
    gap.insert(gap.end(), length, std::min(row - 0.8, 7.9 - row));
  ASSERT_OK(flow.simulation().write("gap", gap));
  ASSERT_OK(flow.run(2000));
  const auto line = [](double y) { return (y + 0.5) / 1e6; };
  EXPECT_THAT(field_of(flow, "velocity"), all_near(channel_velocity(line), 1e-12));
}

TEST_F(Physics, MassAndMomentumAreKept) {
  const lbm::Flow flow = create(flexible_problem(), {5, 6});
  ASSERT_OK(flow.simulation().write_part("velocity", 14, std::array{0.05, -0.02}));
  ASSERT_OK(flow.simulation().write_part("pressure", 3, std::array{0.01}));
  ASSERT_OK(flow.run(999));
  const std::vector<double> pressure = field_of(flow, "pressure");
  EXPECT_NEAR(pressure[3], 0.01 / 30, 1e-5);
  EXPECT_NEAR(std::accumulate(pressure.begin(), pressure.end(), 0.0), 0.01, 1e-14);
  const std::vector<double> velocity = field_of(flow, "velocity");
  std::vector<double> momentum(2);
  for (std::size_t at = 0; at < velocity.size(); ++at) momentum[at % 2] += velocity[at];
  EXPECT_THAT(momentum, all_near({0.05, -0.02}, 1e-14));
}

TEST_F(Physics, AVortexConvergesAtSecondOrder) {
  const std::array errors = {vortex_error(16), vortex_error(32), vortex_error(64)};
  EXPECT_NEAR(std::log2(errors[0] / errors[1]), 2, 0.1);
  EXPECT_NEAR(std::log2(errors[1] / errors[2]), 2, 0.1);
}

}  // namespace
}  // namespace kernport::test
