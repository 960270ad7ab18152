// Where NVIDIA's optional libraries, such as cuBLAS and cuDNN, may be.
#pragma once

#include <filesystem>
#include <vector>

namespace kernport::cuda {

// Best first: beside NVRTC, and then in pip's folders `nvidia/PACKAGE`. They need not exist.
// `driver_version` is that of find_toolkit.
[[nodiscard]] std::vector<std::filesystem::path> package_directories(const char* package,
                                                                     int driver_version);

}  // namespace kernport::cuda
