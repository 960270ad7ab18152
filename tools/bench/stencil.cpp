#include "bench/stencil.hpp"

#include <map>
#include <random>

#include "support/fail.hpp"

namespace kernport::bench {
namespace {

// Predicts rows of the next step from the simulation's present one. A 2D grid is one plane.
template <class T>
class HostStep {
 public:
  HostStep(const Workload& workload, const Simulation& simulation, const Shape& shape)
      : workload_(workload),
        simulation_(simulation),
        planes_(shape.size() == 3 ? shape[0] : 1),
        rows_(shape[shape.size() - 2]),
        columns_(shape.back()) {}

  Result<> check() {
    std::map<std::int64_t, std::vector<T>> expected;
    for (const std::int64_t row : sample_rows(planes_, rows_)) {
      KERNPORT_LET(cells, predict(row));
      expected[row] = std::move(cells);
    }
    KERNPORT_TRY(simulation_.advance(1));
    for (const auto& [row, right] : expected) {
      KERNPORT_LET(cells, read("u", row));
      const auto [got, wanted] = std::mismatch(cells.begin(), cells.end(), right.begin());
      if (got != cells.end())
        return fail(Status::internal, "wrong result: plane {}, row {}, column {} is {} and not {}",
                    row / rows_, row % rows_, got - cells.begin(), *got, *wanted);
    }
    return {};
  }

 private:
  Result<std::vector<T>> read(const std::string& field, std::int64_t row) const {
    std::vector<T> cells(columns_);
    KERNPORT_TRY(simulation_.read_part(field, row * columns_, cells));
    return cells;
  }

  // The index that a read goes to, or -1 if it gives zero.
  std::int64_t source(std::int64_t index, std::int64_t extent) const {
    if (index >= 0 && index < extent) return index;
    return workload_.boundary == Boundary::periodic ? (index % extent + extent) % extent : -1;
  }

  Result<> add_neighbours(std::int64_t row, const Offset& offset, std::vector<T>& sums) {
    const std::int64_t i = source(row / rows_ + offset[0], planes_);
    const std::int64_t j = source(row % rows_ + offset[1], rows_);
    if (i < 0 || j < 0) return {};
    std::vector<T>& cells = known_rows_[i * rows_ + j];
    if (cells.empty()) {
      KERNPORT_LET(fetched, read("u", i * rows_ + j));
      cells = std::move(fetched);
    }
    for (std::int64_t column = 0; column < columns_; ++column)
      if (const std::int64_t k = source(column + offset[2], columns_); k >= 0)
        sums[column] += cells[k];
    return {};
  }

  // All values are positive, so starting each sum at zero changes no bit.
  Result<std::vector<T>> predict(std::int64_t row) {
    std::vector<T> cells(columns_);
    for (const Shell& shell : workload_.shells) {
      std::vector<T> sums(columns_);
      for (const Offset& offset : shell.offsets) KERNPORT_TRY(add_neighbours(row, offset, sums));
      for (std::int64_t column = 0; column < columns_; ++column)
        cells[column] += static_cast<T>(shell.weight) * sums[column];
    }
    if (workload_.boundary == Boundary::none) KERNPORT_TRY(keep_uncovered(row, cells));
    return cells;
  }

  Result<> keep_uncovered(std::int64_t row, std::vector<T>& cells) const {
    const auto inner = [radius = workload_.radius()](std::int64_t index, std::int64_t extent) {
      return index >= radius && index < extent - radius;
    };
    const bool inner_row =
        inner(row % rows_, rows_) && (workload_.rank == 2 || inner(row / rows_, planes_));
    KERNPORT_LET(kept, read("next", row));
    for (std::int64_t column = 0; column < columns_; ++column)
      if (!inner_row || !inner(column, columns_)) cells[column] = kept[column];
    return {};
  }

  const Workload& workload_;
  const Simulation& simulation_;
  std::int64_t planes_, rows_, columns_;
  std::map<std::int64_t, std::vector<T>> known_rows_;
};

// On fields that were all zero, a device that ran nothing would agree with the host.
template <class T>
Result<> check_step(const Workload& workload, const Simulation& simulation, const Shape& shape) {
  T first_cell[1];
  KERNPORT_TRY(simulation.read_part("u", 0, first_cell));
  if (first_cell[0] != 1)
    return fail(Status::internal, "wrong result: the seed left {} and not 1", first_cell[0]);
  return HostStep<T>(workload, simulation, shape).check();
}

}  // namespace

Result<Simulation> start(const Rig& rig, const Workload& workload, const Shape& shape,
                         const std::string& schedule, std::uint32_t fuse) {
  KERNPORT_LET(program, Program::parse(workload.text, workload.name));
  KERNPORT_LET(simulation, Simulation::create(program, shape, {rig.device, schedule, {}, fuse}));
  if (rig.tuning_seconds) KERNPORT_TRY(simulation.tune(*rig.tuning_seconds));
  KERNPORT_TRY(simulation.advance(0));
  return simulation;
}

Result<double> cells_updated(const Workload& workload, const Shape& shape) {
  const int margin = workload.boundary == Boundary::none ? 2 * workload.radius() : 0;
  double cells = 1;
  for (const std::int64_t extent : shape)
    cells *= static_cast<double>(std::max<std::int64_t>(extent - margin, 0));
  if (cells == 0) return refuse("the shape has no inner cells at radius {}", workload.radius());
  return cells;
}

Result<Figure> rate_of_steps(const Rig& rig, const Workload& workload,
                             const Simulation& simulation) {
  KERNPORT_LET(cells, cells_updated(workload, simulation.shape()));
  KERNPORT_LET(seconds,
               seconds_each(rig, [&](std::uint64_t steps) { return simulation.advance(steps); }));
  return Figure{cells / seconds / 1e9};
}

std::set<std::int64_t> sample_rows(std::int64_t planes, std::int64_t rows) {
  std::set<std::int64_t> chosen;
  for (const std::int64_t plane : {std::int64_t{0}, planes / 2, planes - 1})
    for (const std::int64_t row : {std::int64_t{0}, rows / 2, rows - 1})
      chosen.insert(plane * rows + row);
  // Scattered rows fall on different places in a schedule's tiles.
  std::minstd_rand scatter;
  for (int count = 0; count < 24; ++count) chosen.insert(scatter() % (planes * rows));
  return chosen;
}

Result<Figure> plain_rate(const Rig& rig, const Workload& workload, const Shape& shape,
                          const std::string& schedule) {
  KERNPORT_TRY(cells_updated(workload, shape));
  KERNPORT_LET(simulation, start(rig, workload, shape, schedule, 1));
  // The check comes first, since the timed steps smooth away the differences between neighbours.
  const auto check = workload.type == KERNPORT_F32 ? check_step<float> : check_step<double>;
  if (workload.is_stencil()) KERNPORT_TRY(check(workload, simulation, shape));
  KERNPORT_TRY(simulation.call("stir"));
  return rate_of_steps(rig, workload, simulation);
}

}  // namespace kernport::bench
