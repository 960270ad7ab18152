// The templates that CUDA C++ and HIP C++ have in common.
#pragma once

#include <kernport/sdk/dialect.hpp>

namespace kernport::cuda_family {

// All but the language, the kernel, subgroups and the type of a texture. `helpers` is source that
// defines kp_stream(address, vector), kp_from_half and kp_to_half.
[[nodiscard]] sdk::Dialect make_dialect(const std::string& helpers);

// "shared.carve", for a plugin that has "kernel_attribute/1".
inline constexpr const char* carve_shared_memory =
    "extern __shared__ uint4 kp_shared[]; $type* $name = ($type*)&kp_shared[$offset / 16];";

}  // namespace kernport::cuda_family
