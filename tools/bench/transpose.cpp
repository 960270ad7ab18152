#include "bench/transpose.hpp"

#include "bench/stencil.hpp"
#include "support/fail.hpp"

namespace kernport::bench {
namespace {

Result<> check_transposed(const Simulation& simulation, const Shape& shape) {
  std::vector<float> cells(shape[0]);
  for (std::int64_t row = 0; row < shape[1]; ++row) {
    KERNPORT_TRY(simulation.read_part("b", row * shape[0], cells));
    for (std::int64_t column = 0; column < shape[0]; ++column) {
      const auto wanted = static_cast<float>(1 + (column * shape[1] + row) % transposed_values);
      if (cells[column] != wanted)
        return fail(Status::internal, "wrong result: row {}, column {} is {} and not {}", row,
                    column, cells[column], wanted);
    }
  }
  return {};
}

}  // namespace

Result<Figure> transpose_rate(const Rig& rig, const Workload& workload, const Shape& shape) {
  KERNPORT_LET(simulation, start(rig, workload, shape, "", 1));
  KERNPORT_TRY(simulation.advance(1));
  KERNPORT_TRY(check_transposed(simulation, shape));
  return rate_of_steps(rig, workload, simulation);
}

}  // namespace kernport::bench
