// Lists, describes and opens AMD GPUs.
#include <cctype>
#include <cstring>

#include "backend.hpp"

namespace kernport::hip {
namespace {

constexpr const char* describing = "describe a device";

// Some releases claim more along axes 1 and 2 than they launch.
constexpr std::uint32_t most_outer_groups = 65535;

Result<> identify(const Api& api, int ordinal, kernport_device_info& info) {
  KERNPORT_LET(architecture, architecture_of(api, ordinal));
  sdk::set_text(info.architecture, architecture);
  KERNPORT_TRY(
      api.check(describing, api.hipDeviceGetName(info.name, sizeof info.name - 1, ordinal)));
  // A GPU that is newer than the system's list of them has no name.
  if (info.name[0] == '\0') sdk::set_text(info.name, "AMD " + architecture);
  KERNPORT_TRY(api.check(describing,
                         api.hipDeviceGetPCIBusId(info.pci_id, sizeof info.pci_id - 1, ordinal)));
  for (char& letter : info.pci_id) letter = static_cast<char>(std::tolower(letter));
  if (hipUUID uuid{}; api.hipDeviceGetUuid && api.hipDeviceGetUuid(&uuid, ordinal) == hipSuccess)
    std::memcpy(info.uuid, uuid.bytes, sizeof info.uuid);
  return {};
}

}  // namespace

Result<std::uint32_t> Device::count() {
  KERNPORT_LET(api, start_runtime());
  int count = 0;
  KERNPORT_TRY(api->check("count its devices", api->hipGetDeviceCount(&count)));
  return count;
}

Result<kernport_device_info> Device::describe(std::uint32_t index) {
  KERNPORT_LET(api, start_runtime());
  const int ordinal = static_cast<int>(index);
  std::size_t memory = 0;
  hipError_t code = api->hipDeviceTotalMem(&memory, ordinal);
  const auto get = [&](hipDeviceAttribute_t attribute) -> std::uint32_t {
    int value = 0;
    if (code == hipSuccess) code = api->hipDeviceGetAttribute(&value, attribute, ordinal);
    return value;
  };
  kernport_device_info info{
      .kind = KERNPORT_DEVICE_GPU,
      .features = KERNPORT_FEATURE_F64 | KERNPORT_FEATURE_EXACT_F32 |
                  KERNPORT_FEATURE_PINNED_ARGUMENTS | KERNPORT_FEATURE_ADDRESSES,
      .memory_bytes = memory,
      .max_buffer_bytes = memory,
      .cache_bytes = get(hipDeviceAttributeL2CacheSize),
      .shared_memory_bytes = get(hipDeviceAttributeMaxSharedMemoryPerBlock),
      .compute_units = get(hipDeviceAttributeMultiprocessorCount),
      .subgroup_size = get(hipDeviceAttributeWarpSize),
      .max_group_items = get(hipDeviceAttributeMaxThreadsPerBlock),
      .max_group_size = {get(hipDeviceAttributeMaxBlockDimX), get(hipDeviceAttributeMaxBlockDimY),
                         get(hipDeviceAttributeMaxBlockDimZ)},
      .max_group_count = {get(hipDeviceAttributeMaxGridDimX),
                          std::min(get(hipDeviceAttributeMaxGridDimY), most_outer_groups),
                          std::min(get(hipDeviceAttributeMaxGridDimZ), most_outer_groups)},
      .priority = KERNPORT_PRIORITY_NATIVE_GPU,
      .max_shared_memory_bytes = max_shared_memory_bytes(ordinal),
  };
  KERNPORT_TRY(api->check(describing, code));
  KERNPORT_TRY(identify(*api, ordinal, info));
  return info;
}

sdk::Made<Device> Device::open(std::uint32_t index) {
  KERNPORT_LET(api, start_runtime());
  auto device = std::make_unique<Device>(*api);
  device->ordinal = static_cast<int>(index);
  KERNPORT_LET(architecture, architecture_of(*api, device->ordinal));
  device->architecture = std::move(architecture);
  return device;
}

bool Device::has_attribute(hipDeviceAttribute_t which) const {
  int value = 0;
  return enter(&Api::hipDeviceGetAttribute, &value, which, ordinal) == hipSuccess && value != 0;
}

}  // namespace kernport::hip
