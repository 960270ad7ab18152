// NVIDIA's run-time compiler. It is a hundred megabytes, so only compiling loads it.
#pragma once

#include "toolkit.hpp"

namespace kernport::cuda {

// The number in a name such as "sm_90" or "sm_90a".
[[nodiscard]] Result<int> compute_capability(const std::string& architecture);

// Makes a CUBIN, or PTX for an architecture that is newer than this NVRTC. With expressions such as
// "scale<float>", it is packed with the symbols of those instances.
[[nodiscard]] Result<sdk::Compiled> run_nvrtc(const Toolkit& toolkit,
                                              const std::string& architecture,
                                              const sdk::Source& source,
                                              std::span<const std::string> expressions = {});

}  // namespace kernport::cuda
