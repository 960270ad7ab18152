// The part of HIP's API that the plugin uses. It is the same in ROCm 5, 6 and 7, and tests/hip
// compares every line with AMD's headers. Members named `unused` stand for any others.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {

enum hipError_t {
  hipSuccess = 0,
  hipErrorInvalidValue = 1,
  hipErrorOutOfMemory = 2,
  hipErrorInvalidConfiguration = 9,
  hipErrorNoDevice = 100,
  hipErrorInvalidDevice = 101,
  hipErrorInvalidImage = 200,
  hipErrorNoBinaryForGpu = 209,
  hipErrorECCNotCorrectable = 214,
  hipErrorInvalidKernelFile = 218,
  hipErrorSharedObjectInitFailed = 303,
  hipErrorNotFound = 500,
  hipErrorNotReady = 600,
  hipErrorIllegalAddress = 700,
  hipErrorLaunchOutOfResources = 701,
  hipErrorLaunchTimeOut = 702,
  hipErrorAssert = 710,
  hipErrorLaunchFailure = 719,
  hipErrorCooperativeLaunchTooLarge = 720,
  hipErrorNotSupported = 801,
  hipErrorStreamCaptureUnsupported = 900,
  hipErrorStreamCaptureInvalidated = 901,
  hipErrorRuntimeOther = 1053,
};

hipError_t hipInit(unsigned flags);
hipError_t hipGetLastError();
const char* hipGetErrorName(hipError_t error);
const char* hipGetErrorString(hipError_t error);

// Devices

enum hipDeviceAttribute_t {
  hipDeviceAttributeConcurrentManagedAccess = 9,
  hipDeviceAttributeCooperativeLaunch = 10,
  hipDeviceAttributeL2CacheSize = 19,
  hipDeviceAttributeMaxBlockDimX = 26,
  hipDeviceAttributeMaxBlockDimY = 27,
  hipDeviceAttributeMaxBlockDimZ = 28,
  hipDeviceAttributeMaxGridDimX = 29,
  hipDeviceAttributeMaxGridDimY = 30,
  hipDeviceAttributeMaxGridDimZ = 31,
  hipDeviceAttributeMaxThreadsPerBlock = 56,
  hipDeviceAttributeMultiprocessorCount = 63,
  hipDeviceAttributeMaxSharedMemoryPerBlock = 74,
  hipDeviceAttributeWarpSize = 87,
  hipDeviceAttributeImageSupport = 10014,
};

using hipUUID = struct hipUUID_t;
struct hipUUID_t {
  char bytes[16];
};

// As ROCm 5 has it.
struct alignas(8) hipDeviceProp_t {
  char unused[396];
  char gcnArchName[256];
  char unused_end[140];
};

// As later ones have it.
struct alignas(8) hipDeviceProp_tR0600 {
  char unused[1160];
  char gcnArchName[256];
  char unused_end[56];
};

hipError_t hipGetDeviceCount(int* count);
hipError_t hipGetDevice(int* device);
hipError_t hipSetDevice(int device);
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device);
hipError_t hipGetDevicePropertiesR0600(hipDeviceProp_tR0600* properties, int device);
hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device);
hipError_t hipDeviceGetName(char* name, int size, int device);
hipError_t hipDeviceGetPCIBusId(char* id, int size, int device);
hipError_t hipDeviceGetUuid(hipUUID* uuid, int device);
hipError_t hipDeviceTotalMem(size_t* bytes, int device);
hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags);

// Streams and events

using hipStream_t = struct ihipStream_t*;
using hipEvent_t = struct ihipEvent_t*;
using hipHostFn_t = void (*)(void* context);

#define hipStreamPerThread (reinterpret_cast<hipStream_t>(2))
inline constexpr unsigned hipStreamNonBlocking = 1;
inline constexpr unsigned hipEventDefault = 0;
inline constexpr unsigned hipEventDisableTiming = 2;

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags);
hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags, int priority);
hipError_t hipStreamDestroy(hipStream_t stream);
hipError_t hipStreamSynchronize(hipStream_t stream);
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags);
int hipGetStreamDeviceId(hipStream_t stream);
hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* context);
hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags);
hipError_t hipEventDestroy(hipEvent_t event);
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream);
hipError_t hipEventQuery(hipEvent_t event);
hipError_t hipEventSynchronize(hipEvent_t event);
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t from, hipEvent_t to);

