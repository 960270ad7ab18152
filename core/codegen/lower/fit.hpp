// Whether a device has room for a function. Schedules give way to it, but a kernel's own group and
// shared arrays cannot.
#pragma once

#include "codegen/ir/function.hpp"
#include "codegen/schedule/choose.hpp"

namespace kernport::codegen {

// Fails as unsupported, with what the kernel needs and what the device has.
[[nodiscard]] Result<> check_fit(const Function& function, const Machine& machine);

}  // namespace kernport::codegen
