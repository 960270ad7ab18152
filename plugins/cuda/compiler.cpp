// Compiles CUDA C++ with NVRTC, which needs no GPU.
#include <fmt/core.h>

#include <kernport/sdk/boundary.hpp>
#include <kernport/sdk/files.hpp>

#include "backend.hpp"
#include "dialect.hpp"
#include "driver/nvrtc.hpp"
#include "shared/cuda_family/headers.hpp"

namespace kernport::cuda {
namespace {

constexpr const char* default_architecture = "sm_90";
constexpr const char* no_contraction = "--fmad=false";
constexpr const char* standard = "--std=c++17";  // NVRTC 11 would take C++03

// Adds an option, unless one that decides the same is there. Those take one dash or two.
void add_default(std::vector<std::string>& options, const char* option,
                 std::initializer_list<std::string_view> deciders) {
  for (std::string_view given : options) {
    given.remove_prefix(given.starts_with("--") ? 1 : 0);
    for (const std::string_view decider : deciders) {
      if (given.starts_with(decider)) return;
    }
  }
  options.emplace_back(option);
}

}  // namespace

sdk::Made<Compiler> Compiler::open(Device* device, const std::string& architecture) {
  if (device != nullptr) return std::make_unique<Compiler>(device->architecture, device);
  if (architecture.empty()) return std::make_unique<Compiler>(default_architecture, nullptr);
  KERNPORT_TRY(compute_capability(architecture));
  return std::make_unique<Compiler>(architecture, nullptr);
}

sdk::Dialect Compiler::dialect() { return make_dialect(); }

Result<Toolkit> Compiler::toolkit() const {
  return find_toolkit(device_ != nullptr ? device_->driver_version : 0);
}

Result<std::string> Compiler::identity() const {
  KERNPORT_LET(found, toolkit());
  KERNPORT_LET(versions, fingerprint(found));
  return fmt::format("{} {} {}\n{}{}", architecture_, no_contraction, standard, versions,
                     cuda_family::text_of_built_in_headers());
}

Result<sdk::Compiled> Compiler::compile(sdk::Source source,
                                        std::span<const std::string> expressions) const {
  KERNPORT_TRY(cuda_family::add_built_in_headers(source));
  add_default(source.options, no_contraction, {"-fmad", "-use_fast_math"});
  add_default(source.options, standard, {"-std"});
  KERNPORT_LET(found, toolkit());
  sdk::log(KERNPORT_LOG_DEBUG,
           fmt::format("compiling for {} with {}", architecture_, sdk::text_of(found.nvrtc)));
  return run_nvrtc(found, architecture_, source, expressions);
}

}  // namespace kernport::cuda