// Memory

using hipDeviceptr_t = void*;
using hipArray_t = struct hipArray*;

inline constexpr unsigned hipHostMallocPortable = 1;
inline constexpr unsigned hipHostMallocMapped = 2;
inline constexpr unsigned hipMemAttachGlobal = 1;
inline constexpr int hipCpuDeviceId = -1;

enum hipMemcpyKind {
  hipMemcpyDefault = 4,
};

enum hipMemoryAdvise {
  hipMemAdviseSetReadMostly = 1,
  hipMemAdviseUnsetReadMostly = 2,
  hipMemAdviseSetPreferredLocation = 3,
  hipMemAdviseUnsetPreferredLocation = 4,
};

enum hipPointer_attribute {
  HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9,
};

struct hipPos {
  size_t x;
  size_t y;
  size_t z;
};

struct hipExtent {
  size_t width;
  size_t height;
  size_t depth;
};

struct hipPitchedPtr {
  void* ptr;
  size_t pitch;
  size_t xsize;
  size_t ysize;
};

struct hipMemcpy3DParms {
  hipArray_t srcArray;
  hipPos srcPos;
  hipPitchedPtr srcPtr;
  hipArray_t dstArray;
  hipPos dstPos;
  hipPitchedPtr dstPtr;
  hipExtent extent;
  hipMemcpyKind kind;
};

hipError_t hipMalloc(void** memory, size_t size);
hipError_t hipMallocManaged(void** memory, size_t size, unsigned flags);
hipError_t hipFree(void* memory);
hipError_t hipHostMalloc(void** memory, size_t size, unsigned flags);
hipError_t hipHostFree(void* memory);
hipError_t hipMemGetInfo(size_t* free, size_t* total);
hipError_t hipMemGetAddressRange(hipDeviceptr_t* start, size_t* size, hipDeviceptr_t address);
hipError_t hipPointerGetAttribute(void* value, hipPointer_attribute which, hipDeviceptr_t address);
hipError_t hipMemAdvise(const void* memory, size_t size, hipMemoryAdvise advice, int device);
hipError_t hipMemPrefetchAsync(const void* memory, size_t size, int device, hipStream_t stream);
hipError_t hipMemcpyAsync(void* to, const void* from, size_t size, hipMemcpyKind kind,
                          hipStream_t stream);
hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms* request, hipStream_t stream);
hipError_t hipMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                              size_t size, hipStream_t stream);
hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count,
                            hipStream_t stream);
hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count,
                             hipStream_t stream);
hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream);

// Modules and launches

using hipModule_t = struct ihipModule_t*;
using hipFunction_t = struct ihipModuleSymbol_t*;

#define HIP_LAUNCH_PARAM_BUFFER_POINTER (reinterpret_cast<void*>(1))
#define HIP_LAUNCH_PARAM_BUFFER_SIZE (reinterpret_cast<void*>(2))
#define HIP_LAUNCH_PARAM_END (reinterpret_cast<void*>(3))

enum hipFunction_attribute {
  HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
  HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1,
  HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3,
  HIP_FUNC_ATTRIBUTE_NUM_REGS = 4,
};

hipError_t hipModuleLoadData(hipModule_t* loaded, const void* image);
hipError_t hipModuleUnload(hipModule_t loaded);
hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t loaded, const char* name);
hipError_t hipModuleGetGlobal(hipDeviceptr_t* address, size_t* size, hipModule_t loaded,
                              const char* name);
hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute which, hipFunction_t function);
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* groups, hipFunction_t function,
                                                              int items, size_t shared_bytes);
hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned groups_x, unsigned groups_y,
                                 unsigned groups_z, unsigned items_x, unsigned items_y,
                                 unsigned items_z, unsigned shared_bytes, hipStream_t stream,
                                 void** arguments, void** extra);
hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned groups_x,
                                            unsigned groups_y, unsigned groups_z, unsigned items_x,
                                            unsigned items_y, unsigned items_z,
                                            unsigned shared_bytes, hipStream_t stream,
                                            void** arguments);

// Graphs

using hipGraph_t = struct ihipGraph*;
using hipGraphNode_t = struct hipGraphNode*;
using hipGraphExec_t = struct hipGraphExec*;

