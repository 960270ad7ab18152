#include "bench/overheads.hpp"

#include "support/fail.hpp"

namespace kernport::bench {
namespace {

// The time of a step, and the simulation after them all.
Result<std::pair<double, Simulation>> time_steps(const Rig& rig, std::string_view text,
                                                 std::int64_t cells) {
  KERNPORT_LET(program, Program::parse(text));
  KERNPORT_LET(simulation, Simulation::create(program, {cells}, {.device = rig.device, .fuse = 1}));
  KERNPORT_LET(seconds,
               seconds_each(rig, [&](std::uint64_t steps) { return simulation.advance(steps); }));
  return std::pair(seconds, simulation);
}

// For work that is too slow to need repeating within a sample.
template <class Work>
Result<double> warm_seconds_of(Work work) {
  KERNPORT_TRY(work());
  return median_seconds_of(work);
}

}  // namespace

Result<double> copy_seconds(const Rig& rig, std::uint64_t bytes) {
  KERNPORT_LET(queue, rig.device.queue());
  KERNPORT_LET(from, rig.device.allocate(bytes));
  KERNPORT_LET(to, rig.device.allocate(bytes));
  KERNPORT_TRY(queue.fill(from, 0, bytes, 0.1));
  return seconds_each(rig, [&](std::uint64_t count) -> Result<> {
    while (count-- > 0) KERNPORT_TRY(queue.copy(to, 0, from, 0, bytes));
    return queue.finish();
  });
}

Result<double> sum_seconds(const Rig& rig, std::int64_t cells) {
  constexpr std::string_view text = R"(
    field u : f32[1]
    kernel seed { u = 1 + index(0) % 2 }
    kernel add { reduce total = sum(u) }
    init { seed }
    step { add })";
  KERNPORT_LET(timed, time_steps(rig, text, cells));
  KERNPORT_LET(total, timed.second.get("total"));
  const auto odd_cells = cells / 2;
  const auto exact = static_cast<double>(cells + odd_cells);
  if (!(std::abs(total - exact) <= 1e-5 * exact))
    return fail(Status::internal, "wrong result: the sum is {} and not {}", total, exact);
  return timed.first;
}

Result<double> launch_seconds(const Rig& rig) {
  KERNPORT_LET(timed, time_steps(rig, "field u : u32[1]; kernel count { u += 1 }", 32));
  const Simulation& simulation = timed.second;
  KERNPORT_LET(counts, simulation.read<std::uint32_t>("u"));
  if (counts.back() != simulation.iteration())
    return fail(Status::internal, "wrong result: {} launches ran and not {}", counts.back(),
                simulation.iteration());
  return timed.first;
}

Result<double> pool_seconds(const Rig& rig) {
  return seconds_each(rig, [&](std::uint64_t count) -> Result<> {
    while (count-- > 0) KERNPORT_TRY(rig.device.allocate(64 << 20));
    return {};
  });
}

Result<double> generator_seconds(const Rig& rig, const Workload& workload) {
  KERNPORT_LET(compiler, rig.device.compiler());
  return warm_seconds_of([&]() -> Result<std::string> {
    KERNPORT_LET(program, Program::parse(workload.text));
    return program.emit(compiler);
  });
}

Result<double> first_launch_seconds(const Rig& rig, const Workload& workload) {
  return warm_seconds_of([&]() -> Result<Simulation> {
    KERNPORT_LET(program, Program::parse(workload.text));
    KERNPORT_LET(simulation, Simulation::create(program, Shape(workload.rank, 32), {rig.device}));
    KERNPORT_TRY(simulation.call("sweep"));
    return simulation;
  });
}

}  // namespace kernport::bench
