// Runs hiprtc in a child process, so that a crash of it is an error like any other.
#pragma once

#include "platform.hpp"

namespace kernport::hip {

// With expressions such as "scale<float>", the binary is packed with those instances' symbols.
[[nodiscard]] Result<sdk::Compiled> run_hiprtc(const Installation& installation,
                                               const Target& target, const sdk::Source& source,
                                               std::span<const std::string> expressions);

}  // namespace kernport::hip
