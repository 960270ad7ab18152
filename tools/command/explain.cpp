// kernport explain.
#include <array>

#include "commands.hpp"
#include "console.hpp"
#include "program_file.hpp"
#include "values.hpp"

namespace kernport::command {
namespace {

// One that outgrows any cache.
Shape large_shape(std::uint32_t rank) {
  constexpr std::array<std::int64_t, KERNPORT_MAX_RANK> sides = {1 << 26, 8192, 512, 96};
  Shape shape(rank, sides[rank - 1]);
  return shape;
}

std::string_view assumptions(const ExplainFlags& flags) {
  if (flags.shape) return flags.steps ? "" : "Assuming a long run: --steps names yours.\n";
  return flags.steps ? "Assuming a large grid: --shape names yours.\n"
                     : "Assuming a large grid and a long run: --shape and --steps name yours.\n";
}

}  // namespace

Result<> explain(const ExplainFlags& flags) {
  KERNPORT_LET(steps, parse_steps(flags.steps.value_or("1e6")));
  KERNPORT_LET(schedule, parse_schedule(flags.schedule));
  KERNPORT_LET(program, read_program(flags.file));
  KERNPORT_LET(shape, flags.shape ? parse_shape(*flags.shape) : large_shape(program.info().rank));
  KERNPORT_LET(simulation, Simulation::create(program, shape, {.schedule = schedule}));
  KERNPORT_LET(text, simulation.explain(steps));
  return print(fmt::format("{}{}", assumptions(flags), text));
}

}  // namespace kernport::command
