// Clang writes LLVM's bitcode, and llvm-spirv translates that. Optimising is left to the driver.
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/library.hpp>
#include <kernport/sdk/process.hpp>

#include "compilers.hpp"

namespace kernport::level_zero {
namespace {

// Distributions install several versions side by side, with the number as a suffix.
Result<Clang> find_clang() {
  constexpr int newest = 30;
  constexpr int oldest = 14;
  for (int version = newest; version >= oldest - 1; --version) {
    const std::string suffix = version >= oldest ? "-" + std::to_string(version) : "";
    const auto translators = sdk::find_programs("llvm-spirv" + suffix);
    if (translators.empty()) continue;
    const auto compilers = sdk::find_programs("clang" + suffix);
    if (!compilers.empty()) return Clang{compilers.front(), translators.front()};
  }
  return sdk::fail(Status::not_found, "PATH has no clang and llvm-spirv of one version");
}

}  // namespace

const Result<Clang>& Clang::find() { return sdk::once<find_clang>(); }

Result<std::string> Clang::identity() const {
  KERNPORT_LET(first, sdk::fingerprint(clang));
  KERNPORT_LET(second, sdk::fingerprint(translator));
  return first + second;
}

Result<sdk::Compiled> Clang::to_spirv(const sdk::Source& source) const {
  KERNPORT_LET(directory, sdk::TemporaryDirectory::create());
  const std::string text = sdk::text_of(directory->path() / "source.cl");
  const std::string bitcode = sdk::text_of(directory->path() / "source.bc");
  const std::string spirv = sdk::text_of(directory->path() / "source.spv");
  KERNPORT_TRY(sdk::write_file(sdk::path_from(text), source.text));

  // Only the full header declares Intel's functions. With -O0, the driver could inline nothing.
  std::vector<std::string> compile{sdk::text_of(clang),
                                   "--target=spir64",
                                   "-cl-std=CL1.2",
                                   "-cl-no-stdinc",
                                   "-include",
                                   "opencl-c.h",
                                   "-O2",
                                   "-Xclang",
                                   "-disable-llvm-passes",
                                   "-emit-llvm",
                                   "-c",
                                   text,
                                   "-o",
                                   bitcode};
  if (clang.stem() == "clang-15")  // its translator cannot yet read what it writes by default
    compile.insert(compile.end(), {"-Xclang", "-no-opaque-pointers"});
  compile.insert(compile.end(), source.options.begin(), source.options.end());
  const std::vector<std::string> translate{sdk::text_of(translator),
                                           "--spirv-max-version=1.2",
                                           "--spirv-ext=+SPV_INTEL_subgroups",
                                           bitcode,
                                           "-o",
                                           spirv};

  std::string log;
  for (const auto& [tool, command] : {std::pair("clang", compile), {"llvm-spirv", translate}}) {
    KERNPORT_LET(exit, sdk::run_process(command));
    log += exit.output;
    if (exit.code != 0) return sdk::fail_to_compile(source, tool, std::move(log), exit.code);
  }
  KERNPORT_LET(binary, sdk::read_file(sdk::path_from(spirv)));
  return sdk::Compiled{std::move(binary), std::move(log)};
}

}  // namespace kernport::level_zero
