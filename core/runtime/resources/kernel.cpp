// The C functions of kernels.
#include <kernport/launch.h>

#include "runtime/resources/module.hpp"
#include "support/abi.hpp"
#include "support/fail.hpp"

using namespace kernport;
using namespace kernport::runtime;

namespace {

// What a group's shared memory leaves for a launch to ask for.
std::uint64_t undeclared(std::uint64_t shared_bytes, const kernport_kernel_info& kernel) {
  return shared_bytes - std::min(shared_bytes, kernel.shared_memory_bytes);
}

Result<kernport_kernel*> find_kernel(kernport_module& module, const std::string& name) {
  const std::lock_guard lock(module.kernels_mutex);
  if (const auto known = module.kernels.find(name); known != module.kernels.end())
    return &known->second;
  kernport_device& device = *module.device;
  kernport_plugin_kernel* native = nullptr;
  kernport_kernel_info info = {sizeof info};
  KERNPORT_TRY(
      device.health.check(device.plugin.module_kernel(module.native.get(), name.c_str(), &native)));
  KERNPORT_TRY(device.health.check(device.plugin.kernel_describe(native, &info)));
  if (info.max_group_items == 0) info.max_group_items = device.info.max_group_items;
  const std::uint64_t shared_bytes = undeclared(device.info.shared_memory_bytes, info);
  return &module.kernels.try_emplace(name, &module, name, native, info, shared_bytes).first->second;
}

Result<> check_attribute(const kernport_kernel& kernel, kernport_kernel_attribute attribute,
                         std::uint64_t value) {
  const kernport_device_info& device = kernel.module->device->info;
  const std::uint64_t most =
      undeclared(std::max(device.shared_memory_bytes, device.max_shared_memory_bytes), kernel.info);
  switch (attribute) {
    case KERNPORT_KERNEL_SHARED_MEMORY_BYTES:
      if (value <= most) return {};
      return refuse("kernel '{}': {} bytes of shared memory, and on {} it can have {}", kernel.name,
                    value, device.name, most);
    case KERNPORT_KERNEL_SHARED_MEMORY_PERCENT:
      if (value <= 100) return {};
      return refuse("kernel '{}': shared memory cannot take {} percent", kernel.name, value);
    default: return refuse("there is no kernel attribute {}", attribute);
  }
}

}  // namespace

kernport_status kernport_module_kernel(kernport_module* module, const char* name,
                                       kernport_kernel** out_kernel) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(module, name, out_kernel);
    KERNPORT_TRY(module->device->health.usable());
    KERNPORT_LET(kernel, find_kernel(*module, name));
    retain(module);
    *out_kernel = kernel;
    return {};
  });
}

void kernport_kernel_retain(kernport_kernel* kernel) {
  if (kernel != nullptr) retain(kernel->module);
}

void kernport_kernel_release(kernport_kernel* kernel) {
  if (kernel != nullptr) release(kernel->module);
}

kernport_status kernport_kernel_describe(kernport_kernel* kernel, kernport_kernel_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(kernel, out_info);
    return fill_struct(out_info, kernel->info);
  });
}

kernport_status kernport_kernel_set(kernport_kernel* kernel, kernport_kernel_attribute attribute,
                                    uint64_t value) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(kernel);
    kernport_device& device = *kernel->module->device;
    KERNPORT_LET(table, device.require(device.extensions.kernel_attribute));
    KERNPORT_TRY(check_attribute(*kernel, attribute, value));
    const std::lock_guard lock(kernel->module->kernels_mutex);
    KERNPORT_TRY(device.health.check(table->kernel_set(kernel->native, attribute, value)));
    if (attribute == KERNPORT_KERNEL_SHARED_MEMORY_BYTES) kernel->shared_memory_limit = value;
    return {};
  });
}

kernport_status kernport_kernel_occupancy(kernport_kernel* kernel, uint32_t group_items,
                                          uint32_t shared_memory_bytes, uint32_t* out_groups) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(kernel, out_groups);
    kernport_device& device = *kernel->module->device;
    KERNPORT_LET(table, device.require(device.extensions.occupancy));
    if (group_items == 0) return refuse("kernel '{}': a group has at least one item", kernel->name);
    *out_groups = 0;
    const uint32_t max_items = kernel->info.max_group_items;
    if (max_items != 0 && group_items > max_items) return {};
    if (shared_memory_bytes > kernel->shared_memory_limit) return {};
    return device.health.check(
        table->kernel_occupancy(kernel->native, group_items, shared_memory_bytes, out_groups));
  });
}
