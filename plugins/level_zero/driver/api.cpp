#include "api.hpp"

#include <fmt/core.h>

#include <array>

namespace kernport::level_zero {
namespace {

struct KnownError {
  ze_result_t code;
  const char* name;
  Status status;
};

#define KERNPORT_KNOWN(name, status) \
  KnownError { ZE_RESULT_ERROR_##name, "ZE_RESULT_ERROR_" #name, Status::status }
constexpr std::array known_errors{
    KERNPORT_KNOWN(UNINITIALIZED, not_found),
    KERNPORT_KNOWN(NOT_AVAILABLE, not_found),
    KERNPORT_KNOWN(INSUFFICIENT_PERMISSIONS, not_found),
    KERNPORT_KNOWN(DEPENDENCY_UNAVAILABLE, not_found),
    KERNPORT_KNOWN(DEVICE_LOST, device_lost),
    KERNPORT_KNOWN(DEVICE_REQUIRES_RESET, device_lost),
    KERNPORT_KNOWN(OUT_OF_HOST_MEMORY, out_of_memory),
    KERNPORT_KNOWN(OUT_OF_DEVICE_MEMORY, out_of_memory),
    KERNPORT_KNOWN(UNSUPPORTED_SIZE, out_of_memory),
    KERNPORT_KNOWN(UNSUPPORTED_FEATURE, unsupported),
    KERNPORT_KNOWN(UNSUPPORTED_VERSION, unsupported),
    KERNPORT_KNOWN(MODULE_BUILD_FAILURE, compile_failed),
    KERNPORT_KNOWN(MODULE_LINK_FAILURE, compile_failed),
    KERNPORT_KNOWN(INVALID_MODULE_UNLINKED, compile_failed),
    KERNPORT_KNOWN(INVALID_NATIVE_BINARY, bad_input),
    KERNPORT_KNOWN(INVALID_ARGUMENT, bad_input),
    KERNPORT_KNOWN(INVALID_SIZE, bad_input),
    KERNPORT_KNOWN(INVALID_KERNEL_NAME, bad_input),
    KERNPORT_KNOWN(INVALID_KERNEL_ARGUMENT_INDEX, bad_input),
    KERNPORT_KNOWN(INVALID_KERNEL_ARGUMENT_SIZE, bad_input),
    KERNPORT_KNOWN(INVALID_GROUP_SIZE_DIMENSION, bad_input),
    KERNPORT_KNOWN(INVALID_GLOBAL_WIDTH_DIMENSION, bad_input),
    KERNPORT_KNOWN(OVERLAPPING_REGIONS, bad_input),
    KERNPORT_KNOWN(UNKNOWN, vendor_failed),
};
#undef KERNPORT_KNOWN

Result<Api> load_api() {
  Result<Api> loaded =
      sdk::load_symbols<Api>(sdk::on_windows ? "ze_loader.dll" : "libze_loader.so.1");
  if (loaded) return loaded;
  return sdk::fail(Status::not_found,
                   "the Level Zero loader is missing: " + loaded.error().message);
}

}  // namespace

const Result<Api>& loader() { return sdk::once<load_api>(); }

Failure failure(std::string_view action, ze_result_t code) {
  const auto failed = [&](Status status, std::string_view cause) {
    return sdk::fail(status, fmt::format("Level Zero could not {}: {}", action, cause), code);
  };
  for (const KnownError& known : known_errors) {
    if (known.code == code) return failed(known.status, known.name);
  }
  return failed(Status::vendor_failed, fmt::format("error {:#x}", static_cast<unsigned>(code)));
}

Result<Allocation> allocate_on_host(ze_context_handle_t context, std::size_t size) {
  const ze_host_mem_alloc_desc_t plain{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  return allocate("pin memory", api().zeMemAllocHost, context, &plain, size, allocation_alignment);
}

}  // namespace kernport::level_zero
