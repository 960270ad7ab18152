// The functions of Level Zero 1.0, found in its loader at run time.
#pragma once

#include <level_zero/ze_api.h>

#include <kernport/sdk/library.hpp>
#include <type_traits>

namespace kernport::level_zero {

struct Api : sdk::Symbols {
  KERNPORT_SYMBOL(zeInit);
  KERNPORT_SYMBOL(zeDriverGet);
  KERNPORT_SYMBOL(zeDriverGetProperties);
  KERNPORT_SYMBOL(zeDeviceGet);
  KERNPORT_SYMBOL(zeDeviceGetProperties);
  KERNPORT_SYMBOL(zeDeviceGetComputeProperties);
  KERNPORT_SYMBOL(zeDeviceGetModuleProperties);
  KERNPORT_SYMBOL(zeDeviceGetMemoryProperties);
  KERNPORT_SYMBOL(zeDeviceGetMemoryAccessProperties);
  KERNPORT_SYMBOL(zeDeviceGetCacheProperties);
  KERNPORT_SYMBOL(zeDeviceGetCommandQueueGroupProperties);
  KERNPORT_OPTIONAL_SYMBOL(zeDevicePciGetPropertiesExt);
  KERNPORT_SYMBOL(zeContextCreate);
  KERNPORT_SYMBOL(zeContextDestroy);

  KERNPORT_SYMBOL(zeMemAllocDevice);
  KERNPORT_SYMBOL(zeMemAllocHost);
  KERNPORT_SYMBOL(zeMemAllocShared);
  KERNPORT_SYMBOL(zeMemFree);
  KERNPORT_SYMBOL(zeMemGetAllocProperties);
  KERNPORT_SYMBOL(zeMemGetAddressRange);
  KERNPORT_SYMBOL(zeContextMakeMemoryResident);

  KERNPORT_SYMBOL(zeModuleCreate);
  KERNPORT_SYMBOL(zeModuleDestroy);
  KERNPORT_SYMBOL(zeModuleGetNativeBinary);
  KERNPORT_SYMBOL(zeModuleBuildLogGetString);
  KERNPORT_SYMBOL(zeModuleBuildLogDestroy);
  KERNPORT_SYMBOL(zeKernelCreate);
  KERNPORT_SYMBOL(zeKernelDestroy);
  KERNPORT_SYMBOL(zeKernelGetProperties);
  KERNPORT_SYMBOL(zeKernelSetGroupSize);
  KERNPORT_SYMBOL(zeKernelSetArgumentValue);

  KERNPORT_SYMBOL(zeCommandListCreate);
  KERNPORT_SYMBOL(zeCommandListCreateImmediate);
  KERNPORT_SYMBOL(zeCommandListClose);
  KERNPORT_SYMBOL(zeCommandListReset);
  KERNPORT_SYMBOL(zeCommandListDestroy);
  KERNPORT_SYMBOL(zeCommandListAppendMemoryCopy);
  KERNPORT_SYMBOL(zeCommandListAppendMemoryCopyRegion);
  KERNPORT_SYMBOL(zeCommandListAppendMemoryFill);
  KERNPORT_SYMBOL(zeCommandListAppendMemoryPrefetch);
  KERNPORT_SYMBOL(zeCommandListAppendMemAdvise);
  KERNPORT_SYMBOL(zeCommandListAppendLaunchKernel);
  KERNPORT_SYMBOL(zeCommandListAppendWriteGlobalTimestamp);
  KERNPORT_SYMBOL(zeCommandListAppendSignalEvent);
  KERNPORT_SYMBOL(zeCommandListAppendWaitOnEvents);
  KERNPORT_SYMBOL(zeCommandListAppendBarrier);
  KERNPORT_SYMBOL(zeCommandQueueCreate);
  KERNPORT_SYMBOL(zeCommandQueueDestroy);
  KERNPORT_SYMBOL(zeCommandQueueExecuteCommandLists);
  KERNPORT_SYMBOL(zeCommandQueueSynchronize);

  KERNPORT_SYMBOL(zeEventPoolCreate);
  KERNPORT_SYMBOL(zeEventPoolDestroy);
  KERNPORT_SYMBOL(zeEventCreate);
  KERNPORT_SYMBOL(zeEventDestroy);
  KERNPORT_SYMBOL(zeEventHostSignal);
  KERNPORT_SYMBOL(zeEventHostReset);
  KERNPORT_SYMBOL(zeEventHostSynchronize);
  KERNPORT_SYMBOL(zeEventQueryStatus);
};

// The loader, or why there is none.
[[nodiscard]] const Result<Api>& loader();

// For whoever has a device.
[[nodiscard]] inline const Api& api() { return *loader(); }

// `action` completes "Level Zero could not ...".
[[nodiscard]] Failure failure(std::string_view action, ze_result_t code);
[[nodiscard]] inline Result<> check(std::string_view action, ze_result_t code) {
  if (code == ZE_RESULT_SUCCESS) return {};
  return failure(action, code);
}

using List = ze_command_list_handle_t;

struct Release {
  void operator()(ze_context_handle_t context) const { api().zeContextDestroy(context); }
  void operator()(ze_module_handle_t built) const { api().zeModuleDestroy(built); }
  void operator()(ze_module_build_log_handle_t log) const { api().zeModuleBuildLogDestroy(log); }
  void operator()(ze_kernel_handle_t kernel) const { api().zeKernelDestroy(kernel); }
  void operator()(List list) const { api().zeCommandListDestroy(list); }
  void operator()(ze_command_queue_handle_t queue) const { api().zeCommandQueueDestroy(queue); }
  void operator()(ze_event_pool_handle_t pool) const { api().zeEventPoolDestroy(pool); }
  void operator()(ze_event_handle_t event) const { api().zeEventDestroy(event); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

// Calls one of the Create functions, whose last parameter receives the handle.
template <class Handle>
[[nodiscard]] Result<Owned<Handle>> create(std::string_view action, auto function, auto... args) {
  Handle handle = nullptr;
  KERNPORT_TRY(check(action, function(args..., &handle)));
  return Owned<Handle>(handle);
}

struct Free {
  void operator()(void* address) const { api().zeMemFree(context, address); }

  ze_context_handle_t context = nullptr;
};

using Allocation = std::unique_ptr<void, Free>;

inline constexpr std::size_t allocation_alignment = 128;

// Calls one of the zeMemAlloc functions.
[[nodiscard]] Result<Allocation> allocate(std::string_view action, auto function,
                                          ze_context_handle_t context, auto... args) {
  void* address = nullptr;
  KERNPORT_TRY(check(action, function(context, args..., &address)));
  return Allocation(address, Free{context});
}

[[nodiscard]] Result<Allocation> allocate_on_host(ze_context_handle_t context, std::size_t size);

}  // namespace kernport::level_zero