enum hipStreamCaptureMode {
  hipStreamCaptureModeRelaxed = 2,
};

struct dim3 {
  uint32_t x;
  uint32_t y;
  uint32_t z;
};

struct hipKernelNodeParams {
  dim3 blockDim;
  void** extra;
  void* func;
  dim3 gridDim;
  void** kernelParams;
  unsigned sharedMemBytes;
};

hipError_t hipGraphCreate(hipGraph_t* graph, unsigned flags);
hipError_t hipGraphDestroy(hipGraph_t graph);
hipError_t hipGraphGetNodes(hipGraph_t graph, hipGraphNode_t* nodes, size_t* count);
hipError_t hipGraphAddEmptyNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                size_t count);
hipError_t hipGraphAddChildGraphNode(hipGraphNode_t* node, hipGraph_t graph,
                                     const hipGraphNode_t* after, size_t count, hipGraph_t child);
hipError_t hipGraphAddKernelNode(hipGraphNode_t* node, hipGraph_t graph,
                                 const hipGraphNode_t* after, size_t count,
                                 const hipKernelNodeParams* launch);
hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t node, const hipKernelNodeParams* launch);
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* executable, hipGraph_t graph,
                                        unsigned long long flags);
hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t executable, hipGraphNode_t node,
                                           const hipKernelNodeParams* launch);
hipError_t hipGraphExecDestroy(hipGraphExec_t executable);
hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream);
hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode);
hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph);

// Images

using hipTextureObject_t = struct __hip_texture*;
using hipSurfaceObject_t = struct __hip_surface*;

inline constexpr unsigned hipArraySurfaceLoadStore = 2;

enum hipChannelFormatKind {
  hipChannelFormatKindSigned = 0,
  hipChannelFormatKindUnsigned = 1,
  hipChannelFormatKindFloat = 2,
};

enum hipResourceType {
  hipResourceTypeArray = 0,
};

enum hipTextureAddressMode {
  hipAddressModeWrap = 0,
  hipAddressModeClamp = 1,
  hipAddressModeMirror = 2,
  hipAddressModeBorder = 3,
};

enum hipTextureFilterMode {
  hipFilterModePoint = 0,
  hipFilterModeLinear = 1,
};

enum hipTextureReadMode {
  hipReadModeElementType = 0,
  hipReadModeNormalizedFloat = 1,
};

struct hipChannelFormatDesc {
  int x;
  int y;
  int z;
  int w;
  hipChannelFormatKind f;
};

struct hipResourceDesc {
  hipResourceType resType;
  struct {
    struct {
      hipArray_t array;
    } array;
  } res;
  char unused[48];
};

struct hipTextureDesc {
  hipTextureAddressMode addressMode[3];
  hipTextureFilterMode filterMode;
  hipTextureReadMode readMode;
  char unused[20];
  int normalizedCoords;
  char unused_end[20];
};

hipError_t hipMalloc3DArray(hipArray_t* array, const hipChannelFormatDesc* texel, hipExtent extent,
                            unsigned flags);
hipError_t hipFreeArray(hipArray_t array);
hipError_t hipCreateTextureObject(hipTextureObject_t* texture, const hipResourceDesc* resource,
                                  const hipTextureDesc* sampler,
                                  const struct hipResourceViewDesc* view);
hipError_t hipDestroyTextureObject(hipTextureObject_t texture);
hipError_t hipCreateSurfaceObject(hipSurfaceObject_t* surface, const hipResourceDesc* resource);
hipError_t hipDestroySurfaceObject(hipSurfaceObject_t surface);

// The run-time compiler

using hiprtcProgram = struct _hiprtcProgram*;

enum hiprtcResult {
  HIPRTC_SUCCESS = 0,
  HIPRTC_ERROR_OUT_OF_MEMORY = 1,
  HIPRTC_ERROR_COMPILATION = 6,
  HIPRTC_ERROR_INTERNAL_ERROR = 11,
};

const char* hiprtcGetErrorString(hiprtcResult result);
hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* text, const char* name,
                                 int header_count, const char** headers, const char** header_names);
hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program);
hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char* expression);
hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count, const char** options);
hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char* expression,
                                  const char** symbol);
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t* size);
hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* log);
hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t* size);
hiprtcResult hiprtcGetCode(hiprtcProgram program, char* code);

}  // extern "C"
