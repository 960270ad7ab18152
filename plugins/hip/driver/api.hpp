// The HIP runtime's functions, found at run time under names that ROCm 5, 6 and 7 all have.
#pragma once

#include <kernport/sdk/library.hpp>

#include "hip_api.hpp"

namespace kernport::hip {

// HIP has no function that sets an attribute of a module's kernel, so a platform may bring one.
using SetAttribute = hipError_t (*)(hipFunction_t, kernport_kernel_attribute, int value);

struct Api : sdk::Symbols {
  KERNPORT_SYMBOL(hipInit);
  KERNPORT_SYMBOL(hipGetLastError);
  KERNPORT_SYMBOL(hipGetErrorName);
  KERNPORT_SYMBOL(hipGetErrorString);

  KERNPORT_SYMBOL(hipGetDeviceCount);
  KERNPORT_SYMBOL(hipGetDevice);
  KERNPORT_SYMBOL(hipSetDevice);
  KERNPORT_SYMBOL(hipDeviceGetAttribute);
  KERNPORT_SYMBOL(hipDeviceGetName);
  KERNPORT_SYMBOL(hipDeviceGetPCIBusId);
  KERNPORT_SYMBOL(hipDeviceTotalMem);
  KERNPORT_SYMBOL(hipDeviceEnablePeerAccess);

  KERNPORT_SYMBOL(hipMalloc);
  KERNPORT_SYMBOL(hipFree);
  KERNPORT_SYMBOL(hipHostMalloc);
  KERNPORT_SYMBOL(hipHostFree);
  KERNPORT_SYMBOL(hipMallocManaged);
  KERNPORT_SYMBOL(hipMemAdvise);
  KERNPORT_SYMBOL(hipMemPrefetchAsync);
  KERNPORT_SYMBOL(hipMemGetInfo);
  KERNPORT_SYMBOL(hipMemGetAddressRange);
  KERNPORT_SYMBOL(hipPointerGetAttribute);
  KERNPORT_SYMBOL(hipMemcpyAsync);
  KERNPORT_SYMBOL(hipMemcpy3DAsync);
  KERNPORT_SYMBOL(hipMemcpyPeerAsync);
  KERNPORT_SYMBOL(hipMemsetD8Async);
  KERNPORT_SYMBOL(hipMemsetD16Async);
  KERNPORT_SYMBOL(hipMemsetD32Async);

  KERNPORT_SYMBOL(hipModuleLoadData);
  KERNPORT_SYMBOL(hipModuleUnload);
  KERNPORT_SYMBOL(hipModuleGetFunction);
  KERNPORT_SYMBOL(hipModuleGetGlobal);
  KERNPORT_SYMBOL(hipFuncGetAttribute);
  KERNPORT_SYMBOL(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor);
  KERNPORT_SYMBOL(hipModuleLaunchKernel);

  KERNPORT_SYMBOL(hipStreamCreateWithFlags);
  KERNPORT_SYMBOL(hipStreamCreateWithPriority);
  KERNPORT_SYMBOL(hipStreamDestroy);
  KERNPORT_SYMBOL(hipStreamSynchronize);
  KERNPORT_SYMBOL(hipStreamWaitEvent);
  KERNPORT_SYMBOL(hipGetStreamDeviceId);
  KERNPORT_SYMBOL(hipEventCreateWithFlags);
  KERNPORT_SYMBOL(hipEventDestroy);
  KERNPORT_SYMBOL(hipEventRecord);
  KERNPORT_SYMBOL(hipEventQuery);
  KERNPORT_SYMBOL(hipEventSynchronize);
  KERNPORT_SYMBOL(hipEventElapsedTime);

  // A runtime that lacks one of the rest loses only what needs it.
  KERNPORT_OPTIONAL_SYMBOL(hipDeviceGetUuid);
  KERNPORT_OPTIONAL_SYMBOL(hipLaunchHostFunc);
  KERNPORT_OPTIONAL_SYMBOL(hipModuleLaunchCooperativeKernel);

  KERNPORT_OPTIONAL_SYMBOL(hipMalloc3DArray);
  KERNPORT_OPTIONAL_SYMBOL(hipFreeArray);
  KERNPORT_OPTIONAL_SYMBOL(hipCreateTextureObject);
  KERNPORT_OPTIONAL_SYMBOL(hipDestroyTextureObject);
  KERNPORT_OPTIONAL_SYMBOL(hipCreateSurfaceObject);
  KERNPORT_OPTIONAL_SYMBOL(hipDestroySurfaceObject);

  KERNPORT_OPTIONAL_SYMBOL(hipGraphCreate);
  KERNPORT_OPTIONAL_SYMBOL(hipGraphDestroy);
  KERNPORT_OPTIONAL_SYMBOL(hipGraphGetNodes);
  KERNPORT_OPTIONAL_SYMBOL(hipGraphAddEmptyNode);
  KERNPORT_OPTIONAL_SYMBOL(hipGraphAddChildGraphNode);
  KERNPORT_OPTIONAL_SYMBOL(hipGraphAddKernelNode);
  KERNPORT_OPTIONAL_SYMBOL(hipGraphKernelNodeSetParams);
  KERNPORT_OPTIONAL_SYMBOL(hipGraphInstantiateWithFlags);
  KERNPORT_OPTIONAL_SYMBOL(hipGraphExecKernelNodeSetParams);
  KERNPORT_OPTIONAL_SYMBOL(hipGraphExecDestroy);
  KERNPORT_OPTIONAL_SYMBOL(hipGraphLaunch);
  KERNPORT_OPTIONAL_SYMBOL(hipStreamBeginCapture);
  KERNPORT_OPTIONAL_SYMBOL(hipStreamEndCapture);

  int release = 0;  // ROCm's major version
  SetAttribute set_attribute = nullptr;

  // `action` completes "HIP could not ...".
  [[nodiscard]] Result<> check(const char* action, hipError_t code) const {
    if (code == hipSuccess) return {};
    return failure(action, code);
  }
  [[nodiscard]] Failure failure(const char* action, hipError_t code) const;
};

// Loads and starts the runtime, the first time.
[[nodiscard]] Result<const Api*> start_runtime();

}  // namespace kernport::hip
