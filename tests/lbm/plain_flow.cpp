#include "lbm/plain_flow.hpp"

#include <cmath>
#include <numeric>

namespace kernport::test {
namespace {

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector plus(const Vector& a, double times, const Vector& b) {
  return {a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]};
}

double total(const std::vector<double>& f) { return std::accumulate(f.begin(), f.end(), 0.0); }

}  // namespace

PlainFlow::PlainFlow(PlainProblem problem, const Shape& shape)
    : problem_(std::move(problem)), rank_(static_cast<int>(shape.size())) {
  for (int axis = 0; axis < rank_; ++axis) shape_[axis] = static_cast<int>(shape[axis]);
  for (int code = 0; code < 27; ++code) {
    const std::array<int, 3> digits = {code / 9, code / 3 % 3, code % 3};
    const Vector c = {digits[0] - 1.0, digits[1] - 1.0, digits[2] - 1.0};
    double weight = rank_ == 2 && c[2] != 0 ? 0 : 1;
    for (int axis = 0; axis < rank_; ++axis) weight *= c[axis] == 0 ? 2.0 / 3 : 1.0 / 6;
    if (problem_.lattice == lbm::Lattice::d3q19)
      weight = std::array{1.0 / 3, 1.0 / 18, 1.0 / 36, 0.0}[static_cast<int>(dot(c, c))];
    if (weight == 0) continue;
    c_.push_back(c);
    w_.push_back(weight);
  }
  for (int cell = 0; cell < shape_[0] * shape_[1] * shape_[2]; ++cell) {
    const Vector x = position(cell);
    int number = 0;
    mask_.push_back(0);
    for (const PlainBoundary& each : problem_.boundaries) {
      ++number;
      if (each.where ? each.where(x, 0) != 0 : each.distance(x, 0) <= 0) mask_.back() = number;
    }
    const Vector u = mask_.back() == 0
                         ? plus(problem_.initial_velocity(x, 0), 0.5, force_at(cell, 0))
                         : Vector{};
    f_.emplace_back();
    for (int i = 0; i < count(); ++i)
      f_.back().push_back(equilibrium(i, 1 + 3 * problem_.initial_pressure(x, 0), u));
  }
}

Vector PlainFlow::position(int cell) const {
  const std::array<int, 3> index = {cell / shape_[2] / shape_[1], cell / shape_[2] % shape_[1],
                                    cell % shape_[2]};
  return {1.0 * index[0], 1.0 * index[1], 1.0 * index[2]};
}

int PlainFlow::neighbour(int cell, int i) const {
  const Vector x = plus(position(cell), 1, c_[i]);
  int other = 0;
  for (int axis = 0; axis < 3; ++axis)
    other = other * shape_[axis] + (static_cast<int>(x[axis]) + shape_[axis]) % shape_[axis];
  return other;
}

Vector PlainFlow::force_at(int cell, double time) const {
  return problem_.body_force ? problem_.body_force(position(cell), time) : Vector{};
}

Vector PlainFlow::momentum(const Populations& f) const {
  Vector sum = {};
  for (int i = 0; i < count(); ++i) sum = plus(sum, f[i], c_[i]);
  return sum;
}

Vector PlainFlow::velocity_at(int cell) const {
  return mask_[cell] == 0 ? plus(momentum(f_[cell]), -0.5, force_at(cell, time_)) : Vector{};
}

double PlainFlow::equilibrium(int i, double density, const Vector& u) const {
  const double cu = dot(c_[i], u);
  return w_[i] * (density + 3 * cu + 4.5 * cu * cu - 1.5 * dot(u, u));
}

// A plain resting wall holds a population for a step: full-way bounce-back.
bool PlainFlow::is_delayed(int cell) const {
  const PlainBoundary& boundary = problem_.boundaries[mask_[cell] - 1];
  return !boundary.distance && !boundary.velocity && !boundary.pressure;
}

// What the boundary in direction i sends back to this cell.
double PlainFlow::returned(int cell, int i) const {
  const int wall = neighbour(cell, i);
  const int behind = neighbour(cell, opposite(i));
  const PlainBoundary& boundary = problem_.boundaries[mask_[wall] - 1];
  double q = 0.5;
  if (boundary.distance) {
    const double here = boundary.distance(position(cell), 0);
    q = here / (here - boundary.distance(position(wall), 0));
    if (q < 0.5 && mask_[behind] != 0) q = 0.5;
  }
  const Vector x = plus(position(cell), q, c_[i]);
  if (boundary.pressure) {
    const double density = 1 + 3 * boundary.pressure(x, time_ + 0.5);
    return equilibrium(i, density, velocity_at(cell)) +
           equilibrium(opposite(i), density, velocity_at(cell)) - f_[cell][i];
  }
  const double push =
      boundary.velocity ? 6 * w_[i] * dot(c_[i], boundary.velocity(x, time_ + 0.5)) : 0;
  if (q < 0.5) return 2 * q * f_[cell][i] + (1 - 2 * q) * f_[behind][i] - push;
  return (f_[cell][i] + (2 * q - 1) * f_[cell][opposite(i)] - push) / (2 * q);
}

