// The images that modules are loaded from: a CUBIN, a fatbin or PTX.
#pragma once

#include "shared/cuda_family/binary.hpp"

namespace kernport::cuda {

// Refuses any other image, and one that is shorter than it says.
[[nodiscard]] Result<cuda_family::Binary> unpack(std::string_view bytes);

[[nodiscard]] bool is_cubin(std::string_view image);

}  // namespace kernport::cuda
