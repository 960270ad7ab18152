#include "device_memory.hpp"

#include <mpi.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <cstdlib>

namespace kernport::mpi {

std::string backend_within_reach() {
  const char* const named = std::getenv("KERNPORT_MPI_DEVICE_MEMORY");
  if (named != nullptr && *named != '\0') return named == std::string("none") ? "" : named;
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
  if (MPIX_Query_cuda_support() == 1) return "cuda";
#endif
#ifdef MPIX_ROCM_AWARE_SUPPORT
  if (MPIX_Query_rocm_support() == 1) return "hip";
#endif
  return {};
}

}  // namespace kernport::mpi
