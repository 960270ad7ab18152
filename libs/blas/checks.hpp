// Refuses a call that BLAS does not define, or that would leave a buffer.
#pragma once

#include <kernport/result.hpp>

#include "call.hpp"

namespace kernport::blas {

// Also fills in the leading dimensions, and of arguments that mean the same keeps one form.
[[nodiscard]] Result<> check_and_settle(Call& call, const kernport_device* device);

}  // namespace kernport::blas
