// kernport run. All that can be checked is checked before the first step.
#include <algorithm>
#include <kernport/files.hpp>
#include <numeric>

#include "checkpoints.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "platform/terminal.hpp"
#include "program_file.hpp"
#include "progress.hpp"
#include "ranks.hpp"
#include "series.hpp"
#include "support/scalar_text.hpp"
#include "support/text.hpp"
#include "values.hpp"

namespace kernport::command {
namespace {

constexpr std::uint64_t no_limit = INT64_MAX;

Result<std::vector<Assignment>> parse_inputs(const RunFlags& flags) {
  std::vector<Assignment> inputs;
  for (const std::string& text : flags.inputs) {
    KERNPORT_LET(input, parse_assignment(text, "--in", "u=start.npy"));
    if (std::ranges::count(inputs, input.name, &Assignment::name) != 0)
      return refuse("--in names field '{}' twice", input.name);
    inputs.push_back(input);
  }
  return inputs;
}

Result<std::vector<Output>> parse_outputs(const RunFlags& flags) {
  std::vector<Output> outputs;
  for (const std::string& text : flags.outputs) {
    KERNPORT_LET(output, parse_assignment(text, "--out", "u=end.npy"));
    outputs.push_back({output.name, output.value});
  }
  return outputs;
}

std::vector<kernport_scalar_info> with_states(std::vector<kernport_scalar_info> scalars,
                                              const Program& program) {
  std::ranges::copy(program.states(), std::back_inserter(scalars));
  return scalars;
}

Result<Shape> choose_shape(const RunFlags& flags, const Program& program,
                           const std::vector<Assignment>& inputs, std::uint64_t steps) {
  if (flags.resume) return shape_to_resume(flags, program, steps);
  if (flags.shape) return parse_shape(*flags.shape);
  for (const auto& [name, path] : inputs) {
    KERNPORT_LET(field, program.field(name));
    if (field.shaping == KERNPORT_SHAPED_BY_SIMULATION) return file_shape(program, name, path);
  }
  return refuse("the shape is not known: give --shape, or an input with --in{}",
                inputs.empty() ? "" : " that has no shape of its own");
}

// Those that fill in a `?`, or all others.
Result<> load_inputs(const Simulation& simulation, const std::vector<Assignment>& inputs,
                     bool give_shapes) {
  for (const auto& [name, path] : inputs) {
    KERNPORT_LET(field, simulation.program().field(name));
    if ((field.shaping == KERNPORT_SHAPED_BY_DATA) == give_shapes)
      KERNPORT_TRY(load_file(simulation, name, path));
  }
  return {};
}

Result<SimulationOptions> choose_options(const RunFlags& flags, const Program& program) {
  KERNPORT_LET(schedule, parse_schedule(flags.schedule));
  if (!flags.binary) return SimulationOptions{.schedule = schedule};
  KERNPORT_LET(device, Device::open({.features = program.info().features}));
  KERNPORT_LET(module, read_binary(*flags.binary, device));
  return SimulationOptions{device, schedule, module};
}

Result<> choose_parts(const RunFlags& flags, const Program& program, SimulationOptions& options) {
  if (!flags.parts || lower_case(*flags.parts) == "auto") return {};
  const Result<Shape> parts = parse_shape(*flags.parts);
  const auto is_count = [](std::int64_t count) { return count > 0 && count <= INT32_MAX; };
  if (!parts || parts->size() != program.info().rank || !std::ranges::all_of(*parts, is_count))
    return refuse("--parts needs a count for each of the grid's axes, as in 2x2, not '{}'",
                  *flags.parts);
  std::ranges::copy(*parts, options.parts.begin());
  return {};
}

// Such as "cpu: Xeon, the first of 4 ranks, in 2x2 parts".
std::string describe_devices(const Simulation& simulation, const kernport_team* team) {
  const Device device = simulation.device();
  std::string text = fmt::format("{}: {}", device.backend(), device.info().name);
  if (team == nullptr) return text;
  const kernport_simulation_info info = simulation.info();
  text += fmt::format(", the first of {} ranks, in ", team->members);
  for (std::uint32_t axis = 0; axis < info.rank; ++axis)
    text += fmt::format("{}{}", axis == 0 ? "" : "x", info.parts[axis]);
  return text + " parts";
}

Result<> apply_setting(const Simulation& simulation, const std::string& text, bool is_resumed) {
  KERNPORT_LET(setting, parse_assignment(text, "--set", "alpha=0.2"));
  // For a state it gives the first value, which lies in the past.
  const auto states = simulation.program().states();
  if (is_resumed && std::ranges::count(states, setting.name, &kernport_scalar_info::name) > 0) {
    tell_line(fmt::format("--set {} is passed over: the checkpoint has that state", text));
    return {};
  }
  const auto scalars = with_states(simulation.program().parameters(), simulation.program());
  const auto found = std::ranges::find(scalars, setting.name, &kernport_scalar_info::name);
  // The library's refusal suggests the nearest name.
  if (found == scalars.end()) return simulation.set(setting.name, 0.0);
  KERNPORT_LET(value, parse_setting(setting, found->type));
  return simulation.set(setting.name, value);
}

// The command line of the first run still serves, so its inputs are no mistake.
Result<> resume_from(const std::string& directory, const Simulation& simulation,
                     std::vector<Assignment>& inputs) {
  for (const Assignment& input : inputs) KERNPORT_TRY(simulation.program().field(input.name));
  KERNPORT_TRY(restore(simulation, directory));
  tell_line(fmt::format("resumed from '{}' after step {}", directory, simulation.iteration()));
  for (const auto& [name, path] : std::exchange(inputs, {}))
    tell_line(fmt::format("--in {}={} is passed over: the checkpoint has that field", name, path));
  return {};
}

Result<> tune(const Simulation& simulation, double budget) {
  const auto begun = std::chrono::steady_clock::now();
  Bar bar;
  KERNPORT_TRY(simulation.tune(budget, [&](std::uint64_t done, std::uint64_t total) {
    bar.draw(done, total, "tuning");
    return true;
  }));
  bar.erase();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begun;
  tell_line(fmt::format("tuned in {}", duration_text(taken.count())));
  return {};
}

Result<> run_steps(const Simulation& simulation, std::uint64_t steps, const Series& series,
                   Checkpoints& checkpoints) {
  const Shape shape = simulation.shape();
  ProgressMeter meter(std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<double>()),
                      steps == no_limit ? 0 : steps - simulation.iteration());
  std::optional<std::uint64_t> reported;
  bool is_stopping = false;
  Result<> result =
      series.run(simulation, steps, checkpoints, [&](std::uint64_t done, std::uint64_t) {
        // A long loop reports one step again and again.
        if (std::exchange(reported, done) != done) meter.update(done);
        if (!checkpoints.are_on() || !platform::is_interrupted()) return true;
        meter.erase_bar();
        if (!std::exchange(is_stopping, true))
          tell_line("stopping with a checkpoint; a second signal ends the run at once");
        return false;
      });
  meter.erase_bar();
  if (result) tell_line(meter.summary(simulation.info().fused_steps));
  return result;
}

Result<> print_scalars(const Simulation& simulation) {
  const Program program = simulation.program();
  std::string lines;
  for (const kernport_scalar_info& scalar : with_states(program.reductions(), program)) {
    const auto value = simulation.get_scalar(scalar.name);
    const bool never_ran = !value && value.error().status == Status::bad_input;
    if (never_ran) continue;
    if (!value) return Failure(value.error());
    lines += fmt::format("{} = {}\n", scalar.name, shortest_text(*value));
  }
  return print(lines);
}

}  // namespace

