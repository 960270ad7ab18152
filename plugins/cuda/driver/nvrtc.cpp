#include "nvrtc.hpp"

#include <fmt/core.h>
#include <nvrtc.h>

#include <charconv>
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/library.hpp>

#include "shared/cuda_family/program.hpp"

namespace kernport::cuda {
namespace {

namespace fs = std::filesystem;

struct Nvrtc : sdk::Symbols {
  KERNPORT_SYMBOL(nvrtcVersion);
  KERNPORT_SYMBOL(nvrtcGetErrorString);
  KERNPORT_SYMBOL(nvrtcGetNumSupportedArchs);
  KERNPORT_SYMBOL(nvrtcGetSupportedArchs);
  KERNPORT_SYMBOL(nvrtcCreateProgram);
  KERNPORT_SYMBOL(nvrtcDestroyProgram);
  KERNPORT_SYMBOL(nvrtcAddNameExpression);
  KERNPORT_SYMBOL(nvrtcCompileProgram);
  KERNPORT_SYMBOL(nvrtcGetLoweredName);
  KERNPORT_SYMBOL(nvrtcGetProgramLogSize);
  KERNPORT_SYMBOL(nvrtcGetProgramLog);
  KERNPORT_SYMBOL(nvrtcGetCUBINSize);
  KERNPORT_SYMBOL(nvrtcGetCUBIN);
  KERNPORT_SYMBOL(nvrtcGetPTXSize);
  KERNPORT_SYMBOL(nvrtcGetPTX);

  [[nodiscard]] Result<> check(nvrtcResult code) const {
    if (code == NVRTC_SUCCESS) return {};
    return sdk::fail(
        code == NVRTC_ERROR_OUT_OF_MEMORY ? Status::out_of_memory : Status::vendor_failed,
        fmt::format("NVRTC failed: {}", nvrtcGetErrorString(code)), code);
  }
};

// NVRTC asks the loader for this library by name, which fails outside the loader's own directories
// unless it is loaded already.
Result<> load_builtins(const Nvrtc& nvrtc, const fs::path& directory) {
  int major = 0;
  int minor = 0;
  KERNPORT_TRY(nvrtc.check(nvrtc.nvrtcVersion(&major, &minor)));
  const std::string name = sdk::on_windows
                               ? fmt::format("nvrtc-builtins64_{}{}.dll", major, minor)
                               : fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
  if (sdk::Library::open_for_good(sdk::text_of(directory / name)) ||
      sdk::Library::open_for_good(name)) {
    return {};
  }
  return sdk::fail(Status::not_found, fmt::format("NVRTC needs {}, which is not beside it in {}",
                                                  name, sdk::text_of(directory)));
}

// The architecture to give to NVRTC.
Result<std::string> choose_target(const Nvrtc& nvrtc, const std::string& architecture) {
  KERNPORT_LET(wanted, compute_capability(architecture));
  int count = 0;
  KERNPORT_TRY(nvrtc.check(nvrtc.nvrtcGetNumSupportedArchs(&count)));
  std::vector<int> known(count);
  KERNPORT_TRY(nvrtc.check(nvrtc.nvrtcGetSupportedArchs(known.data())));
  int nearest = 0;
  for (const int capability : known) {
    if (capability <= wanted) nearest = std::max(nearest, capability);
  }
  if (nearest == wanted) return architecture;
  if (nearest != 0) return fmt::format("compute_{}", nearest);
  return sdk::fail(Status::unsupported,
                   fmt::format("{} no longer compiles for {}: set CUDA_HOME to an older toolkit",
                               nvrtc.library.location(), architecture));
}

struct NvrtcCalls {
  using Handle = nvrtcProgram;
  static constexpr auto create = &Nvrtc::nvrtcCreateProgram;
  static constexpr auto destroy = &Nvrtc::nvrtcDestroyProgram;
  static constexpr auto add_expression = &Nvrtc::nvrtcAddNameExpression;
  static constexpr auto compile = &Nvrtc::nvrtcCompileProgram;
  static constexpr auto get_symbol = &Nvrtc::nvrtcGetLoweredName;
  static constexpr auto get_log_size = &Nvrtc::nvrtcGetProgramLogSize;
  static constexpr auto get_log = &Nvrtc::nvrtcGetProgramLog;
  static constexpr auto out_of_memory = NVRTC_ERROR_OUT_OF_MEMORY;
  static constexpr const char* name = "NVRTC";
};

Failure explain(Error error, const Toolkit& toolkit) {
  if (toolkit.headers.empty() && error.log.find("\"cuda_fp16.h\"") != std::string::npos) {
    error.message += fmt::format(
        ": <cuda_fp16.h> did not come with {}. Install the CUDA runtime's headers (pip's "
        "nvidia-cuda-runtime), or set CUDA_HOME to a whole toolkit",
        sdk::text_of(toolkit.nvrtc));
  }
  return Failure(std::move(error));
}

}  // namespace

Result<int> compute_capability(const std::string& architecture) {
  const std::string_view prefix = architecture.starts_with("sm_") ? "sm_" : "compute_";
  if (architecture.starts_with(prefix)) {
    int capability = 0;
    const char* end = architecture.data() + architecture.size();
    const std::string_view variant(
        std::from_chars(architecture.data() + prefix.size(), end, capability).ptr, end);
    if (capability > 0 && (variant.empty() || variant == "a" || variant == "f")) return capability;
  }
  return sdk::fail(
      Status::bad_input,
      fmt::format("'{}' is not a CUDA architecture, such as sm_90 or compute_75", architecture));
}

Result<sdk::Compiled> run_nvrtc(const Toolkit& toolkit, const std::string& architecture,
                                const sdk::Source& source,
                                std::span<const std::string> expressions) {
  KERNPORT_LET(nvrtc, sdk::load_symbols<Nvrtc>(sdk::text_of(toolkit.nvrtc)));
  KERNPORT_TRY(load_builtins(nvrtc, fs::canonical(toolkit.nvrtc).parent_path()));
  KERNPORT_LET(target, choose_target(nvrtc, architecture));

  sdk::Source targeted = source;
  // What lies in the current directory is not in the cache's key, so it must not be found.
  targeted.options.insert(targeted.options.begin(),
                          {"--gpu-architecture=" + target, "--no-source-include"});
  if (!toolkit.headers.empty())
    targeted.options.push_back("--include-path=" + sdk::text_of(toolkit.headers));
  cuda_family::Program<Nvrtc, NvrtcCalls> program(nvrtc);
  auto compiled =
      target.starts_with("sm_")
          ? program.compile(targeted, expressions, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN)
          : program.compile(targeted, expressions, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX);
  if (!compiled) return explain(std::move(compiled.error()), toolkit);
  return compiled;
}

}  // namespace kernport::cuda
