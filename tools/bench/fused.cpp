#include "bench/fused.hpp"

#include <functional>
#include <numeric>

#include "support/fail.hpp"

namespace kernport::bench {
namespace {

// More than one sweep can hold, and too few to smooth away the differences between neighbours.
constexpr std::uint64_t checked_steps = 67;

std::uint64_t cells_in(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies());
}

// Auto fuses once it is asked for enough steps to repay the compiling, so this asks, and stops.
Result<> announce_long_run(const Simulation& simulation) {
  Result<> stopped = simulation.advance(1'000'000, [](auto, auto) { return false; });
  return !stopped && stopped.error().status != Status::cancelled ? stopped : Result<>();
}

Result<> check_against_plain(const Rig& rig, const Workload& workload, const Simulation& fused) {
  KERNPORT_LET(plain, start({rig.device}, workload, fused.shape(), "", 1));
  // Auto times both ways before it settles, which takes many steps of a small grid.
  const std::uint64_t settling = cells_in(fused.shape()) < 1 << 24 ? 500 : 0;
  for (const Simulation& simulation : {fused, plain}) {
    KERNPORT_TRY(simulation.advance(settling));
    KERNPORT_TRY(simulation.call("stir"));
    KERNPORT_TRY(simulation.advance(checked_steps));
  }
  return check_same_bits(fused, plain);
}

Result<std::uint64_t> count_fused(const Simulation& simulation, std::uint64_t steps) {
  const std::uint64_t before = simulation.info().fused_steps;
  KERNPORT_TRY(simulation.advance(steps));
  return simulation.info().fused_steps - before;
}

// The shortest run that fuses has one sweep, and perhaps a plain step.
Result<std::uint64_t> steps_a_sweep(const Simulation& simulation) {
  KERNPORT_LET(multiple, count_fused(simulation, checked_steps));
  for (std::uint64_t steps = 2; steps <= multiple; ++steps) {
    if (multiple % steps != 0) continue;
    KERNPORT_LET(fused, count_fused(simulation, steps + 1));
    if (fused > 0) return fused;
  }
  return 1;
}

}  // namespace

Result<> check_same_bits(const Simulation& fused, const Simulation& plain) {
  const std::uint64_t cells = cells_in(plain.shape());
  const std::uint64_t chunk = std::min<std::uint64_t>(cells, 1 << 22);
  for (const kernport_field_info& field : plain.program().fields()) {
    const std::uint64_t size = kernport_type_size(field.type);
    std::vector<unsigned char> got(chunk * size), wanted(chunk * size);
    for (std::uint64_t first = 0; first < cells; first += chunk) {
      const std::uint64_t count = std::min(chunk, cells - first);
      KERNPORT_TRY(fused.read_part(field.name, first, {field.type, got.data(), count}));
      KERNPORT_TRY(plain.read_part(field.name, first, {field.type, wanted.data(), count}));
      if (got == wanted) continue;
      const auto byte = std::mismatch(got.begin(), got.end(), wanted.begin()).first - got.begin();
      return fail(Status::internal, "wrong result: fused and plain steps differ in cell {} of '{}'",
                  first + byte / size, field.name);
    }
  }
  return {};
}

Result<Figure> fused_rate(const Rig& rig, const Workload& workload, const Shape& shape,
                          const std::string& schedule) {
  KERNPORT_LET(cells, cells_updated(workload, shape));
  KERNPORT_LET(simulation, start(rig, workload, shape, schedule, 0));
  KERNPORT_TRY(announce_long_run(simulation));
  KERNPORT_TRY(check_against_plain(rig, workload, simulation));
  KERNPORT_LET(depth, steps_a_sweep(simulation));

  // Long enough that the closing step weighs little, as in the runs that are worth fusing.
  constexpr double least_sweeps = 8;
  std::uint64_t steps = 0;
  const auto run_sweeps = [&](double sweeps) {
    steps = static_cast<std::uint64_t>(std::max(sweeps, least_sweeps)) * depth + 1;
    return simulation.advance(steps);
  };
  KERNPORT_LET(shortest, seconds_of([&] { return run_sweeps(least_sweeps); }));
  const double sweeps = least_sweeps * 4 * rig.sample_seconds / shortest;
  KERNPORT_LET(seconds, median_seconds_of([&] { return run_sweeps(sweeps); }));
  return Figure{cells * static_cast<double>(steps) / seconds / 1e9, depth, steps};
}

}  // namespace kernport::bench