Result<> run(const RunFlags& flags) {
  KERNPORT_LET(team, join_ranks());
  KERNPORT_LET(steps, parse_steps(flags.steps.value_or("1")));
  KERNPORT_LET(budget, parse_budget(flags.tune.value_or("true")));
  KERNPORT_LET(inputs, parse_inputs(flags));
  KERNPORT_LET(outputs, parse_outputs(flags));
  KERNPORT_LET(checkpoints, Checkpoints::parse(flags));
  KERNPORT_LET(program, read_program(flags.file));
  if (!flags.steps && program.info().ends_by_itself) steps = no_limit;
  KERNPORT_LET(series, Series::parse(flags.out_every, program, outputs, steps));
  KERNPORT_LET(shape, choose_shape(flags, program, inputs, steps));

  KERNPORT_LET(options, choose_options(flags, program));
  KERNPORT_TRY(choose_parts(flags, program, options));
  options.team = team;
  KERNPORT_LET(simulation, Simulation::create(program, shape, options));
  if (flags.resume) KERNPORT_TRY(resume_from(*flags.resume, simulation, inputs));
  for (const std::string& setting : flags.settings)
    KERNPORT_TRY(apply_setting(simulation, setting, flags.resume.has_value()));
  KERNPORT_TRY(load_inputs(simulation, inputs, true));
  KERNPORT_TRY(checkpoints.open(simulation));  // first, since outputs may lie in its directory
  KERNPORT_TRY(check_files(simulation, outputs));
  KERNPORT_TRY(series.check(simulation));
  KERNPORT_TRY(load_inputs(simulation, inputs, false));

  tell_line(describe_devices(simulation, team));
  if (flags.tune) KERNPORT_TRY(tune(simulation, budget));
  KERNPORT_TRY(run_steps(simulation, steps, series, checkpoints));

  // Results that can be delivered are, even if others cannot be.
  Result<> printed = print_scalars(simulation);
  KERNPORT_TRY(platform::without_interruption([&] { return save_files(simulation, outputs); }));
  return printed;
}

}  // namespace kernport::command
