// Turns SPIR-V into a shared library for the host, which is this driver's native code.
#pragma once

#include <kernport/sdk/types.hpp>

namespace kernport::test::ze {

enum class Takes : std::uint64_t { value, address, local_memory };

struct Parameter {
  Takes takes;
  std::uint64_t size;
};

// The library has one for each kernel, under the name "kernel.NAME".
struct KernelCode {
  void (*run_item)(void* const* arguments);
  std::uint64_t required_items;  // 0 if a group may have any size
  std::uint64_t parameter_count;
  const Parameter* parameters;
};

// The error's message is the build log.
[[nodiscard]] Result<std::string> translate(std::string_view spirv, std::string_view flags);

}  // namespace kernport::test::ze
