// What the tests of flows share.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <kernport/lbm.hpp>
#include <vector>

#include "support/backends.hpp"

namespace kernport::test {

// Each kernel costs a compile, so most tests keep to the cpu backend.
class FlowTest : public DeviceTest {
 protected:
  const std::string& backend() const override { return backend_names[0]; }

  lbm::Flow create(const lbm::Problem& problem, const Shape& shape) const {
    return unwrap(lbm::Flow::create(problem, shape, {.device = device()}));
  }
};

// Data decides all, so tests that use it share their compiled kernels. Walls are 1 in the mask if
// they rest, and 2 if they slide along axis 1.
inline lbm::Problem flexible_problem() {
  return {.collision = lbm::Collision::trt,
          .storage = lbm::Storage::f64,
          .viscosity = 0.1,
          .declarations = "param push = 0; param slide = 0",
          .body_force = "[0, push]",
          .initial_velocity = "velocity",
          .initial_pressure = "pressure",
          .boundaries = {{}, {.velocity = "[0, slide]"}}};
}

// Of a finite one.
inline double value_of(Float16 half) {
  const int exponent = half.bits >> 10 & 31;
  const int digits = (half.bits & 1023) + (exponent == 0 ? 0 : 1024);
  return std::ldexp(half.bits >> 15 == 0 ? digits : -digits, std::max(exponent, 1) - 25);
}

// Whichever float it holds.
inline std::vector<double> field_of(const lbm::Flow& flow, const std::string& name) {
  const Simulation simulation = flow.simulation();
  const kernport_type type = unwrap(simulation.program().field(name)).type;
  if (type == KERNPORT_F64) return unwrap(simulation.read<double>(name));
  if (type == KERNPORT_F16) {
    const std::vector<Float16> halves = unwrap(simulation.read<Float16>(name));
    std::vector<double> cells(halves.size());
    std::ranges::transform(halves, cells.begin(), value_of);
    return cells;
  }
  const std::vector<float> cells = unwrap(simulation.read<float>(name));
  return {cells.begin(), cells.end()};
}

inline auto all_near(const std::vector<double>& expected, double tolerance) {
  return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

}  // namespace kernport::test
