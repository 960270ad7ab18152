// The functions of OpenCL 1.2 and a few later ones, found in the ICD loader at run time.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <kernport/sdk/library.hpp>
#include <type_traits>

namespace kernport::opencl {

struct Api : sdk::Symbols {
  KERNPORT_SYMBOL(clGetPlatformIDs);
  KERNPORT_SYMBOL(clGetPlatformInfo);
  KERNPORT_SYMBOL(clGetDeviceIDs);
  KERNPORT_SYMBOL(clGetDeviceInfo);
  KERNPORT_SYMBOL(clCreateContext);
  KERNPORT_SYMBOL(clReleaseContext);

  KERNPORT_SYMBOL(clCreateBuffer);
  KERNPORT_SYMBOL(clCreateSubBuffer);
  KERNPORT_SYMBOL(clGetMemObjectInfo);
  KERNPORT_SYMBOL(clRetainMemObject);
  KERNPORT_SYMBOL(clReleaseMemObject);
  KERNPORT_SYMBOL(clGetSupportedImageFormats);
  KERNPORT_SYMBOL(clCreateImage);
  KERNPORT_SYMBOL(clCreateSampler);
  KERNPORT_SYMBOL(clReleaseSampler);

  KERNPORT_SYMBOL(clCreateProgramWithSource);
  KERNPORT_SYMBOL(clCreateProgramWithBinary);
  KERNPORT_SYMBOL(clBuildProgram);
  KERNPORT_SYMBOL(clCompileProgram);
  KERNPORT_SYMBOL(clLinkProgram);
  KERNPORT_SYMBOL(clGetProgramInfo);
  KERNPORT_SYMBOL(clGetProgramBuildInfo);
  KERNPORT_SYMBOL(clReleaseProgram);
  KERNPORT_SYMBOL(clCreateKernel);
  KERNPORT_SYMBOL(clGetKernelInfo);
  KERNPORT_SYMBOL(clGetKernelArgInfo);
  KERNPORT_SYMBOL(clGetKernelWorkGroupInfo);
  KERNPORT_SYMBOL(clSetKernelArg);
  KERNPORT_SYMBOL(clReleaseKernel);

  KERNPORT_SYMBOL(clCreateCommandQueue);
  KERNPORT_SYMBOL(clGetCommandQueueInfo);
  KERNPORT_SYMBOL(clRetainCommandQueue);
  KERNPORT_SYMBOL(clReleaseCommandQueue);
  KERNPORT_SYMBOL(clEnqueueWriteBuffer);
  KERNPORT_SYMBOL(clEnqueueReadBuffer);
  KERNPORT_SYMBOL(clEnqueueCopyBuffer);
  KERNPORT_SYMBOL(clEnqueueWriteBufferRect);
  KERNPORT_SYMBOL(clEnqueueReadBufferRect);
  KERNPORT_SYMBOL(clEnqueueCopyBufferRect);
  KERNPORT_SYMBOL(clEnqueueCopyBufferToImage);
  KERNPORT_SYMBOL(clEnqueueCopyImageToBuffer);
  KERNPORT_SYMBOL(clEnqueueMapBuffer);
  KERNPORT_SYMBOL(clEnqueueUnmapMemObject);
  KERNPORT_SYMBOL(clEnqueueFillBuffer);
  KERNPORT_SYMBOL(clEnqueueNDRangeKernel);
  KERNPORT_SYMBOL(clEnqueueBarrierWithWaitList);
  KERNPORT_SYMBOL(clEnqueueMarkerWithWaitList);
  KERNPORT_SYMBOL(clFlush);
  KERNPORT_SYMBOL(clFinish);
  KERNPORT_SYMBOL(clCreateUserEvent);
  KERNPORT_SYMBOL(clSetUserEventStatus);
  KERNPORT_SYMBOL(clGetEventProfilingInfo);
  KERNPORT_SYMBOL(clGetEventInfo);
  KERNPORT_SYMBOL(clWaitForEvents);
  KERNPORT_SYMBOL(clReleaseEvent);

