#include "toolchain.hpp"

#include <fmt/core.h>

#include <kernport/sdk/boundary.hpp>
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/process.hpp>

#include "conventions.hpp"
#include "grid_barrier.hpp"
#include "instructions.hpp"
#include "machine.hpp"

namespace kernport::cpu {
namespace {

namespace fs = std::filesystem;
using Programs = std::vector<fs::path>;
using Words = std::vector<std::string>;

constexpr const char* instructions_header_name = "kernport/instructions.h";

// The first is the one to run. If it is a wrapper such as ccache, the others are what it runs.
Result<Programs> find_compiler() {
  if (const std::string chosen = sdk::environment("KERNPORT_CC"); !chosen.empty()) {
    if (Programs found = sdk::find_programs(chosen); !found.empty()) return found;
    return sdk::fail(Status::not_found,
                     fmt::format("KERNPORT_CC is '{}', but there is no such program: give the name "
                                 "or path of a C compiler, with no options",
                                 chosen));
  }
  for (const char* name : {"cc", "gcc", "clang"}) {
    if (Programs found = sdk::find_programs(name); !found.empty()) return found;
  }
  return sdk::fail(
      Status::not_found,
      fmt::format("the cpu backend needs {}, and none of cc, gcc and clang is on PATH: "
                  "install one, or set KERNPORT_CC",
                  conventions().wanted));
}

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

Words fixed_options(const std::string& architecture) {
  Words words = {"-O2", "-march=" + architecture, "-ffp-contract=off",
                 // Without it GCC takes 0.0 - (double)i for -(double)i, which is wrong at zero.
                 "-frounding-math", "-fno-math-errno", "-fno-strict-aliasing", "-pipe"};
  append(words, conventions().compiling);
  return words;
}

std::vector<sdk::Header> built_in_headers() {
  return {{"kernport/grid_barrier.h", grid_barrier_header},
          {instructions_header_name, conventions().prelude + instructions_header()}};
}

std::string replace_all(std::string text, std::string_view old, std::string_view replacement) {
  for (auto at = text.find(old); at != std::string::npos;
       at = text.find(old, at + replacement.size())) {
    text.replace(at, old.size(), replacement);
  }
  return text;
}

// The runs of the compiler that make one library.
struct Build {
  // Puts the source and its headers in a folder, and returns the words that compile them.
  [[nodiscard]] Result<Words> lay_out(const sdk::Source& source, const fs::path& folder) {
    const fs::path headers = folder / "include";
    const fs::path file = folder / "kernel.c";
    KERNPORT_TRY(sdk::write_headers(headers, built_in_headers()));
    KERNPORT_TRY(sdk::write_headers(headers, source.headers));
    KERNPORT_TRY(sdk::write_file(file, source.text));
    aliases.insert(aliases.end(),
                   {{sdk::text_of(file), source.name}, {sdk::text_of(headers / ""), ""}});

    Words words = fixed_options(architecture);
    append(words, {"-I", sdk::text_of(headers), "-include",
                   sdk::text_of(headers / instructions_header_name), sdk::text_of(file)});
    append(words, source.options);
    return words;
  }

  [[nodiscard]] Result<> run(Words command, std::string_view goal) {
    command.insert(command.begin(), program);
    sdk::log(KERNPORT_LOG_DEBUG, fmt::format("running {}", sdk::as_line(command)));
    KERNPORT_LET(exit, sdk::run_process(command));
    log += exit.output;
    for (const auto& [path, alias] : aliases) log = replace_all(std::move(log), path, alias);
    if (exit.code == 0) return {};
    if (exit.code < 0) {
      log += sdk::on_windows
                 ? fmt::format("{} crashed with {:#x}\n", program, static_cast<unsigned>(exit.code))
                 : fmt::format("{} was ended by signal {}\n", program, -exit.code);
    }
    return Failure(Error{Status::compile_failed, fmt::format("{} could not {}", program, goal),
                         exit.code, log});
  }

  // Compiles each source with its own options, and returns the words that link them.
  [[nodiscard]] Result<Words> compile_apart(std::span<const sdk::Source> sources,
                                            const fs::path& directory) {
    Words objects;
    Words options;
    for (const sdk::Source& source : sources) {
      const fs::path folder = directory / std::to_string(objects.size());
      KERNPORT_LET(words, lay_out(source, folder));
      objects.push_back(sdk::text_of(folder / "kernel.o"));
      aliases.emplace_back(objects.back(), source.name);
      append(words, {"-c", "-o", objects.back()});
      KERNPORT_TRY(run(std::move(words), "compile " + source.name));
      append(options, source.options);  // some may name libraries
    }
    append(objects, options);
    return objects;
  }

  std::string program;
  std::string architecture;
  std::string log = {};
  std::vector<std::pair<std::string, std::string>> aliases = {};  // what the log calls our files
};

}  // namespace

Result<std::string> toolchain_identity(const std::string& architecture) {
  KERNPORT_LET(programs, find_compiler());
  std::string identity = fmt::format("{} {}\n", sdk::as_line(fixed_options(architecture)),
                                     sdk::as_line(conventions().linking));
  for (const sdk::Header& header : built_in_headers()) identity += header.text;
  for (const fs::path& program : programs) {
    KERNPORT_LET(version, sdk::fingerprint(program));
    identity += version;
  }
  if (architecture == "native") identity += processor().identity;
  return identity;
}

Result<sdk::Compiled> build_library(const std::string& architecture,
                                    std::span<const sdk::Source> sources) {
  KERNPORT_LET(programs, find_compiler());
  KERNPORT_LET(directory, sdk::TemporaryDirectory::create());
  const fs::path library = directory->path() / conventions().library_name;
  const bool alone = sources.size() == 1;

  Build build{sdk::text_of(programs.front()), architecture};
  KERNPORT_LET(words, alone ? build.lay_out(sources.front(), directory->path())
                            : build.compile_apart(sources, directory->path()));
  append(words, conventions().linking);
  append(words, {"-shared", "-o", sdk::text_of(library)});
  KERNPORT_TRY(
      build.run(std::move(words), alone ? "compile " + sources.front().name : "link the sources"));
  KERNPORT_LET(binary, sdk::read_file(library));
  return sdk::Compiled{std::move(binary), std::move(build.log)};
}

}  // namespace kernport::cpu
