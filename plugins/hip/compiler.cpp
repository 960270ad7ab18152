// Compiles HIP C++ with hiprtc, which needs no GPU.
#include <fmt/core.h>

#include <kernport/sdk/boundary.hpp>

#include "backend.hpp"
#include "dialect.hpp"
#include "driver/child.hpp"
#include "shared/cuda_family/headers.hpp"

namespace kernport::hip {

sdk::Made<Compiler> Compiler::open(Device* device, const std::string& architecture) {
  KERNPORT_LET(target, target_named(device != nullptr ? device->architecture : architecture));
  return std::make_unique<Compiler>(std::move(target));
}

sdk::Dialect Compiler::dialect() const { return make_dialect(target_); }

Result<std::string> Compiler::identity() const {
  KERNPORT_LET(installation, find_installation());
  KERNPORT_LET(versions, fingerprint(installation));
  return fmt::format("{}\n{}{}", sdk::as_line(target_.options), versions,
                     cuda_family::text_of_built_in_headers());
}

Result<sdk::Compiled> Compiler::compile(sdk::Source source,
                                        std::span<const std::string> expressions) const {
  KERNPORT_TRY(cuda_family::add_built_in_headers(source));
  KERNPORT_LET(installation, find_installation());
  sdk::log(KERNPORT_LOG_DEBUG, fmt::format("compiling for {} with {}", target_.architecture,
                                           installation.compiler.string()));
  return run_hiprtc(installation, target_, source, expressions);
}

}  // namespace kernport::hip
