#include "bench/acoustic.hpp"

#include <map>

#include "bench/stencil.hpp"
#include "support/fail.hpp"

namespace kernport::bench {
namespace {

// Of a second derivative to eighth order, by distance.
constexpr std::array second_weights = {-205. / 72, 8. / 5, -1. / 5, 8. / 315, -1. / 560};

// Above the rounding of f32, and the source's first push. The farthest cell adds 30 times as much.
constexpr double shot_tolerance = 2e-6;

// Predicts rows of the next step in f64. Rows are numbered through all planes.
class HostShot {
 public:
  explicit HostShot(const Simulation& simulation)
      : simulation_(simulation), shape_(simulation.shape()) {}

  Result<> check() const {
    std::map<std::int64_t, std::vector<double>> expected;
    for (const std::int64_t row : sample_rows(shape_[0], shape_[1])) {
      KERNPORT_LET(cells, predict(row));
      expected[row] = std::move(cells);
    }
    KERNPORT_TRY(simulation_.advance(1));
    for (const auto& [row, right] : expected) {
      KERNPORT_LET(cells, read("p", row));
      for (std::size_t x = 0; x < cells.size(); ++x)
        if (!(std::abs(cells[x] - right[x]) <= shot_tolerance))
          return fail(Status::internal,
                      "wrong result: plane {}, row {}, column {} is {} and not {}", row / shape_[1],
                      row % shape_[1], x, cells[x], right[x]);
    }
    return {};
  }

 private:
  Result<std::vector<float>> read(const std::string& field, std::int64_t row) const {
    std::vector<float> cells(shape_[2]);
    KERNPORT_TRY(simulation_.read_part(field, row * shape_[2], cells));
    return cells;
  }

  // Cells beyond the edge are zero.
  Result<> add_weighted(std::int64_t row, const Offset& offset, double weight,
                        std::vector<double>& sums) const {
    const auto lies_in = [&](int axis, std::int64_t index) {
      return index + offset[axis] >= 0 && index + offset[axis] < shape_[axis];
    };
    if (!lies_in(0, row / shape_[1]) || !lies_in(1, row % shape_[1])) return {};
    KERNPORT_LET(cells, read("p", row + offset[0] * shape_[1] + offset[1]));
    for (std::int64_t x = 0; x < shape_[2]; ++x)
      if (lies_in(2, x)) sums[x] += weight * cells[x + offset[2]];
    return {};
  }

  Result<std::vector<double>> laplacian(std::int64_t row) const {
    std::vector<double> sums(shape_[2]);
    for (int axis = 0; axis < 3; ++axis) {
      for (int distance = -4; distance <= 4; ++distance) {
        Offset offset{};
        offset[axis] = distance;
        KERNPORT_TRY(add_weighted(row, offset, second_weights[std::abs(distance)], sums));
      }
    }
    return sums;
  }

  Result<std::vector<double>> predict(std::int64_t row) const {
    KERNPORT_LET(cells, laplacian(row));
    KERNPORT_LET(p, read("p", row));
    KERNPORT_LET(previous, read("previous", row));
    KERNPORT_LET(velocity, read("velocity", row));
    KERNPORT_LET(sponge, read("sponge", row));
    KERNPORT_LET(dt, simulation_.get("dt"));
    KERNPORT_LET(h, simulation_.get("h"));
    // On fields that were all zero, a device that ran nothing would agree with the host.
    if (p[0] == 0 || velocity[0] == 0 || sponge[0] == 0)
      return fail(Status::internal, "wrong result: the noise or the model left a zero");
    for (std::size_t x = 0; x < cells.size(); ++x) {
      const double change = std::pow(velocity[x] * dt / h, 2) * cells[x];
      cells[x] = previous[x] + sponge[x] * (2.0 * p[x] - 2.0 * previous[x] + change);
    }
    return cells;
  }

  const Simulation& simulation_;
  Shape shape_;
};

}  // namespace

Result<Figure> acoustic_rate(const Rig& rig, const Workload& workload, const Shape& shape,
                             const std::string& schedule) {
  KERNPORT_LET(simulation, start(rig, workload, shape, schedule, 1));
  KERNPORT_TRY(simulation.call("stir"));
  KERNPORT_TRY(HostShot(simulation).check());
  return rate_of_steps(rig, workload, simulation);
}

}  // namespace kernport::bench
