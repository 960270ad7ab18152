// AMD's own headers for HIP's NVIDIA platform, of release 5.2. They predate CUDA 13, so this gives
// them back what that has removed or changed.
#pragma once

#include <cuda.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

struct PropertiesOfCuda12 : cudaDeviceProp {
  int clockRate;
  int computeMode;
  int cooperativeMultiDeviceLaunch;
  int kernelExecTimeoutEnabled;
  int memoryClockRate;
};

inline cudaMemLocation location_of(int device) {
  if (device == cudaCpuDeviceId) return {cudaMemLocationTypeHost, 0};
  return {cudaMemLocationTypeDevice, device};
}

inline cudaError_t cudaMemAdvise(const void* memory, size_t size, cudaMemoryAdvise advice,
                                 int device) {
  return cudaMemAdvise(memory, size, advice, location_of(device));
}

inline cudaError_t cudaMemPrefetchAsync(const void* memory, size_t size, int device,
                                        cudaStream_t stream) {
  return cudaMemPrefetchAsync(memory, size, location_of(device), 0, stream);
}

// The plugin uses none of the functions that need these.
#define cudaDeviceProp PropertiesOfCuda12
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrMax
#undef cuCtxCreate
#define cuCtxCreate(...) CUDA_ERROR_NOT_SUPPORTED
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D cudaBindTexture
#define cudaGetTextureAlignmentOffset cudaBindTexture
#define cudaLaunchCooperativeKernelMultiDevice cudaBindTexture

#define __HIP_PLATFORM_NVIDIA__
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#undef cudaDeviceProp
