// Finds ROCm, and asks it what differs between its releases.
#include <fmt/core.h>

#include <cstring>
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/process.hpp>

#include "driver/platform.hpp"

namespace kernport::hip {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file, ignored);
}

std::vector<fs::path> library_directories(const std::string& chosen) {
  std::vector<fs::path> directories;
  const auto add_root = [&](const fs::path& root) {
    for (const char* folder : {"lib", "lib64", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"})
      directories.push_back(root / folder);
  };
  if (!chosen.empty()) {
    add_root(chosen);
    return directories;
  }
  directories = sdk::search_path("LD_LIBRARY_PATH");
  for (const fs::path& root : sdk::search_path("CONDA_PREFIX")) add_root(root);
  for (const char* root : {"/opt/rocm", "/usr/local", "/usr"}) add_root(root);
  return directories;
}

template <class Properties>
Result<std::string> ask_architecture(const Api& api, const char* function, int ordinal) {
  const auto get = api.bind_optional<hipError_t (*)(Properties*, int)>(function);
  if (get == nullptr) {
    return sdk::fail(Status::not_found,
                     fmt::format("{} has no {}", api.library.location(), function));
  }
  Properties properties{};
  KERNPORT_TRY(api.check("describe a device", get(&properties, ordinal)));
  const auto& name = properties.gcnArchName;
  return std::string(name, strnlen(name, sizeof name));
}

}  // namespace

Result<Installation> find_installation() {
  const std::string chosen = sdk::environment("ROCM_PATH");
  if (!chosen.empty() && !fs::path(chosen).is_absolute()) {
    return sdk::fail(Status::not_found,
                     fmt::format("ROCM_PATH must be an absolute path, not '{}'", chosen));
  }
  for (const fs::path& directory : library_directories(chosen)) {
    for (const int release : {7, 6, 5}) {
      const fs::path runtime = directory / fmt::format("libamdhip64.so.{}", release);
      const fs::path compiler = directory / fmt::format("libhiprtc.so.{}", release);
      if (is_there(compiler)) return Installation{release, runtime, compiler};
      // hiprtc began as a part of the runtime.
      if (is_there(runtime)) return Installation{release, runtime, runtime};
    }
  }
  return sdk::fail(Status::not_found,
                   "AMD's HIP runtime (libamdhip64.so.7, .6 or .5) is missing" +
                       (chosen.empty() ? ": install ROCm, or set ROCM_PATH to where it is"
                                       : fmt::format(" from {}, which ROCM_PATH names", chosen)));
}

// hiprtc is a thin layer over the code object manager, which holds the compiler.
Result<std::string> fingerprint(const Installation& installation) {
  KERNPORT_LET(text, sdk::fingerprint(installation.compiler));
  for (const char* name : {"libamd_comgr.so.2", "libamd_comgr.so.3"}) {
    text += sdk::fingerprint(installation.compiler.parent_path() / name).value_or("");
  }
  return std::move(text);
}

Result<std::string> architecture_of(const Api& api, int ordinal) {
  return api.release == 5
             ? ask_architecture<hipDeviceProp_t>(api, "hipGetDeviceProperties", ordinal)
             : ask_architecture<hipDeviceProp_tR0600>(api, "hipGetDevicePropertiesR0600", ordinal);
}

}  // namespace kernport::hip
