// Finds, describes and opens the GPUs of all Level Zero drivers.
#include <fmt/format.h>

#include <array>

#include "backend.hpp"
#include "shared/opencl_c/dialect.hpp"

namespace kernport::level_zero {
namespace {

// These call one of the Get functions. What a driver does not know is zero or empty.
template <class T>
T properties_of(auto function, auto handle, ze_structure_type_t type) {
  T properties{type};
  return function(handle, &properties) == ZE_RESULT_SUCCESS ? properties : T{};
}

template <class T>
std::vector<T> list_of(const T& blank, auto function, auto... args) {
  std::uint32_t count = 0;
  if (function(args..., &count, nullptr) != ZE_RESULT_SUCCESS) return {};
  std::vector<T> list(count, blank);
  if (function(args..., &count, list.data()) != ZE_RESULT_SUCCESS) return {};
  return list;
}

void add_generalities(Gpu& gpu, const ze_device_properties_t& device) {
  kernport_device_info& info = gpu.info;
  info.kind = KERNPORT_DEVICE_GPU;
  info.priority = KERNPORT_PRIORITY_NATIVE_GPU;
  sdk::set_text(info.name, device.name);
  sdk::set_text(info.architecture, fmt::format("{:#06x}", device.deviceId));
  std::copy_n(device.uuid.id, sizeof info.uuid, info.uuid);
  info.compute_units = std::max(device.numSlices * device.numSubslicesPerSlice, 1U);
  info.max_buffer_bytes = device.maxMemAllocSize;
  gpu.tick_seconds = 1e-9 * static_cast<double>(device.timerResolution);
  gpu.tick_bits = device.timestampValidBits;

  const auto driver = properties_of<ze_driver_properties_t>(api().zeDriverGetProperties, gpu.driver,
                                                            ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
  gpu.driver_version =
      fmt::format("{} {:02x}", driver.driverVersion, fmt::join(driver.uuid.id, ""));

  ze_pci_ext_properties_t pci{ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES};
  if (const auto get = api().zeDevicePciGetPropertiesExt;
      get != nullptr && get(gpu.handle, &pci) == ZE_RESULT_SUCCESS) {
    const auto [domain, bus, slot, function] = pci.address;
    sdk::set_text(info.pci_id,
                  fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, slot, function));
  }
}

void add_groups(Gpu& gpu) {
  const auto compute = properties_of<ze_device_compute_properties_t>(
      api().zeDeviceGetComputeProperties, gpu.handle, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  kernport_device_info& info = gpu.info;
  info.shared_memory_bytes = compute.maxSharedLocalMemory;
  info.max_group_items = compute.maxTotalGroupSize;
  std::ranges::copy(std::array{compute.maxGroupSizeX, compute.maxGroupSizeY, compute.maxGroupSizeZ},
                    info.max_group_size);
  std::ranges::copy(
      std::array{compute.maxGroupCountX, compute.maxGroupCountY, compute.maxGroupCountZ},
      info.max_group_count);
  const auto sizes = std::span(compute.subGroupSizes).first(compute.numSubGroupSizes);
  const bool has_size = std::ranges::count(sizes, opencl_c::intel_subgroup_size) != 0;
  info.subgroup_size = has_size ? opencl_c::intel_subgroup_size : 1;
}

void add_arithmetic(Gpu& gpu) {
  constexpr ze_device_fp_flags_t exact = ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_INF_NAN |
                                         ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST |
                                         ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT;
  const auto code = properties_of<ze_device_module_properties_t>(
      api().zeDeviceGetModuleProperties, gpu.handle, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  if ((code.flags & ZE_DEVICE_MODULE_FLAG_FP64) != 0) gpu.info.features |= KERNPORT_FEATURE_F64;
  if ((code.fp32flags & exact) == exact) gpu.info.features |= KERNPORT_FEATURE_EXACT_F32;
  gpu.has_64_bit_atomics = (code.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS) != 0;
}

void add_memory(Gpu& gpu) {
  kernport_device_info& info = gpu.info;
  for (const auto& memory :
       list_of(ze_device_memory_properties_t{ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES},
               api().zeDeviceGetMemoryProperties, gpu.handle))
    info.memory_bytes += memory.totalSize;
  for (const auto& cache :
       list_of(ze_device_cache_properties_t{ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES},
               api().zeDeviceGetCacheProperties, gpu.handle))
    info.cache_bytes = std::max<std::uint64_t>(info.cache_bytes, cache.cacheSize);
  info.max_buffer_bytes = std::min(info.max_buffer_bytes, info.memory_bytes);
  info.features |= KERNPORT_FEATURE_PINNED_ARGUMENTS | KERNPORT_FEATURE_ADDRESSES;

  const auto access = properties_of<ze_device_memory_access_properties_t>(
      api().zeDeviceGetMemoryAccessProperties, gpu.handle,
      ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  gpu.has_shared_allocations =
      (access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW) != 0;
}

// False if no queue of the device takes both kernels and copies.
bool choose_queues(Gpu& gpu) {
  constexpr ze_command_queue_group_property_flags_t needed =
      ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
  for (const auto& group : list_of(
           ze_command_queue_group_properties_t{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES},
           api().zeDeviceGetCommandQueueGroupProperties, gpu.handle)) {
    gpu.longest_pattern = group.maxMemoryFillPatternSize;
    if ((group.flags & needed) == needed) return true;
    ++gpu.compute_group;
  }
  return false;
}

Result<std::vector<Gpu>> find_gpus() {
  KERNPORT_TRY(loader());
  const ze_result_t started = api().zeInit(ZE_INIT_FLAG_GPU_ONLY);
  if (started == ZE_RESULT_ERROR_UNINITIALIZED) {
    return sdk::fail(Status::not_found,
                     "the Level Zero loader finds no driver with a GPU: it needs Intel's "
                     "libze_intel_gpu.so.1, and access to /dev/dri",
                     started);
  }
  KERNPORT_TRY(check("start", started));

  std::vector<Gpu> gpus;
  for (ze_driver_handle_t driver : list_of(ze_driver_handle_t{}, api().zeDriverGet)) {
    for (ze_device_handle_t handle : list_of(ze_device_handle_t{}, api().zeDeviceGet, driver)) {
      const auto device = properties_of<ze_device_properties_t>(
          api().zeDeviceGetProperties, handle, ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
      Gpu gpu{driver, handle};
      if (device.type != ZE_DEVICE_TYPE_GPU || !choose_queues(gpu)) continue;
      add_generalities(gpu, device);
      add_groups(gpu);
      add_arithmetic(gpu);
      add_memory(gpu);
      gpus.push_back(std::move(gpu));
    }
  }
  return gpus;
}

const Result<std::vector<Gpu>>& all_gpus() { return sdk::once<find_gpus>(); }

}  // namespace

Result<std::uint32_t> Device::count() {
  return all_gpus().map([](const auto& gpus) { return static_cast<std::uint32_t>(gpus.size()); });
}

Result<kernport_device_info> Device::describe(std::uint32_t index) {
  return all_gpus().map([&](const auto& gpus) { return gpus.at(index).info; });
}

sdk::Made<Device> Device::open(std::uint32_t index) {
  KERNPORT_TRY(all_gpus());
  const Gpu& gpu = all_gpus()->at(index);
  const ze_context_desc_t plain{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  KERNPORT_LET(context, create<ze_context_handle_t>("open a device", api().zeContextCreate,
                                                    gpu.driver, &plain));
  return std::make_unique<Device>(gpu, std::move(context));
}

// Always the group's first engine: where there are more, each has only a part of the GPU.
ze_command_queue_desc_t Device::queue_description(ze_command_queue_priority_t priority) const {
  return {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
          .ordinal = gpu.compute_group,
          .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
          .priority = priority};
}

}  // namespace kernport::level_zero
