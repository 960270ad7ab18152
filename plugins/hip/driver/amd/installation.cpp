// Finds ROCm, and asks it what differs between its releases.
#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <array>
#include <cstring>
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/process.hpp>

#include "driver/platform.hpp"
#include "shared/llvm_clash.hpp"

namespace kernport::hip {
namespace {

namespace fs = std::filesystem;

constexpr std::array releases = {7, 6, 5};
constexpr std::array code_object_managers = {"libamd_comgr.so.2", "libamd_comgr.so.3"};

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

// Such as PyTorch's, whose files have no release in their names. The loader knows them by the names
// that they give themselves.
std::optional<Installation> loaded_installation() {
  for (const int release : releases) {
    void* handle =
        dlopen(fmt::format("libamdhip64.so.{}", release).c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) continue;
    const link_map* loaded = nullptr;
    const fs::path runtime = dlinfo(handle, RTLD_DI_LINKMAP, &loaded) == 0 ? loaded->l_name : "";
    dlclose(handle);
    for (const std::string& name :
         {fmt::format("libhiprtc.so.{}", release), std::string("libhiprtc.so")}) {
      const fs::path compiler = runtime.parent_path() / name;
      if (is_there(compiler)) return Installation{release, runtime, compiler};
    }
    return Installation{release, runtime, runtime};
  }
  return std::nullopt;
}

Result<Installation> search_for_installation(const std::string& chosen) {
  if (!chosen.empty() && !fs::path(chosen).is_absolute()) {
    return sdk::fail(Status::not_found,
                     fmt::format("ROCM_PATH must be an absolute path, not '{}'", chosen));
  }
  for (const fs::path& directory : library_directories(chosen)) {
    for (const int release : releases) {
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

}  // namespace

// Handles are valid only within one copy of the runtime, so a second is never loaded.
Result<Installation> find_installation() {
  const std::string chosen = sdk::environment("ROCM_PATH");
  std::optional<Installation> loaded = loaded_installation();
  if (!loaded) return search_for_installation(chosen);
  if (!chosen.empty()) {
    KERNPORT_LET(named, search_for_installation(chosen));
    loaded->compiler = named.compiler;
  }
  return *loaded;
}

// On finding a GPU, the runtime loads the code object manager.
Result<> check_can_start(const Installation& installation) {
  const std::string clang = llvm_clash::loaded(llvm_clash::shared_clang);
  if (clang.empty()) return {};
  for (const char* name : code_object_managers) {
    const fs::path manager = installation.runtime.parent_path() / name;
    if (!is_there(manager) || !llvm_clash::between(manager, clang)) continue;
    return sdk::fail(
        Status::not_found,
        fmt::format("the HIP runtime's {} cannot share LLVM with {}, which is loaded: "
                    "use hip before any OpenCL driver, or set ROCM_PATH to another ROCm",
                    manager.string(), clang));
  }
  return {};
}

// hiprtc is a thin layer over the code object manager, which holds the compiler.
Result<std::string> fingerprint(const Installation& installation) {
  KERNPORT_LET(text, sdk::fingerprint(installation.compiler));
  for (const char* name : code_object_managers) {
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
