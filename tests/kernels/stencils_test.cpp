// Real stencils give the bits of the loops that one would write, compiled without contraction.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "kernels/trial.hpp"

namespace kernport::test {
namespace {

using Stencils = KernelTest;
KERNPORT_ON_EVERY_BACKEND(Stencils);

template <class T>
struct Box {
  int nz, ny, nx;
  std::vector<T> cells = std::vector<T>(count_of(shape()));

  Shape shape() const { return {nz, ny, nx}; }
  // Periodic.
  T& operator()(int z, int y, int x) {
    return cells[std::size_t(((z + nz) % nz * ny + (y + ny) % ny) * nx + (x + nx) % nx)];
  }
  Box& randomised(std::uint64_t seed) {
    Dice dice(seed);
    for (T& cell : cells) cell = T(dice.between(-999'999, 999'999)) / 777'777;
    return *this;
  }
  // Calls `visit` for each cell at least `margin` from every face.
  void each(int margin, auto visit) const {
    for (int z = margin; z < nz - margin; ++z)
      for (int y = margin; y < ny - margin; ++y)
        for (int x = margin; x < nx - margin; ++x) visit(z, y, x);
  }
};

template <class T>
testing::AssertionResult equals(const Simulation& sim, const std::string& field,
                                const Box<T>& box) {
  Numbers expected(Type(type_of<T>), box.cells.size());
  std::memcpy(expected.data(), box.cells.data(), expected.size_bytes());
  return same(read(sim, field), expected, box.shape());
}

// On GPUs each of these has a way of its own to the cells beyond the edge.
TEST_P(Stencils, WideOnesGiveTheReferencesBitsWhereverRowsEnd) {
  for (const std::string_view rule : {"periodic", "constant(0)"})
    for (const std::int64_t length : {24, 25, 27})
      EXPECT_TRUE(agrees_with_reference(device(), {.text = fmt::format(R"(
              field u, next : f32[3]
              boundary u = {}
              kernel k {{ next = u[0,0,-4] + u[0,0,-1] - u[0,1,2] + u[0,0,3] - u[-2,0,4] + u[1,-3,0] }}
              step {{ k; swap u, next }})",
                                                                       rule),
                                                   .shape = {7, 6, length},
                                                   .schedule = "lanes=4,tile=2x1,fuse=1",
                                                   .steps = 2}));
}

constexpr std::string_view heat = R"(
    field u, next : f64[3]
    param alpha = 0.1
    boundary u = periodic

    kernel seed { u = sin(2 * pi * index(0) / extent(0)) }
    kernel diffuse {
      let lap = u[-1,0,0] + u[1,0,0] + u[0,-1,0] + u[0,1,0] + u[0,0,-1] + u[0,0,1] - 6 * u
      next = u + alpha * lap
    }
    kernel measure { reduce energy = sum(u * u) }

    init   { seed }
    step   { diffuse; swap u, next }
    finish { measure })";

TEST_P(Stencils, HeatDampsASineAtItsExactRate) {
  const Simulation sim = load(heat, {20, 6, 16});
  ASSERT_OK(sim.run(50));
  const double damping = 1 - 0.2 * (1 - std::cos(2 * std::numbers::pi / 20));
  EXPECT_NEAR(unwrap(sim.get("energy")), 20 * 6 * 16 / 2.0 * std::pow(damping, 2 * 50), 1e-10);
}

void expect_heat_to_match_loops(const Device& device, Box<double> u, const std::string& schedule) {
  const Simulation sim = simulate(device, heat, u.shape(), schedule);
  ASSERT_OK(sim.run(0));
  ASSERT_OK(sim.write("u", u.randomised(1).cells));
  ASSERT_OK(sim.run(3));
  Box next = u;
  for (int step = 0; step < 3; ++step) {
    u.each(0, [&](int z, int y, int x) {
      const double lap = u(z - 1, y, x) + u(z + 1, y, x) + u(z, y - 1, x) + u(z, y + 1, x) +
                         u(z, y, x - 1) + u(z, y, x + 1) - 6 * u(z, y, x);
      next(z, y, x) = u(z, y, x) + 0.1 * lap;
    });
    std::swap(u, next);
  }
  EXPECT_TRUE(equals(sim, "u", u));
}

