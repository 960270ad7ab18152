#include "api.hpp"

#include <fmt/core.h>

#include "platform.hpp"

namespace kernport::hip {
namespace {

struct Meaning {
  Status status;
  const char* remedy = "";
};

Meaning meaning_of(hipError_t code) {
  switch (code) {
    case hipErrorOutOfMemory: return {Status::out_of_memory};
    case hipErrorNoBinaryForGpu:
      return {Status::unsupported, ": build the binary for this GPU's architecture"};
    case hipErrorInvalidImage:
    case hipErrorInvalidKernelFile:
    case hipErrorSharedObjectInitFailed:
      return {Status::bad_input, ": build the binary for this GPU's architecture, with this ROCm"};
    case hipErrorNotSupported:
    case hipErrorStreamCaptureInvalidated:
    case hipErrorStreamCaptureUnsupported: return {Status::unsupported};
    case hipErrorLaunchOutOfResources: return {Status::bad_input, ": use smaller groups"};
    case hipErrorCooperativeLaunchTooLarge:
    case hipErrorInvalidConfiguration:
    case hipErrorInvalidValue: return {Status::bad_input};
    case hipErrorAssert:
    case hipErrorECCNotCorrectable:
    case hipErrorIllegalAddress:
    case hipErrorLaunchFailure:
    case hipErrorLaunchTimeOut: return {Status::device_lost};
    default: return {Status::vendor_failed};
  }
}

Result<Api> load_api() {
  KERNPORT_LET(installation, find_installation());
  KERNPORT_TRY(check_can_start(installation));
  const std::string file = installation.runtime.string();
  auto api = sdk::load_symbols<Api>(file);
  if (!api) {
    return sdk::fail(Status::not_found, "the HIP runtime cannot be used: " + api.error().message);
  }
  api->release = installation.release;
  api->set_attribute = installation.set_attribute;
  // With no GPU, ROCm 5 gives the second code and later ones the first.
  const hipError_t code = api->hipInit(0);
  if (code == hipErrorNoDevice || code == hipErrorInvalidDevice) {
    return sdk::fail(Status::not_found,
                     fmt::format("the HIP runtime {} finds no GPU ({}): it needs the amdgpu "
                                 "driver, and this user must be able to open /dev/kfd",
                                 file, api->hipGetErrorName(code)),
                     code);
  }
  if (code == hipSuccess) return api;
  return sdk::fail(Status::not_found, api->failure("start", code).value().message, code);
}

}  // namespace

Failure Api::failure(const char* action, hipError_t code) const {
  const auto [status, remedy] = meaning_of(code);
  const std::string_view name = hipGetErrorName(code);
  const std::string_view text = hipGetErrorString(code);  // early in ROCm 5, the name again
  const std::string cause = text == name ? std::string(name) : fmt::format("{} ({})", text, name);
  return sdk::fail(status, fmt::format("HIP could not {}: {}{}", action, cause, remedy), code);
}

Result<const Api*> start_runtime() {
  return sdk::once<load_api>().map([](const Api& api) { return &api; });
}

}  // namespace kernport::hip
