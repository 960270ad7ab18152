// Lattice Boltzmann as textbooks have it, to judge the library: whole populations in f64, two
// copies of them, and one formula for all directions. A flow with two axes has one cell on a third.
#pragma once

#include <array>
#include <functional>
#include <kernport/lbm.hpp>
#include <vector>

namespace kernport::test {

using Vector = std::array<double, 3>;
using ScalarAt = std::function<double(const Vector& x, double t)>;
using VectorAt = std::function<Vector(const Vector& x, double t)>;

struct PlainBoundary {
  ScalarAt where = {};
  ScalarAt distance = {};
  VectorAt velocity = {};
  ScalarAt pressure = {};
};

struct PlainProblem {
  lbm::Lattice lattice;
  lbm::Collision collision;
  double viscosity;
  double smagorinsky;
  VectorAt body_force;
  VectorAt initial_velocity;
  ScalarAt initial_pressure;
  std::vector<PlainBoundary> boundaries;
};

class PlainFlow {
 public:
  PlainFlow(PlainProblem problem, const Shape& shape);

  void step();
  // As the library's fields.
  std::vector<double> pressure() const;
  std::vector<double> velocity() const;
  std::vector<double> force_on(int boundary) const;

 private:
  using Populations = std::vector<double>;

  int count() const { return static_cast<int>(c_.size()); }
  int opposite(int i) const { return count() - 1 - i; }
  Vector position(int cell) const;
  int neighbour(int cell, int i) const;
  Vector force_at(int cell, double time) const;
  Vector momentum(const Populations& f) const;
  Vector velocity_at(int cell) const;
  double equilibrium(int i, double density, const Vector& u) const;
  bool is_delayed(int cell) const;
  double returned(int cell, int i) const;
  Populations collided(const Populations& f, const Vector& force) const;

  PlainProblem problem_;
  int rank_;
  std::array<int, 3> shape_ = {1, 1, 1};
  std::vector<Vector> c_;
  std::vector<double> w_;
  std::vector<int> mask_;
  std::vector<Populations> f_;  // after their collision
  double time_ = 0;
};

}  // namespace kernport::test
