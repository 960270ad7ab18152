// The drivers that the ICD loader is about to load.
#pragma once

#include <kernport/sdk/types.hpp>

namespace kernport::opencl {

// Fails if one of them would end the process. The loader takes all or none.
[[nodiscard]] Result<> check_installed_drivers();

}  // namespace kernport::opencl
