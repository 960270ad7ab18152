// Where cuBLAS may be.
#pragma once

#include <string>
#include <vector>

namespace kernport::cuda {

// The files to try, best first, of the releases that a driver of this version can run.
[[nodiscard]] std::vector<std::string> cublas_files(int driver_version);

}  // namespace kernport::cuda
