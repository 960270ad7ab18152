// "blas/1", by CLBlast.
#pragma once

#include <kernport/sdk/types.hpp>

namespace kernport::opencl {

sdk::Extension blas_extension();

}  // namespace kernport::opencl
