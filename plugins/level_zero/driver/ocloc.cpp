// libocloc takes a command line, with its files in memory.
#include <fmt/core.h>

#include <array>
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/process.hpp>
#include <mutex>

#include "compilers.hpp"

namespace kernport::level_zero {
namespace {

constexpr int unknown_device = -33;

// The front end wants a device too. This one has f64 and subgroups, and its SPIR-V suits any other,
// even one that is newer than the library.
constexpr const char* most_able_device = "pvc";

}  // namespace

const Result<Ocloc>& Ocloc::find() { return sdk::once<load>(); }

Result<Ocloc> Ocloc::load() {
  const std::string chosen = sdk::environment("KERNPORT_OCLOC");
  if (chosen == "none") return sdk::fail(Status::not_found, "KERNPORT_OCLOC is 'none'");
  KERNPORT_LET(opened, sdk::Library::open_for_good(chosen.empty() ? "libocloc.so" : chosen));
  Ocloc ocloc(std::move(opened));
  if (ocloc.missing == nullptr) return ocloc;
  return sdk::fail(Status::not_found,
                   fmt::format("{} has no {}", ocloc.library.location(), ocloc.missing));
}

Result<std::string> Ocloc::identity() const { return sdk::fingerprint(library.location()); }

Result<sdk::Compiled> Ocloc::to_spirv(const sdk::Source& source) const {
  return run(source, "source.cl", most_able_device, "-spv_only");
}

Result<sdk::Compiled> Ocloc::to_native(const sdk::Source& source,
                                       const std::string& architecture) const {
  return run(source, "source.spv", architecture, "-spirv_input");
}

Result<sdk::Compiled> Ocloc::run(const sdk::Source& source, const char* input,
                                 const std::string& architecture, const char* mode) const {
  const bool is_text = std::string_view(input).ends_with(".cl");
  const std::string options = sdk::as_line(source.options);
  std::array arguments{"ocloc",
                       "compile",
                       "-q",
                       "-file",
                       input,
                       mode,
                       "-device",
                       architecture.c_str(),
                       "-options",
                       options.c_str(),
                       "-output",
                       "result",
                       "-output_no_suffix"};
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(source.text.c_str());
  const std::uint64_t size = source.text.size() + (is_text ? 1 : 0);  // text is given with its zero

  std::uint32_t count = 0;
  std::uint8_t** files = nullptr;
  std::uint64_t* sizes = nullptr;
  char** names = nullptr;
  static std::mutex one_at_a_time;  // it replaces the handlers of signals while it works
  const std::lock_guard lock(one_at_a_time);
  const int code = invoke_(arguments.size(), arguments.data(), 1, &bytes, &size, &input, 0, nullptr,
                           nullptr, nullptr, &count, &files, &sizes, &names);
  sdk::Compiled compiled;
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::string_view name = names[index];
    const std::string_view file(reinterpret_cast<const char*>(files[index]), sizes[index]);
    if (name == "stdout.log") {
      compiled.log = file.substr(0, file.find('\0'));
    } else if (is_text ? name.ends_with(".spv")
                       : file.starts_with("\177ELF") || file.starts_with("!<arch>")) {
      compiled.binary = file;
    }
  }
  free_output_(&count, &files, &sizes, &names);

  if (code == 0 && !compiled.binary.empty()) return compiled;
  if (code == unknown_device) {
    return Failure(Error{
        Status::bad_input,
        fmt::format("{} does not know the architecture '{}'", library.location(), architecture),
        code, std::move(compiled.log)});
  }
  return sdk::fail_to_compile(source, "ocloc", std::move(compiled.log), code);
}

}  // namespace kernport::level_zero