TEST_P(Stencils, Heat) {
  expect_heat_to_match_loops(device(), {35, 41, 272}, "");
  expect_heat_to_match_loops(device(), {19, 37, 131}, "");
}

TEST_P(Stencils, HeatUnderANamedSchedule) {
  expect_heat_to_match_loops(device(), {19, 37, 144}, "lanes=4,tile=4x2,group=4x32,stream=1");
}

TEST_P(Stencils, TwentySevenPoints) {
  // Each point's weight is 1 / (8 + its number), so that no two can change places unseen.
  std::string sum;
  for (int point = 0; point < 27; ++point)
    sum += fmt::format("{}1/{} * u[{},{},{}]", point == 0 ? "" : " + ", 8 + point, point / 9 - 1,
                       point / 3 % 3 - 1, point % 3 - 1);
  Box<float> u{21, 19, 144};
  Box v = u.randomised(2);
  const Simulation sim = load(
      "field u, v : f32[3]; kernel blur over [1:-1, 1:-1, 1:-1] { v = " + sum + " }", u.shape());
  ASSERT_OK(sim.write("u", u.cells));
  ASSERT_OK(sim.write("v", v.cells));
  ASSERT_OK(sim.run(1));
  u.each(1, [&](int z, int y, int x) {
    float blurred = 0;
    for (int point = 0; point < 27; ++point)
      blurred +=
          1 / float(8 + point) * u(z + point / 9 - 1, y + point / 3 % 3 - 1, x + point % 3 - 1);
    v(z, y, x) = blurred;
  });
  EXPECT_TRUE(equals(sim, "v", v));
}

TEST_P(Stencils, AWaveAtRadiusFour) {
  Box<float> u{22, 27, 80};
  Box old = u.randomised(3);
  const Simulation sim = load(R"(
      field u, old : f32[3]
      boundary u = periodic
      kernel wave {
        let lap = 3 * -205/72 * u
          + 8/5    * (u[-1,0,0] + u[1,0,0] + u[0,-1,0] + u[0,1,0] + u[0,0,-1] + u[0,0,1])
          - 1/5    * (u[-2,0,0] + u[2,0,0] + u[0,-2,0] + u[0,2,0] + u[0,0,-2] + u[0,0,2])
          + 8/315  * (u[-3,0,0] + u[3,0,0] + u[0,-3,0] + u[0,3,0] + u[0,0,-3] + u[0,0,3])
          - 1/560  * (u[-4,0,0] + u[4,0,0] + u[0,-4,0] + u[0,4,0] + u[0,0,-4] + u[0,0,4])
        old = 2 * u - old + 0.04 * lap
      }
      step { wave; swap u, old })",
                              u.shape());
  ASSERT_OK(sim.write("u", u.cells));
  ASSERT_OK(sim.write("old", old.cells));
  ASSERT_OK(sim.run(5));
  for (int step = 0; step < 5; ++step) {
    u.each(0, [&](int z, int y, int x) {
      const auto ring = [&](int r) {
        return u(z - r, y, x) + u(z + r, y, x) + u(z, y - r, x) + u(z, y + r, x) + u(z, y, x - r) +
               u(z, y, x + r);
      };
      const float lap = -205.0F / 24 * u(z, y, x) + 8.0F / 5 * ring(1) - 1.0F / 5 * ring(2) +
                        8.0F / 315 * ring(3) - 1.0F / 560 * ring(4);
      old(z, y, x) = 2 * u(z, y, x) - old(z, y, x) + 0.04F * lap;
    });
    std::swap(u, old);
  }
  EXPECT_TRUE(equals(sim, "u", u));
}

}  // namespace
}  // namespace kernport::test
