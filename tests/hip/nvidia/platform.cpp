// The plugin's driver/platform.hpp for HIP's NVIDIA platform, where hiprtc is NVRTC and makes PTX.
#include "driver/platform.hpp"

#include <fmt/core.h>

#include "cuda/dialect.hpp"

namespace kernport::hip {
namespace {

constexpr const char* hip_helpers = R"(#define __shfl(...) __shfl_sync(0xffffffff, __VA_ARGS__)
#define kp_sqrt sqrtf
#define kp_resident(items, groups) groups

)";

hipError_t set_through_driver(hipFunction_t function, kernport_kernel_attribute which, int value) {
  const bool is_size = which == KERNPORT_KERNEL_SHARED_MEMORY_BYTES;
  return hipCUResultTohipError(
      cuFuncSetAttribute(function,
                         is_size ? CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
                                 : CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                         value));
}

}  // namespace

// Its graphs and images work as those of ROCm 6 do.
Result<Installation> find_installation() {
  return Installation{6, "libcuda.so.1", fmt::format("libnvrtc.so.{}", CUDA_VERSION / 1000),
                      set_through_driver};
}

Result<> check_can_start(const Installation&) { return {}; }

Result<std::string> fingerprint(const Installation&) {
  return fmt::format("HIP {} on CUDA {}\n", HIP_VERSION, CUDA_VERSION);
}

Result<Target> target_named(const std::string& architecture) {
  const std::string name = architecture.empty() ? "sm_90" : architecture;
  return Target{.architecture = name,
                .wave_size = 32,
                .options = {"--gpu-architecture=" + name, "--fmad=false",
                            "-DhipTextureObject_t=cudaTextureObject_t",
                            "-DhipSurfaceObject_t=cudaSurfaceObject_t"},
                .helpers = std::string(cuda::helpers) + hip_helpers,
                .carves_shared_memory = true};
}

std::uint32_t max_shared_memory_bytes(int ordinal) {
  int bytes = 0;
  const auto code =
      cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal);
  return code == cudaSuccess ? bytes : 0;
}

Result<std::string> architecture_of(const Api& api, int ordinal) {
  int major = 0;
  int minor = 0;
  KERNPORT_TRY(api.check("describe a device", hipDeviceComputeCapability(&major, &minor, ordinal)));
  return fmt::format("sm_{}{}", major, minor);
}

Result<> check_image(std::string_view image) {
  if (image.substr(0, image.find('\0')).find(".version") != std::string_view::npos) return {};
  return sdk::fail(Status::bad_input, "the binary is not PTX");
}

Result<Layout> layout_of(hipFunction_t function, std::string_view, const std::string&) {
  Layout layout;
  std::size_t offset = 0;
  std::size_t size = 0;
  while (cuFuncGetParamInfo(function, layout.sizes.size(), &offset, &size) == CUDA_SUCCESS) {
    layout.offsets.push_back(offset);
    layout.sizes.push_back(size);
  }
  return layout;
}

}  // namespace kernport::hip
