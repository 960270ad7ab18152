#include "device_memory.hpp"

#include <mpi.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "shared/abi.hpp"

namespace kernport::mpi {
namespace {

// MPI takes addresses, and only these backends are known to have them.
Result<std::string> backend_named(std::string_view given) {
  std::string name(given);
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  if (name == "none") return "";
  if (name == "cpu" || name == "cuda" || name == "hip" || name == "level_zero") return name;
  return libs::refuse(
      "KERNPORT_MPI_DEVICE_MEMORY is '{}', but MPI can take only the memory of cpu, cuda, hip or "
      "level_zero, or none",
      given);
}

}  // namespace

Result<std::string> backend_within_reach() {
  const char* const named = std::getenv("KERNPORT_MPI_DEVICE_MEMORY");
  if (named != nullptr && *named != '\0') return backend_named(named);
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
  if (MPIX_Query_cuda_support() == 1) return "cuda";
#endif
#ifdef MPIX_ROCM_AWARE_SUPPORT
  if (MPIX_Query_rocm_support() == 1) return "hip";
#endif
  return "";
}

}  // namespace kernport::mpi
