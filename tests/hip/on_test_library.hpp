// Points the hip plugin at the test HIP library, which lies beside the test programs.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <kernport/runtime.hpp>

#include "plugins/workbench.hpp"

namespace kernport::test {

inline const std::filesystem::path test_rocm =
    std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "rocm";

// In the order of the library's devices.
enum class TestGpu { gfx90a, gfx942, gfx1100 };

inline Workbench workbench_on(TestGpu gpu = TestGpu::gfx90a) {
  setenv("ROCM_PATH", test_rocm.c_str(), 1);
  return {unwrap(Device::open({"hip", std::to_string(static_cast<int>(gpu))}))};
}

inline Kernel kernel_of(const Workbench& on, const std::string& parameters_and_body) {
  return unwrap(unwrap(on.device.compile("extern \"C\" __global__ void k" + parameters_and_body))
                    .kernel("k"));
}

}  // namespace kernport::test
