#include "api.hpp"

#include <fmt/core.h>

namespace kernport::cuda {
namespace {

Status status_of(CUresult code) {
  switch (code) {
    case CUDA_ERROR_OUT_OF_MEMORY: return Status::out_of_memory;
    case CUDA_ERROR_INVALID_PTX: return Status::compile_failed;
    case CUDA_ERROR_NOT_SUPPORTED:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_STREAM_CAPTURE_INVALIDATED:
    case CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: return Status::unsupported;
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_INVALID_SOURCE:
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: return Status::bad_input;
    // After these the context can no longer be used.
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE: return Status::device_lost;
    default: return Status::vendor_failed;
  }
}

const char* remedy_for(CUresult code) {
  switch (code) {
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
      return ": launch no more groups than the kernel's occupancy times the compute units";
    case CUDA_ERROR_NO_BINARY_FOR_GPU: return ": build the binary for this GPU's architecture";
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
      return ": update NVIDIA's driver, or set CUDA_HOME to a toolkit that it supports";
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: return ": use smaller groups";
    default: return "";
  }
}

Result<Api> load_api() {
  auto api = sdk::load_symbols<Api>(sdk::on_windows ? "nvcuda.dll" : "libcuda.so.1");
  if (!api) {
    return sdk::fail(Status::not_found, "NVIDIA's driver is missing: " + api.error().message);
  }
  if (auto started = api->check("start", api->cuInit(0)); !started) {
    started.error().status = Status::not_found;
    return Failure(std::move(started.error()));
  }
  return api;
}

}  // namespace

Failure Api::failure(const char* action, CUresult code) const {
  const char* name = nullptr;
  const char* meaning = nullptr;
  cuGetErrorName(code, &name);
  cuGetErrorString(code, &meaning);
  return sdk::fail(
      status_of(code),
      fmt::format("CUDA could not {}: {} ({}){}", action, meaning ? meaning : "unknown error",
                  name ? name : std::to_string(code), remedy_for(code)),
      code);
}

Result<const Api*> start_driver() {
  const Result<Api>& api = sdk::once<load_api>();
  if (!api) return Failure(api.error());
  return &*api;
}

}  // namespace kernport::cuda