  // Null in an old loader, and only for devices of the version that brought them.
#define KERNPORT_LATER_SYMBOL(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(library.symbol(#name))
  KERNPORT_LATER_SYMBOL(clCreateCommandQueueWithProperties);
  KERNPORT_LATER_SYMBOL(clSVMAlloc);
  KERNPORT_LATER_SYMBOL(clSVMFree);
  KERNPORT_LATER_SYMBOL(clEnqueueSVMMigrateMem);
#undef KERNPORT_LATER_SYMBOL
};

// Every platform's devices, found the first time.
[[nodiscard]] const Result<std::vector<cl_device_id>>& all_devices();

// For whoever has a device.
[[nodiscard]] const Api& api();

// `action` completes "OpenCL could not ...".
[[nodiscard]] Failure failure(std::string_view action, cl_int code);
[[nodiscard]] inline Result<> check(std::string_view action, cl_int code) {
  if (code == CL_SUCCESS) return {};
  return failure(action, code);
}

struct Release {
  void operator()(cl_context context) const { api().clReleaseContext(context); }
  void operator()(cl_mem memory) const { api().clReleaseMemObject(memory); }
  void operator()(cl_sampler sampler) const { api().clReleaseSampler(sampler); }
  void operator()(cl_program program) const { api().clReleaseProgram(program); }
  void operator()(cl_kernel kernel) const { api().clReleaseKernel(kernel); }
  void operator()(cl_command_queue queue) const { api().clReleaseCommandQueue(queue); }
  void operator()(cl_event event) const { api().clReleaseEvent(event); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

// Calls one of the clCreate functions, whose last parameter receives the error code.
template <class Handle, class... Parameters, class... Args>
[[nodiscard]] Result<Owned<Handle>> create(std::string_view action,
                                           Handle(CL_API_CALL* function)(Parameters...),
                                           Args... args) {
  cl_int code = CL_SUCCESS;
  Owned<Handle> handle(function(args..., &code));
  KERNPORT_TRY(check(action, code));
  return handle;
}

// Calls a function that gives a count and then a list. Having none is reported as an error.
template <class T, class Function, class... Args>
[[nodiscard]] std::vector<T> list_of(Function function, Args... args) {
  cl_uint count = 0;
  if (function(args..., 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<T> list(count);
  if (function(args..., count, list.data(), nullptr) != CL_SUCCESS) return {};
  return list;
}

// These call one of the clGet...Info functions. What a driver does not know is zero or empty.
template <class T, class Function, class... Args>
[[nodiscard]] T query(Function function, Args... args) {
  T value{};
  return function(args..., sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T{};
}

template <class T, class Function, class... Args>
[[nodiscard]] std::vector<T> query_list(Function function, Args... args) {
  std::size_t size = 0;
  if (function(args..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::vector<T> list(size / sizeof(T));
  if (function(args..., size, list.data(), nullptr) != CL_SUCCESS) return {};
  return list;
}

template <class Function, class... Args>
[[nodiscard]] std::string query_text(Function function, Args... args) {
  const std::vector<char> text = query_list<char>(function, args...);
  return {text.begin(), std::find(text.begin(), text.end(), '\0')};
}

template <class T>
[[nodiscard]] T device_value(cl_device_id device, cl_device_info name) {
  return query<T>(api().clGetDeviceInfo, device, name);
}

[[nodiscard]] inline std::string device_text(cl_device_id device, cl_device_info name) {
  return query_text(api().clGetDeviceInfo, device, name);
}

[[nodiscard]] bool has_nvidias_driver(cl_device_id device);
[[nodiscard]] bool has_extension(cl_device_id device, std::string_view name);
// Such as "2.1".
[[nodiscard]] bool has_version(cl_device_id device, std::string_view version);

}  // namespace kernport::opencl