PlainFlow::Populations PlainFlow::collided(const Populations& f, const Vector& force) const {
  const Vector u = plus(momentum(f), 0.5, force);
  Populations off(count());
  Populations source(count());
  std::array<Vector, 3> stress = {};
  for (int i = 0; i < count(); ++i) {
    off[i] = f[i] - equilibrium(i, total(f), u);
    source[i] =
        w_[i] * (3 * dot(plus(c_[i], -1, u), force) + 9 * dot(c_[i], u) * dot(c_[i], force));
    for (int a = 0; a < 3; ++a) stress[a] = plus(stress[a], off[i] * c_[i][a], c_[i]);
  }
  double squares = 0;
  for (int a = 0; a < 3; ++a) {
    stress[a] = plus(plus(stress[a], force[a] / 2, u), u[a] / 2, force);
    squares += dot(stress[a], stress[a]);
  }
  // By iteration, where the library solves a quadratic.
  double tau = 1;
  for (int round = 0; round < 20; ++round) {
    const double strain = 3 * std::sqrt(2 * squares) / (2 * tau);
    tau = 0.5 + 3 * (problem_.viscosity + problem_.smagorinsky * problem_.smagorinsky * strain);
  }
  const double odd_tau =
      problem_.collision == lbm::Collision::trt ? 0.5 + 3.0 / 16 / (tau - 0.5) : tau;

  Populations after(count());
  for (int i = 0; i < count(); ++i) {
    const int j = opposite(i);
    after[i] = f[i] - (off[i] + off[j]) / 2 / tau - (off[i] - off[j]) / 2 / odd_tau +
               (1 - 0.5 / tau) * (source[i] + source[j]) / 2 +
               (1 - 0.5 / odd_tau) * (source[i] - source[j]) / 2;
    if (problem_.collision != lbm::Collision::regularised) continue;
    double projection = 0;
    for (int a = 0; a < rank_; ++a)
      projection += c_[i][a] * dot(stress[a], c_[i]) - stress[a][a] / 3;
    after[i] = f[i] - off[i] + (1 - 1 / tau) * 4.5 * w_[i] * projection + source[i] / 2;
  }
  return after;
}

void PlainFlow::step() {
  std::vector<Populations> next = f_;
  for (int cell = 0; cell < std::ssize(f_); ++cell) {
    for (int i = 0; i < count(); ++i) {
      const int from = neighbour(cell, opposite(i));
      if (mask_[cell] != 0)
        next[cell][opposite(i)] = f_[from][i];
      else
        next[cell][i] =
            mask_[from] == 0 || is_delayed(from) ? f_[from][i] : returned(cell, opposite(i));
    }
    if (mask_[cell] == 0) next[cell] = collided(next[cell], force_at(cell, time_ + 1));
  }
  f_ = std::move(next);
  ++time_;
}

std::vector<double> PlainFlow::pressure() const {
  std::vector<double> all(f_.size());
  for (std::size_t cell = 0; cell < f_.size(); ++cell)
    if (mask_[cell] == 0) all[cell] = (total(f_[cell]) - 1) / 3;
  return all;
}

std::vector<double> PlainFlow::velocity() const {
  std::vector<double> all;
  for (int cell = 0; cell < std::ssize(f_); ++cell) {
    const Vector u = velocity_at(cell);
    all.insert(all.end(), u.begin(), u.begin() + rank_);
  }
  return all;
}

// Less that of fluid at rest with no pressure.
std::vector<double> PlainFlow::force_on(int boundary) const {
  Vector sum = {};
  for (int cell = 0; cell < std::ssize(f_); ++cell)
    for (int i = 0; i < count(); ++i)
      if (mask_[cell] == 0 && mask_[neighbour(cell, i)] == boundary)
        sum = plus(sum, f_[cell][i] + returned(cell, i) - 2 * w_[i], c_[i]);
  return {sum.begin(), sum.begin() + rank_};
}

}  // namespace kernport::test
