#include "api.hpp"

#include <fmt/core.h>

#include <array>

#include "installed.hpp"

namespace kernport::opencl {
namespace {

struct KnownError {
  cl_int code;
  const char* name;
  Status status;
};

#define KERNPORT_KNOWN(code, status) \
  KnownError { code, #code, Status::status }
constexpr std::array known_errors{
    KERNPORT_KNOWN(CL_DEVICE_NOT_AVAILABLE, not_found),
    KERNPORT_KNOWN(CL_COMPILER_NOT_AVAILABLE, unsupported),
    KERNPORT_KNOWN(CL_LINKER_NOT_AVAILABLE, unsupported),
    KERNPORT_KNOWN(CL_IMAGE_FORMAT_NOT_SUPPORTED, unsupported),
    KERNPORT_KNOWN(CL_MEM_OBJECT_ALLOCATION_FAILURE, out_of_memory),
    KERNPORT_KNOWN(CL_OUT_OF_HOST_MEMORY, out_of_memory),
    KERNPORT_KNOWN(CL_INVALID_BUFFER_SIZE, out_of_memory),
    KERNPORT_KNOWN(CL_OUT_OF_RESOURCES, vendor_failed),
    KERNPORT_KNOWN(CL_BUILD_PROGRAM_FAILURE, vendor_failed),
    KERNPORT_KNOWN(CL_INVALID_BINARY, vendor_failed),
    KERNPORT_KNOWN(CL_INVALID_OPERATION, vendor_failed),
    KERNPORT_KNOWN(CL_INVALID_VALUE, vendor_failed),
    KERNPORT_KNOWN(CL_INVALID_BUILD_OPTIONS, bad_input),
    KERNPORT_KNOWN(CL_INVALID_KERNEL_NAME, bad_input),
    KERNPORT_KNOWN(CL_INVALID_KERNEL_ARGS, bad_input),
    KERNPORT_KNOWN(CL_INVALID_ARG_SIZE, bad_input),
    KERNPORT_KNOWN(CL_INVALID_ARG_VALUE, bad_input),
    KERNPORT_KNOWN(CL_INVALID_MEM_OBJECT, bad_input),
    KERNPORT_KNOWN(CL_INVALID_SAMPLER, bad_input),
    KERNPORT_KNOWN(CL_INVALID_IMAGE_SIZE, bad_input),
    KERNPORT_KNOWN(CL_MEM_COPY_OVERLAP, bad_input),
    KERNPORT_KNOWN(CL_INVALID_GLOBAL_WORK_SIZE, bad_input),
    KERNPORT_KNOWN(CL_INVALID_WORK_GROUP_SIZE, bad_input),
    KERNPORT_KNOWN(CL_INVALID_WORK_ITEM_SIZE, bad_input),
    // How drivers tell of a kernel that has crashed.
    KERNPORT_KNOWN(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, device_lost),
    KERNPORT_KNOWN(CL_INVALID_COMMAND_QUEUE, device_lost),
};
#undef KERNPORT_KNOWN

Result<Api> load_api() {
  return sdk::load_symbols<Api>(sdk::on_windows ? "OpenCL.dll" : "libOpenCL.so.1");
}

bool is_usable(cl_device_id device) {
  return has_version(device, "1.2") &&
         device_value<cl_bool>(device, CL_DEVICE_AVAILABLE) != CL_FALSE &&
         device_value<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) != CL_FALSE;
}

Result<std::vector<cl_device_id>> find_devices() {
  if (const auto& loaded = sdk::once<load_api>(); !loaded) {
    return sdk::fail(Status::not_found,
                     "the OpenCL ICD loader is missing: " + loaded.error().message);
  }
  KERNPORT_TRY(check_installed_drivers());
  const auto platforms = list_of<cl_platform_id>(api().clGetPlatformIDs);
  if (platforms.empty()) {
    return sdk::fail(Status::not_found,
                     "the OpenCL ICD loader finds no driver: install your device's, or PoCL");
  }
  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : platforms) {
    for (cl_device_id device :
         list_of<cl_device_id>(api().clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
      if (is_usable(device)) devices.push_back(device);
    }
  }
  return devices;
}

}  // namespace

const Result<std::vector<cl_device_id>>& all_devices() { return sdk::once<find_devices>(); }

const Api& api() { return *sdk::once<load_api>(); }

bool has_nvidias_driver(cl_device_id device) {
  auto* const platform = device_value<cl_platform_id>(device, CL_DEVICE_PLATFORM);
  return query_text(api().clGetPlatformInfo, platform, CL_PLATFORM_VENDOR).starts_with("NVIDIA");
}

bool has_extension(cl_device_id device, std::string_view name) {
  const std::string all = fmt::format(" {} ", device_text(device, CL_DEVICE_EXTENSIONS));
  return all.find(fmt::format(" {} ", name)) != std::string::npos;
}

bool has_version(cl_device_id device, std::string_view version) {
  return device_text(device, CL_DEVICE_VERSION) >= fmt::format("OpenCL {}", version);
}

Failure failure(std::string_view action, cl_int code) {
  for (const KnownError& known : known_errors) {
    if (known.code == code) {
      return sdk::fail(known.status, fmt::format("OpenCL could not {}: {}", action, known.name),
                       code);
    }
  }
  return sdk::fail(Status::vendor_failed,
                   fmt::format("OpenCL could not {}: error {}", action, code), code);
}

}  // namespace kernport::opencl
