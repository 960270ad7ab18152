// "blas/1", by OpenBLAS.
#pragma once

#include <kernport/sdk/types.hpp>

namespace kernport::cpu {

sdk::Extension blas_extension();

}  // namespace kernport::cpu
