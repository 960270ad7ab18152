// The library takes the steps that a plain implementation does.
#include <cstdlib>

#include "lbm/plain_flow.hpp"
#include "lbm/support.hpp"
#include "mpi/threads.hpp"

namespace kernport::test {
namespace {

using lbm::Collision;
using lbm::Lattice;
using lbm::Storage;

// One problem, as text and as C++.
struct Twins {
  lbm::Problem problem;
  PlainProblem plain;
  Shape shape;
};

// A rough flow around a block that rests against two edges of the grid.
Twins rough_flow(Lattice lattice, Collision collision, Storage storage) {
  const bool is_flat = lattice == Lattice::d2q9;
  const double deep = is_flat ? 0 : 1;
  const auto ripple = [](const Vector& x, double n) {
    return (std::fmod(3 * x[0] + 5 * x[1] * x[1] + 7 * x[2] + n, 11) - 5) / 128;
  };
  const auto ripples = [=](const Vector& x, double) {
    return Vector{ripple(x, 0), ripple(x, 4), deep * ripple(x, 8)};
  };
  return {{.lattice = lattice,
           .collision = collision,
           .storage = storage,
           .viscosity = 0.03,
           .declarations = std::string("function z(x) = ") + (is_flat ? "0" : "x(2)") + R"(
         function ripple(x, n) = ((3 * x(0) + 5 * x(1) ** 2 + 7 * z(x) + n) % 11 - 5) / 128
         function ripples(x) = [ripple(x, 4 * n) for n in range(len(x))])",
           .initial_velocity = "ripples(x)",
           .initial_pressure = "ripple(x, 1) / 8",
           .boundaries = {{.where = "x(0) < 2 and x(1) > 4"}}},
          {lattice,
           collision,
           0.03,
           0,
           {},
           ripples,
           [=](const Vector& x, double) { return ripple(x, 1) / 8; },
           {{.where = [](const Vector& x, double) { return x[0] < 2 && x[1] > 4; }}}},
          is_flat ? Shape{9, 7} : Shape{6, 7, 5}};
}

void add_body_force(Twins& twins) {
  twins.problem.body_force = "ripples(x + 2) * (t + 1) / 32";
  twins.plain.body_force = [ripples = twins.plain.initial_velocity, rank = twins.shape.size()](
                               const Vector& x, double t) {
    Vector force = ripples({x[0] + 2, x[1] + 2, rank == 2 ? 0 : x[2] + 2}, t);
    for (double& component : force) component *= (t + 1) / 32;
    return force;
  };
}

// An inflow, an outflow, and a rod that turns and leaves a gap of one cell to the block. They meet
// each other, and the edges of the grid.
void add_every_boundary(Twins& twins) {
  twins.problem.boundaries.insert(
      twins.problem.boundaries.begin(),
      {{.where = "x(1) == 0", .velocity = "0.01 * (t + x(0)) / 4"},
       {.where = "x(1) == 6", .pressure = "0.001 * (t - x(0))"},
       {.distance = "hypot(x(0) - 3.4, x(1) - 3.7) - 1.3", .velocity = "x / 256"}});
  const double deep = twins.shape.size() == 2 ? 0 : 1;
  twins.plain.boundaries.insert(
      twins.plain.boundaries.begin(),
      {{.where = [](const Vector& x, double) { return x[1] == 0; },
        .velocity =
            [=](const Vector& x, double t) {
              const double each = 0.01 * (t + x[0]) / 4;
              return Vector{each, each, deep * each};
            }},
       {.where = [](const Vector& x, double) { return x[1] == 6; },
        .pressure = [](const Vector& x, double t) { return 0.001 * (t - x[0]); }},
       {.distance = [](const Vector& x,
                       double) { return std::hypot(x[0] - 3.4, x[1] - 3.7) - 1.3; },
        .velocity =
            [](const Vector& x, double) {
              return Vector{x[0] / 256, x[1] / 256, x[2] / 256};
            }}});
}

// A few roundings of a population's difference from its weight, which is about 0.01.
double tolerance_of(Storage storage) {
  return storage == Storage::f64 ? 1e-14 : storage == Storage::f32 ? 1e-7 : 1e-4;
}

bool takes_every_flow() { return std::getenv("KERNPORT_TEST_EVERY_FLOW") != nullptr; }

// After 0, 1, 2 and 5 steps, so that runs start and end with either parity.
void expect_same_steps(const Twins& twins, const Device& device,
                       const std::vector<int>& weighed = {}) {
  const lbm::Flow flow = unwrap(lbm::Flow::create(twins.problem, twins.shape, {.device = device}));
  PlainFlow plain(twins.plain, twins.shape);
  const double tolerance = tolerance_of(twins.problem.storage);
  for (const int steps : {0, 1, 1, 3}) {
    ASSERT_OK(flow.run(steps));
    for (int step = 0; step < steps; ++step) plain.step();
    SCOPED_TRACE("step " + std::to_string(flow.simulation().iteration()));
    ASSERT_THAT(field_of(flow, "velocity"), all_near(plain.velocity(), tolerance));
    ASSERT_THAT(field_of(flow, "pressure"), all_near(plain.pressure(), tolerance));
    for (const int number : weighed)
      ASSERT_THAT(unwrap(flow.force(number)), all_near(plain.force_on(number), 20 * tolerance))
          << "boundary " << number;
  }
}

using Method = FlowTest;

// Nine of the 27 have every pair of choices. KERNPORT_TEST_EVERY_FLOW adds the others.
TEST_F(Method, EachLatticeCollisionAndStorageTakesThePlainSteps) {
  constexpr std::array storages = {Storage::f32, Storage::f64, Storage::f16};
  for (unsigned code = 0; code < 27; ++code) {
    const unsigned lattice = code / 9;
    const unsigned collision = code / 3 % 3;
    const unsigned storage = code % 3;
    if (!takes_every_flow() && (lattice + collision + storage) % 3 != 1) continue;
    SCOPED_TRACE(testing::PrintToString(std::array{lattice + 1, collision, storage}));
    Twins twins = rough_flow(Lattice{lattice + 1}, Collision{collision}, storages[storage]);
    // Each lattice, collision and storage has these two once or twice among the nine.
    if ((lattice + 2 * collision) % 3 != 2) add_body_force(twins);
    if ((lattice + 2 * collision) % 3 == 1)
      twins.problem.smagorinsky = twins.plain.smagorinsky = 0.5;
    expect_same_steps(twins, device());
  }
}

TEST_F(Method, EveryBoundaryInTwoAxesReturnsAndWeighsThePlainPopulations) {
  Twins twins = rough_flow(Lattice::d2q9, Collision::srt, Storage::f64);
  add_body_force(twins);
  add_every_boundary(twins);
  expect_same_steps(twins, device(), {1, 2, 3, 4});
}

TEST_F(Method, EveryBoundaryInThreeAxesReturnsAndWeighsThePlainPopulations) {
  Twins twins = rough_flow(Lattice::d3q19, Collision::regularised, Storage::f16);
  add_every_boundary(twins);
  expect_same_steps(twins, device(), {3});
}

TEST_F(Method, ASplitFlowHasTheBitsOfAWholeOne) {
  const bool is_deep = takes_every_flow();
  Twins twins = is_deep ? rough_flow(Lattice::d3q19, Collision::regularised, Storage::f16)
                        : rough_flow(Lattice::d2q9, Collision::trt, Storage::f16);
  add_every_boundary(twins);
  // The cuts pass through the rod, the block, the inflow and the outflow.
  const Shape shape = is_deep ? Shape{9, 9, 8} : Shape{9, 9};
  const auto velocity = [&](const SimulationOptions& options) {
    const lbm::Flow flow = unwrap(lbm::Flow::create(twins.problem, shape, options));
    unwrap(flow.run(7));
    return field_of(flow, "velocity");
  };
  const std::vector<double> whole = velocity({.device = device()});
  run_in_team(is_deep ? 8 : 4, [&](const kernport_team& team) {
    EXPECT_EQ(velocity({.device = device(), .team = &team, .parts = {2, 2, is_deep ? 2U : 0U}}),
              whole);
  });
}

using MethodOnEachBackend = BackendTest;
INSTANTIATE_TEST_SUITE_P(, MethodOnEachBackend,
                         testing::Values("opencl", "cuda", "hip", "level_zero"),
                         [](const auto& each) { return each.param; });

TEST_P(MethodOnEachBackend, TakesThePlainSteps) {
  Twins twins = rough_flow(Lattice::d2q9, Collision::trt, Storage::f16);
  add_every_boundary(twins);
  expect_same_steps(twins, device());
}

}  // namespace
}  // namespace kernport::test
