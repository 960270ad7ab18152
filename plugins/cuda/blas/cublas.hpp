// "blas/1", by cuBLAS.
#pragma once

#include <kernport/sdk/types.hpp>

namespace kernport::cuda {

sdk::Extension blas_extension();

}  // namespace kernport::cuda
