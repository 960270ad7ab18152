// Makes a source ready for any compiler of OpenCL C, with arithmetic as it is written.
#pragma once

#include <kernport/sdk/types.hpp>

namespace kernport::opencl_c {

// Without it, f32 division and square roots may be a few units off in the last place.
inline constexpr const char* exact_rounding_option = "-cl-fp32-correctly-rounded-divide-sqrt";

// Text that needs no headers, and is not contracted unless the source's options ask for that.
[[nodiscard]] Result<std::string> prepare(const sdk::Source& source);

// What `prepare` may add, for a compiler's identity.
[[nodiscard]] std::string additions();

}  // namespace kernport::opencl_c
