// What differs between HIP's platforms. The plugin ships for AMD's, in amd/. tests/hip/nvidia
// builds it for NVIDIA's.
#pragma once

#include <filesystem>

#include "api.hpp"

namespace kernport::hip {

struct Installation {
  int release;
  std::filesystem::path runtime;
  std::filesystem::path compiler;  // the library that has hiprtc's functions
  SetAttribute set_attribute = nullptr;
};

// Loads nothing.
[[nodiscard]] Result<Installation> find_installation();

// Fails if starting the runtime would end this process.
[[nodiscard]] Result<> check_can_start(const Installation& installation);

// Text that changes when a part of the compiler does.
[[nodiscard]] Result<std::string> fingerprint(const Installation& installation);

// What source is compiled for.
struct Target {
  std::string architecture;
  unsigned wave_size;
  std::vector<std::string> options;   // for hiprtc, before the source's own
  std::string helpers;                // for generated source: see dialect.hpp
  bool carves_shared_memory = false;  // whether generated kernels ask for theirs at launch
};

// The default for an empty name.
[[nodiscard]] Result<Target> target_named(const std::string& architecture);

[[nodiscard]] Result<std::string> architecture_of(const Api& api, int ordinal);

// For a group of a kernel that asks for more than the usual. 0 if there is no more.
[[nodiscard]] std::uint32_t max_shared_memory_bytes(int ordinal);

// Refuses what is not machine code of the platform, or is shorter than it says.
[[nodiscard]] Result<> check_image(std::string_view image);

// Where a kernel's parameters lie in the block of its arguments.
struct Layout {
  std::vector<std::size_t> offsets;
  std::vector<std::size_t> sizes;
};

// `function` was loaded from `image`, under the name `symbol`.
[[nodiscard]] Result<Layout> layout_of(hipFunction_t function, std::string_view image,
                                       const std::string& symbol);

}  // namespace kernport::hip
