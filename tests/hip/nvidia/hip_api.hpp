// HIP's API on its NVIDIA platform, in place of the plugin's driver/amd/hip_api.hpp. The functions
// are inline ones over CUDA's, so the plugin's tables point straight at them.
#pragma once

#include <kernport/sdk/library.hpp>

#include "hip_5_2.hpp"

#undef KERNPORT_SYMBOL
#undef KERNPORT_OPTIONAL_SYMBOL
#define KERNPORT_SYMBOL(name) decltype(&::name) name = &::name
#define KERNPORT_OPTIONAL_SYMBOL KERNPORT_SYMBOL

// What follows is missing from release 5.2, or is there only under nvcc.

template <auto function>
struct Translated;
template <class... Args, cudaError_t (*function)(Args...)>
struct Translated<function> {
  static hipError_t call(Args... args) { return hipCUDAErrorTohipError(function(args...)); }
};
template <class... Args, CUresult (*function)(Args...)>
struct Translated<function> {
  static hipError_t call(Args... args) { return hipCUResultTohipError(function(args...)); }
};

#define KERNPORT_TRANSLATED(name, function) inline constexpr auto& name = Translated<function>::call

KERNPORT_TRANSLATED(hipLaunchHostFunc, cuLaunchHostFunc);
KERNPORT_TRANSLATED(hipModuleLaunchCooperativeKernel, cuLaunchCooperativeKernel);
KERNPORT_TRANSLATED(hipStreamBeginCapture, cudaStreamBeginCapture);
KERNPORT_TRANSLATED(hipStreamEndCapture, cudaStreamEndCapture);
KERNPORT_TRANSLATED(hipGraphCreate, cudaGraphCreate);
KERNPORT_TRANSLATED(hipGraphDestroy, cudaGraphDestroy);
KERNPORT_TRANSLATED(hipGraphGetNodes, cudaGraphGetNodes);
KERNPORT_TRANSLATED(hipGraphAddEmptyNode, cudaGraphAddEmptyNode);
KERNPORT_TRANSLATED(hipGraphAddChildGraphNode, cudaGraphAddChildGraphNode);
KERNPORT_TRANSLATED(hipGraphInstantiateWithFlags, cudaGraphInstantiateWithFlags);
KERNPORT_TRANSLATED(hipGraphExecDestroy, cudaGraphExecDestroy);
KERNPORT_TRANSLATED(hipGraphLaunch, cudaGraphLaunch);

// A module's function is a handle of the driver's, so its nodes go to the driver.
inline CUDA_KERNEL_NODE_PARAMS for_driver(const hipKernelNodeParams& node) {
  return {static_cast<CUfunction>(node.func),
          node.gridDim.x,
          node.gridDim.y,
          node.gridDim.z,
          node.blockDim.x,
          node.blockDim.y,
          node.blockDim.z,
          node.sharedMemBytes,
          node.kernelParams,
          node.extra};
}

static inline hipError_t hipGraphAddKernelNode(hipGraphNode_t* node, hipGraph_t graph,
                                               const hipGraphNode_t* after, size_t count,
                                               const hipKernelNodeParams* launch) {
  const CUDA_KERNEL_NODE_PARAMS translated = for_driver(*launch);
  return hipCUResultTohipError(cuGraphAddKernelNode(node, graph, after, count, &translated));
}

static inline hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t node,
                                                     const hipKernelNodeParams* launch) {
  const CUDA_KERNEL_NODE_PARAMS translated = for_driver(*launch);
  return hipCUResultTohipError(cuGraphKernelNodeSetParams(node, &translated));
}

static inline hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t executable,
                                                         hipGraphNode_t node,
                                                         const hipKernelNodeParams* launch) {
  const CUDA_KERNEL_NODE_PARAMS translated = for_driver(*launch);
  return hipCUResultTohipError(cuGraphExecKernelNodeSetParams(executable, node, &translated));
}

inline int hipGetStreamDeviceId(hipStream_t stream) {
  int device = -1;
  return cudaStreamGetDevice(stream, &device) == cudaSuccess ? device : -1;
}

// Two functions of release 5.2 need help. Those for modules go to the driver, which wants the
// thread to have a context, and it knows no attribute for images.

static inline hipError_t get_device_with_context(int* device) {
  if (cuCtxGetDevice(device) == CUDA_SUCCESS) return hipSuccess;
  const hipError_t code = hipGetDevice(device);
  return code == hipSuccess ? hipSetDevice(*device) : code;
}

static inline hipError_t get_any_attribute(int* value, hipDeviceAttribute_t which, int device) {
  const bool is_about_images = which == hipDeviceAttributeImageSupport;
  return hipDeviceGetAttribute(value, is_about_images ? hipDeviceAttributeMaxTexture1DWidth : which,
                               device);
}

#define hipGetDevice get_device_with_context
#define hipDeviceGetAttribute get_any_attribute
