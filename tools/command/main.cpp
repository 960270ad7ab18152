// The kernport command: its flags, and its exit statuses.
#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <kernport/runtime.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "platform/terminal.hpp"
#include "ranks.hpp"
#include "values.hpp"

namespace kernport::command {
namespace {

// A flag that may be given several times, with one value each time.
void add_list(CLI::App& command, const char* flag, std::vector<std::string>& values,
              const char* form, const char* help) {
  command.add_option(flag, values, help)->allow_extra_args(false)->option_text(form);
}

void add_file(CLI::App& command, std::string& file) {
  command.add_option("FILE", file, "The program, or - for standard input")
      ->required()
      ->option_text(" ");
}

template <class Path>
CLI::Option* add_path(CLI::App& command, const char* flag, Path& path, const char* help) {
  return command.add_option(flag, path, help)->transform(with_home);
}

void add_schedule(CLI::App& command, ScheduleFlags& flags) {
  command.add_option("--fuse", flags.fuse, "Steps in one sweep, or off (default: auto)")
      ->option_text("auto|N");
  command.add_option("--schedule", flags.text, "The schedule of every kernel")->option_text("S");
}

CLI::Option* add_json(CLI::App& command, bool& json) {
  return command.add_flag("--json", json, "Print JSON");
}

void declare(CLI::App& command, RunFlags& flags) {
  add_file(command, flags.file);
  command.add_option("--shape", flags.shape, "Such as 64x64 (default: that of the inputs)")
      ->option_text("SHAPE");
  command
      .add_option("--steps", flags.steps, "How often `step` runs (default: 1, or until it ends)")
      ->option_text("N");
  add_list(command, "--in", flags.inputs, "FIELD=FILE", "Load a field from a .npy or .png file");
  add_list(command, "--set", flags.settings, "NAME=VALUE", "Change a parameter or a state");
  add_list(command, "--out", flags.outputs, "NAME=FILE",
           "Save a field (.npy, .vti, .png) or a record (.npy, .csv)");
  command.add_option("--out-every", flags.out_every, "Also save numbered outputs, every N steps")
      ->option_text("N");
  add_path(command, "--checkpoint", flags.checkpoint, "Save all state at the end, and on Ctrl-C")
      ->option_text("DIR");
  command.add_option("--checkpoint-every", flags.checkpoint_every, "And every N steps")
      ->option_text("N");
  add_path(command, "--resume", flags.resume, "Go on from a checkpoint, to --steps in all")
      ->option_text("DIR");
  command
      .add_option("--parts", flags.parts,
                  "How MPI ranks split the grid, such as 2x2 (default: auto)")
      ->option_text("PARTS");
  add_schedule(command, flags.schedule);
  command.add_flag("--tune", flags.tune,
                   "Find and remember the best schedule; --tune=S: in S seconds");
  add_path(command, "--binary", flags.binary, "Run what `compile` wrote, and compile nothing")
      ->option_text("FILE");
}

void declare(CLI::App& command, ExplainFlags& flags) {
  add_file(command, flags.file);
  command.add_option("--shape", flags.shape, "Such as 64x64 (default: a large grid)")
      ->option_text("SHAPE");
  command.add_option("--steps", flags.steps, "How often `step` runs (default: a million times)")
      ->option_text("N");
  add_schedule(command, flags.schedule);
}

void declare(CLI::App& command, DevicesFlags& flags) {
  command.add_flag("--verbose", flags.verbose, "Also show limits, free memory and capabilities");
  add_json(command, flags.json);
}

void declare(CLI::App& command, SourceFlags& flags) {
  add_file(command, flags.file);
  command.add_option("--backend", flags.backend, "The backend to generate for")
      ->required()
      ->option_text("B");
  command.add_option("--arch", flags.architecture, "The architecture (default: the backend's)")
      ->option_text("A");
  add_schedule(command, flags.schedule);
}

void declare(CLI::App& command, EmitFlags& flags) {
  declare(command, flags.source);
  add_path(command, "--binary", flags.binary, "Also compile that source, for the vendor's tools")
      ->option_text("OUT");
}

void declare(CLI::App& command, CompileFlags& flags) {
  declare(command, flags.source);
  add_path(command, "-o,--output", flags.output, "The binary to write")
      ->required()
      ->option_text("OUT");
}

void declare(CLI::App& command, EmbedFlags& flags) {
  add_file(command, flags.file);
  add_list(command, "--for", flags.targets, "B[:A]", "Embed a binary for this backend");
  command.add_option("--schedule", flags.schedule, "The schedule of every kernel in them")
      ->option_text("S");
  command
      .add_option("--namespace", flags.outer_namespace, "Holds the program's (default: kernels)")
      ->option_text("NAME");
  add_path(command, "-o,--output", flags.output, "Write STEM.hpp and STEM.cpp")
      ->required()
      ->option_text("STEM");
}

void declare(CLI::App& command, CacheFlags& flags) {
  command.add_subcommand("clear", "Remove every entry")
      ->excludes(add_json(command, flags.json))
      ->callback([&flags] { flags.clear = true; });
}

void declare(CLI::App& command, ConformFlags& flags) {
  add_json(command, flags.json);
  command.add_option("--only", flags.only, "Run the checks whose names hold this")
      ->option_text("TEXT");
}

void declare(CLI::App& command, BenchFlags& flags) {
  add_json(command, flags.json);
  add_list(command, "--only", flags.only, "TEXT", "Measure the rows whose names hold this");
  command.add_option("--shape", flags.shape, "Measure the stencils of this rank, at this shape")
      ->option_text("SHAPE");
  add_list(command, "--schedule", flags.schedules, "S", "Measure the stencils with this schedule");
  add_list(command, "--boundary", flags.boundaries, "RULE", "Only periodic, constant or none");
  command.add_flag("--tune", flags.tune, "Tune each row first; --tune=S: in S seconds");
}

template <class Flags>
void add_command(CLI::App& app, const char* name, const char* help,
                 Result<> (*function)(const Flags&), Result<>& result) {
  const auto flags = std::make_shared<Flags>();
  CLI::App& command = *app.add_subcommand(name, help);
  command.get_help_ptr()->ignore_case();
  declare(command, *flags);
  command.callback([=, &result] { result = function(*flags); });
}

// CLI11 would report a misspelt word only as a missing command or a missing value.
Failure wrong_call(const CLI::App& app, const CLI::ParseError& error) {
  const auto chosen = app.get_subcommands();
  const auto unknown = app.remaining(true);
  std::string cause =
      unknown.empty() ? error.what() : fmt::format("unexpected argument '{}'", unknown.front());
  // Word processors make these of two hyphens.
  for (const char* const dash : {"\u2013", "\u2014", "\u2212"})
    if (!unknown.empty() && unknown.front().starts_with(dash))
      cause += ", which starts with a long dash in place of '--'";
  return refuse("{}; see 'kernport {}--help'", cause,
                chosen.empty() ? "" : chosen.front()->get_name() + " ");
}

Result<> dispatch(std::vector<std::string> arguments) {
  CLI::App app("Runs stencil programs on CPUs and GPUs.", "kernport");
  app.footer("KERNPORT_BACKEND and KERNPORT_DEVICE choose the device.");
  app.require_subcommand(1);
  app.ignore_case();
  app.option_defaults()->ignore_case();
  app.get_help_ptr()->ignore_case();
  app.set_version_flag("--version", fmt::format("kernport {}", version()), "Print the version");

  Result<> result;
  add_command(app, "run", "Run a program", run, result);
  add_command(app, "explain", "Say which schedules a run would take, and why", explain, result);
  add_command(app, "devices", "List the plugins and their devices", devices, result);
  add_command(app, "emit", "Print the generated source, with no need of a device", emit, result);
  add_command(app, "compile", "Compile a program ahead of time", compile, result);
  add_command(app, "embed", "Make C++ that holds a program and its binaries", embed, result);
  add_command(app, "cache", "List or clear the cache of kernels and tuned schedules", cache,
              result);
  add_command(app, "conform", "Check that a plugin keeps its promises", conform, result);
  add_command(app, "bench", "Measure the device", bench, result);
  // A script with Windows' line ends leaves this.
  if (!arguments.empty() && arguments.back().ends_with('\r')) arguments.back().pop_back();
  std::reverse(arguments.begin(), arguments.end());  // as CLI11 wants them
  try {
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    return print(app.help());
  } catch (const CLI::CallForVersion&) {
    return print(app.version() + "\n");
  } catch (const CLI::ParseError& error) {
    return wrong_call(app, error);
  }
  return result;
}

Result<> dispatch_and_catch(int argc, char** argv) {
  try {
    return dispatch(platform::program_arguments(argc, argv));
  } catch (const std::bad_alloc&) {
    return Failure(Error{Status::out_of_memory, "out of memory"});
  } catch (const std::exception& exception) {
    return Failure(Error{Status::internal, exception.what()});
  }
}

void show(const Error& error) {
  // Editors look for a mistake's file:line:column at the start of the line.
  if (error.message.find(": error: ") == std::string::npos) tell("kernport: ");
  tell_line(error.message);
  tell_line(error.log);
}

int exit_status(Status status) {
  switch (status) {
    case Status::bad_input: return 2;
    case Status::not_found:
    case Status::unsupported: return 3;
    default: return 1;
  }
}

}  // namespace
}  // namespace kernport::command

int main(int argc, char** argv) {
  using namespace kernport::command;
  kernport::platform::prepare_standard_streams();
  const kernport::Result<> result = conclude_with_ranks(dispatch_and_catch(argc, argv));
  if (!result) show(result.error());
  leave_ranks();
  kernport::platform::end_if_interrupted();
  return result ? 0 : exit_status(result.error().status);
}
