// libocloc runs in a child process, as the command ocloc. In ours it would print to standard
// output, replace the handlers of signals, and bring a second LLVM.
#include <fmt/core.h>

#include <array>
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/library.hpp>
#include <kernport/sdk/process.hpp>
#include <sstream>

#include "compilers.hpp"

namespace kernport::level_zero {
namespace {

// The front end wants a device too. This one has f64 and subgroups, and its SPIR-V suits any other,
// even one that is newer than the compiler.
constexpr const char* most_able_device = "pvc";

constexpr std::array chatter{"Build succeeded", "Compilation from IR", "Auto-detected target",
                             "Command was:"};

Result<Ocloc> find_ocloc() {
  const std::string chosen = sdk::environment("KERNPORT_OCLOC");
  if (chosen == "none") return sdk::fail(Status::not_found, "KERNPORT_OCLOC is 'none'");
  const auto found = sdk::find_programs(chosen.empty() ? "ocloc" : chosen);
  if (!found.empty()) return Ocloc{found.front()};
  return sdk::fail(Status::not_found, chosen.empty()
                                          ? "PATH has no ocloc"
                                          : "KERNPORT_OCLOC names no program: " + chosen);
}

// The option against chatter would silence the compiler's messages too.
std::string without_chatter(const std::string& output) {
  std::string log;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    const auto begins = [&](const char* start) { return line.starts_with(start); };
    if (!line.empty() && std::ranges::none_of(chatter, begins)) log.append(line).push_back('\n');
  }
  return log;
}

// Gives the first of `outputs` that ocloc has written.
Result<sdk::Compiled> run_ocloc(const Ocloc& ocloc, const sdk::Source& source, const char* input,
                                const char* mode, const std::string& architecture,
                                std::initializer_list<const char*> outputs) {
  KERNPORT_LET(directory, sdk::TemporaryDirectory::create());
  const std::filesystem::path& folder = directory->path();
  KERNPORT_TRY(sdk::write_file(folder / input, source.text));
  KERNPORT_LET(exit,
               sdk::run_process({sdk::text_of(ocloc.command), "compile", "-file",
                                 sdk::text_of(folder / input), mode, "-device", architecture,
                                 "-options", sdk::as_line(source.options), "-out_dir",
                                 sdk::text_of(folder), "-output", "result", "-output_no_suffix"}));
  for (const char* output : outputs) {
    if (Result<std::string> binary = sdk::read_file(folder / output); binary && exit.code == 0)
      return sdk::Compiled{std::move(*binary), without_chatter(exit.output)};
  }
  constexpr auto unknown_device = static_cast<std::uint8_t>(-33);
  if (static_cast<std::uint8_t>(exit.code) == unknown_device) {
    return sdk::fail(Status::bad_input, fmt::format("{} does not know the architecture '{}'",
                                                    sdk::text_of(ocloc.command), architecture));
  }
  return sdk::fail_to_compile(source, "ocloc", without_chatter(exit.output), exit.code);
}

}  // namespace

const Result<Ocloc>& Ocloc::find() { return sdk::once<find_ocloc>(); }

Result<std::string> Ocloc::identity() const { return sdk::fingerprint(command); }

Result<sdk::Compiled> Ocloc::to_spirv(const sdk::Source& source) const {
  return run_ocloc(*this, source, "source.cl", "-spv_only", most_able_device, {"result.spv"});
}

Result<sdk::Compiled> Ocloc::to_native(const sdk::Source& source,
                                       const std::string& architecture) const {
  return run_ocloc(*this, source, "source.spv", "-spirv_input", architecture,
                   {"result", "result.bin", "result.ar"});
}

}  // namespace kernport::level_zero
