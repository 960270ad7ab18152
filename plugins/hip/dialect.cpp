#include "dialect.hpp"

#include <fmt/core.h>

#include "shared/cuda_family/dialect.hpp"

namespace kernport::hip {

sdk::Dialect make_dialect(const Target& target) {
  sdk::Dialect dialect = cuda_family::make_dialect(
      fmt::format("constexpr int kp_wave_size = {};\n\n{}", target.wave_size, target.helpers));
  dialect.set("subgroup.size", std::to_string(target.wave_size));
  dialect.set({
      {"language", "hip"},
      {"kernel",
       "extern \"C\" __global__ void __launch_bounds__($items, kp_resident($items, $resident))\n"
       "$name($parameters) {"},
      {"parameter.texture", "hipTextureObject_t $name"},
      {"subgroup.shuffle", "__shfl($0, $1, kp_wave_size)"},
      {"sqrt.f32", "kp_sqrt($0)"},
  });
  // HIP's own names for these are the exact operations.
  if (target.architecture.starts_with("gfx")) {
    dialect.set({
        {"subgroup.barrier",
         "__builtin_amdgcn_fence(__ATOMIC_ACQ_REL, \"wavefront\"); "
         "__builtin_amdgcn_wave_barrier();"},
        {"fast_div.f32", "$0 * __builtin_amdgcn_rcpf($1)"},
        {"fast_sqrt.f32", "__builtin_amdgcn_sqrtf($0)"},
        {"fast_rsqrt.f32", "__builtin_amdgcn_rsqf($0)"},
    });
  }
  // The gfx94x and gfx95x have no samplers.
  if (target.architecture.starts_with("gfx94") || target.architecture.starts_with("gfx95"))
    for (const char* key : {"texture.1d", "texture.2d", "texture.3d"}) dialect.set(key, "");
  if (target.carves_shared_memory) dialect.set("shared.carve", cuda_family::carve_shared_memory);
  return dialect;
}

}  // namespace kernport::hip
