// Two GPUs, and what they say of themselves.
#include <dlfcn.h>

#include <kernport/sdk/files.hpp>

#include "driver.hpp"

struct _ze_driver_handle_t {};

namespace kernport::test::ze {
namespace {

using Device = ze_device_handle_t;

_ze_driver_handle_t the_driver;
_ze_device_handle_t able_gpu{"Test GPU", 0xfff0, 2ULL << 30, true};
_ze_device_handle_t lesser_gpu{"Lesser Test GPU", 0xfff1, 1ULL << 30, false};

template <class T>
void give_list(std::initializer_list<T> all, std::uint32_t* count, T* out) {
  if (*count == 0 || *count > all.size()) *count = all.size();
  if (out == nullptr) return;
  if constexpr (std::is_class_v<T>) require_type(out, all.begin()->stype);
  std::copy_n(all.begin(), *count, out);
}

template <class T>
void give(T* out, const T& properties) {
  require_type(out, properties.stype);
  *out = properties;
}

void initialise(ze_init_flags_t /*flags*/) {}

void get_drivers(std::uint32_t* count, ze_driver_handle_t* out) {
  give_list({&the_driver}, count, out);
}

// The version changes with the file, so that no cache keeps code of an earlier build.
void describe_driver(ze_driver_handle_t /*driver*/, ze_driver_properties_t* out) {
  const std::size_t build = std::hash<std::string>()(sdk::fingerprint(own_file()).value());
  give(out, {.stype = ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES,
             .driverVersion = static_cast<std::uint32_t>(build)});
}

void get_devices(ze_driver_handle_t /*driver*/, std::uint32_t* count, Device* out) {
  give_list({&able_gpu, &lesser_gpu}, count, out);
}

void describe_device(Device device, ze_device_properties_t* out) {
  give(out, {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES,
             .type = ZE_DEVICE_TYPE_GPU,
             .deviceId = device->id,
             .maxMemAllocSize = device->memory_bytes / 2,
             .numSubslicesPerSlice = 4,
             .numSlices = 2,
             .timerResolution = tick_nanoseconds,
             .timestampValidBits = tick_bits,
             .uuid = {{static_cast<std::uint8_t>(device->id)}}});
  sdk::set_text(out->name, device->name);
}

void describe_groups(Device device, ze_device_compute_properties_t* out) {
  give(out, {.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES,
             .maxTotalGroupSize = max_group_items,
             .maxGroupSizeX = max_group_items,
             .maxGroupSizeY = max_group_items,
             .maxGroupSizeZ = max_group_items,
             .maxGroupCountX = UINT32_MAX,
             .maxGroupCountY = UINT32_MAX,
             .maxGroupCountZ = UINT32_MAX,
             .maxSharedLocalMemory = local_memory_bytes,
             .numSubGroupSizes = device->is_able ? 1U : 0U,
             .subGroupSizes = {subgroup_size}});
}

void describe_arithmetic(Device device, ze_device_module_properties_t* out) {
  give(out,
       {.stype = ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES,
        .spirvVersionSupported = ZE_MAKE_VERSION(1, 2),
        .flags = device->is_able ? std::uint32_t{ZE_DEVICE_MODULE_FLAG_FP64 |
                                                 ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS}
                                 : 0,
        .fp32flags = ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_INF_NAN |
                     ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST | ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT});
}

void describe_memory(Device device, std::uint32_t* count, ze_device_memory_properties_t* out) {
  give_list(
      {{.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES, .totalSize = device->memory_bytes}},
      count, out);
}

void describe_access(Device /*device*/, ze_device_memory_access_properties_t* out) {
  give(out, {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES,
             .hostAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW,
             .deviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW,
             .sharedSingleDeviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW});
}

void describe_caches(Device /*device*/, std::uint32_t* count, ze_device_cache_properties_t* out) {
  give_list({{.stype = ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES, .cacheSize = 16 << 20}}, count,
            out);
}

void describe_queues(Device /*device*/, std::uint32_t* count,
                     ze_command_queue_group_properties_t* out) {
  constexpr auto type = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES;
  constexpr std::uint32_t copies = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
  give_list({{type, nullptr, copies, 1, 1},
             {type, nullptr, copies | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE, 128, 1}},
            count, out);
}

void describe_slot(Device device, ze_pci_ext_properties_t* out) {
  give(out,
       {.stype = ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES, .address = {0, device->id & 0xff, 0, 0}});
}

void create_context(ze_driver_handle_t /*driver*/, const ze_context_desc_t* about,
                    ze_context_handle_t* out) {
  require_type(about, ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  *out = new _ze_context_handle_t;
}

void destroy_context(ze_context_handle_t context) {
  require(context->children == 0, "a context is destroyed before what was made in it");
  delete context;
}

}  // namespace

std::string own_file() {
  Dl_info found{};
  dladdr(&the_driver, &found);
  return found.dli_fname;
}

void add_devices(ze_dditable_t& tables) {
  tables.Global.pfnInit = entry<initialise>;
  tables.Driver.pfnGet = entry<get_drivers>;
  tables.Driver.pfnGetProperties = entry<describe_driver>;
  tables.Device.pfnGet = entry<get_devices>;
  tables.Device.pfnGetProperties = entry<describe_device>;
  tables.Device.pfnGetComputeProperties = entry<describe_groups>;
  tables.Device.pfnGetModuleProperties = entry<describe_arithmetic>;
  tables.Device.pfnGetMemoryProperties = entry<describe_memory>;
  tables.Device.pfnGetMemoryAccessProperties = entry<describe_access>;
  tables.Device.pfnGetCacheProperties = entry<describe_caches>;
  tables.Device.pfnGetCommandQueueGroupProperties = entry<describe_queues>;
  tables.Device.pfnPciGetPropertiesExt = entry<describe_slot>;
  tables.Context.pfnCreate = entry<create_context>;
  tables.Context.pfnDestroy = entry<destroy_context>;
}

}  // namespace kernport::test::ze
