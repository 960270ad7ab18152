// Lists, describes and opens NVIDIA GPUs.
#include <fmt/core.h>

#include <cstring>

#include "backend.hpp"

namespace kernport::cuda {

Result<std::uint32_t> Device::count() {
  KERNPORT_LET(api, start_driver());
  int count = 0;
  KERNPORT_TRY(api->check("count its devices", api->cuDeviceGetCount(&count)));
  return count;
}

Result<kernport_device_info> Device::describe(std::uint32_t index) {
  constexpr const char* action = "describe a device";
  KERNPORT_LET(api, start_driver());
  CUdevice device = 0;
  CUuuid uuid{};
  std::size_t memory = 0;
  KERNPORT_TRY(api->check(action, api->cuDeviceGet(&device, static_cast<int>(index))));
  KERNPORT_TRY(api->check(action, api->cuDeviceGetUuid(&uuid, device)));
  KERNPORT_TRY(api->check(action, api->cuDeviceTotalMem(&memory, device)));

  CUresult first_failure = CUDA_SUCCESS;
  const auto get = [&](CUdevice_attribute attribute) {
    int value = 0;
    if (first_failure == CUDA_SUCCESS) {
      first_failure = api->cuDeviceGetAttribute(&value, attribute, device);
    }
    return static_cast<std::uint32_t>(value);
  };
  kernport_device_info info{
      .kind = KERNPORT_DEVICE_GPU,
      .features = KERNPORT_FEATURE_F64 | KERNPORT_FEATURE_EXACT_F32 |
                  KERNPORT_FEATURE_PINNED_ARGUMENTS | KERNPORT_FEATURE_ADDRESSES,
      .memory_bytes = memory,
      .max_buffer_bytes = memory,
      .cache_bytes = get(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
      // The driver does not tell the size of L1, but shared memory is carved from it.
      .local_cache_bytes = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
      .shared_memory_bytes = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
      .compute_units = get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .subgroup_size = get(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
      .max_group_items = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .max_group_size = {get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                         get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                         get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
      .max_group_count = {get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                          get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                          get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
      .priority = KERNPORT_PRIORITY_NATIVE_GPU,
      .max_shared_memory_bytes = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
  };
  sdk::set_text(info.architecture,
                fmt::format("sm_{}{}", get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                            get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)));
  sdk::set_text(
      info.pci_id,
      fmt::format("{:04x}:{:02x}:{:02x}.0", get(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
                  get(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID), get(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)));
  std::memcpy(info.uuid, uuid.bytes, sizeof info.uuid);
  KERNPORT_TRY(api->check(action, first_failure));
  KERNPORT_TRY(api->check(action, api->cuDeviceGetName(info.name, sizeof info.name - 1, device)));
  return info;
}

sdk::Made<Device> Device::open(std::uint32_t index) {
  constexpr const char* action = "open a device";
  KERNPORT_LET(api, start_driver());
  KERNPORT_LET(info, describe(index));
  auto device = std::make_unique<Device>(*api);
  device->ordinal = static_cast<int>(index);
  device->architecture = info.architecture;
  KERNPORT_TRY(api->check(action, api->cuDriverGetVersion(&device->driver_version)));
  KERNPORT_TRY(api->check(action, api->cuDeviceGet(&device->handle, device->ordinal)));
  CUcontext context = nullptr;
  KERNPORT_TRY(api->check(action, api->cuDevicePrimaryCtxRetain(&context, device->handle)));
  device->context = context;
  return device;
}

std::uint32_t Device::attribute(CUdevice_attribute which) const {
  int value = 0;
  return api.cuDeviceGetAttribute(&value, which, handle) == CUDA_SUCCESS ? value : 0;
}

Device::~Device() {
  dnn.reset();  // while there is a context
  blas.reset();
  if (context != nullptr) api.cuDevicePrimaryCtxRelease(handle);
}

}  // namespace kernport::cuda
