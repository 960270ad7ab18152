// The three GPUs, each thread's current one, and errors.
#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <kernport/sdk/types.hpp>
#include <optional>
#include <utility>

#include "runtime.hpp"

namespace kernport::test::hip {
namespace {

thread_local int current = 0;
thread_local hipError_t last_error = hipSuccess;
thread_local std::array<char, 256> last_reason;

const Gpu& gpu_at(int device) {
  require(device >= 0 && device < std::ssize(gpus), "no such device", hipErrorInvalidDevice);
  return gpus[device];
}

template <class Properties>
hipError_t describe(Properties* properties, int device) {
  return serve([&] {
    std::memset(properties, '?', sizeof *properties);
    sdk::set_text(properties->gcnArchName, gpu_at(device).architecture);
  });
}

int attribute_of(const Gpu& gpu, hipDeviceAttribute_t attribute) {
  switch (attribute) {
    case hipDeviceAttributeConcurrentManagedAccess:
    case hipDeviceAttributeCooperativeLaunch: return 1;
    case hipDeviceAttributeL2CacheSize: return 1 << 20;
    case hipDeviceAttributeMaxBlockDimX:
    case hipDeviceAttributeMaxBlockDimY:
    case hipDeviceAttributeMaxBlockDimZ:
    case hipDeviceAttributeMaxThreadsPerBlock: return most_items;
    case hipDeviceAttributeMaxGridDimX:
    case hipDeviceAttributeMaxGridDimY:
    case hipDeviceAttributeMaxGridDimZ: return INT32_MAX;
    case hipDeviceAttributeMultiprocessorCount: return compute_units;
    case hipDeviceAttributeMaxSharedMemoryPerBlock: return shared_bytes;
    case hipDeviceAttributeWarpSize: return gpu.wave_size;
    case hipDeviceAttributeImageSupport: return gpu.has_images;
  }
  throw Refusal{hipErrorInvalidValue, "no such attribute"};
}

}  // namespace

int current_device() { return current; }

hipError_t serve(const std::function<void()>& body) {
  static std::mutex mutex;
  static auto& fault = *new std::optional<Refusal>;  // calls come during exit too
  const std::lock_guard lock(mutex);
  try {
    if (fault) throw Refusal(*fault);
    body();
    return hipSuccess;
  } catch (const Refusal& refusal) {
    if (refusal.code == hipErrorIllegalAddress || refusal.code == hipErrorLaunchFailure)
      fault = refusal;
    sdk::set_text(last_reason, refusal.reason);
    return last_error = refusal.code;
  }
}

bool ignores(std::string_view wait) {
  const char* const ignored = std::getenv("KERNPORT_TEST_HIP_IGNORES");
  return ignored != nullptr && wait == ignored;
}

}  // namespace kernport::test::hip

using namespace kernport::test::hip;

hipError_t hipInit(unsigned flags) {
  return serve([&] { require(flags == 0, "the flags must be 0"); });
}

hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }
const char* hipGetErrorName(hipError_t) { return "an error of the test runtime"; }
const char* hipGetErrorString(hipError_t) { return last_reason.data(); }

hipError_t hipGetDeviceCount(int* count) {
  return serve([&] { *count = gpus.size(); });
}

hipError_t hipGetDevice(int* device) {
  *device = current;
  return hipSuccess;
}

hipError_t hipSetDevice(int device) {
  return serve([&] {
    gpu_at(device);
    current = device;
  });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  return describe(properties, device);
}

hipError_t hipGetDevicePropertiesR0600(hipDeviceProp_tR0600* properties, int device) {
  return describe(properties, device);
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  return serve([&] { *value = attribute_of(gpu_at(device), attribute); });
}

hipError_t hipDeviceGetName(char* name, int size, int device) {
  return serve([&] { kernport::sdk::set_text(std::span(name, size), gpu_at(device).name); });
}

hipError_t hipDeviceGetPCIBusId(char* id, int size, int device) {
  return serve(
      [&] { kernport::sdk::set_text(std::span(id, size), fmt::format("0000:c{}:00.0", device)); });
}

hipError_t hipDeviceGetUuid(hipUUID* uuid, int device) {
  return serve([&] { std::memset(uuid->bytes, 'a' + device, sizeof uuid->bytes); });
}

hipError_t hipDeviceTotalMem(size_t* bytes, int device) {
  return serve([&] { *bytes = gpu_at(device).memory; });
}
