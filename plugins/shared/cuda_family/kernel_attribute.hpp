// "kernel_attribute/1". How much shared memory a kernel may ask for, and prefers.
#pragma once

#include <fmt/core.h>

#include <kernport/sdk/extensions/kernel_attribute.hpp>

namespace kernport::cuda_family {

// A Setter has `most_bytes(kernel)`, which is a group's shared memory at its largest, and
// `set(kernel, attribute, value)`, which is given only the two attributes here, within their range.
template <class Kernel, class Setter>
Result<> set_attribute(Kernel& kernel, kernport_kernel_attribute attribute, std::uint64_t value) {
  const auto set_up_to = [&](std::uint64_t limit, const char* unit) -> Result<> {
    if (value <= limit) return Setter::set(kernel, attribute, static_cast<int>(value));
    return sdk::fail(Status::bad_input,
                     fmt::format("the kernel '{}' can have at most {} {} of shared memory, not {}",
                                 kernel.signature.name, limit, unit, value));
  };
  switch (attribute) {
    case KERNPORT_KERNEL_SHARED_MEMORY_BYTES: {
      KERNPORT_LET(declared, kernel.describe());
      return set_up_to(Setter::most_bytes(kernel) - declared.shared_memory_bytes, "more bytes");
    }
    case KERNPORT_KERNEL_SHARED_MEMORY_PERCENT: return set_up_to(100, "percent");
    default:
      return sdk::fail(Status::unsupported,
                       fmt::format("this GPU has no kernel attribute {}", attribute));
  }
}

template <class Kernel, class Setter>
[[nodiscard]] sdk::Extension kernel_attribute_extension() {
  return sdk::make_kernel_attribute_extension<Kernel, set_attribute<Kernel, Setter>>();
}

}  // namespace kernport::cuda_family
