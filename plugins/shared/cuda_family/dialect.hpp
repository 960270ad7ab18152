// The templates that CUDA C++ and HIP C++ have in common.
#pragma once

#include <kernport/sdk/dialect.hpp>

namespace kernport::cuda_family {

// All but the language, the kernel and subgroups. `helpers` is source that defines
// kp_stream(address, vector), kp_from_half and kp_to_half.
[[nodiscard]] sdk::Dialect make_dialect(const std::string& helpers);

}  // namespace kernport::cuda_family
