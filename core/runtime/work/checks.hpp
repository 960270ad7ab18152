// What commands ask of the handles that they are given.
#pragma once

#include <string_view>

#include "runtime/resources/buffer.hpp"
#include "support/fail.hpp"

namespace kernport::runtime {

[[nodiscard]] inline Result<> check_on(const kernport_device& device, const DeviceObject& object,
                                       std::string_view what) {
  if (object.device.get() == &device) return {};
  return refuse("the {} belongs to another device, {} ({}), than the work, which is for {} ({})",
                what, object.device->info.name, object.device->backend.name(), device.info.name,
                device.backend.name());
}

[[nodiscard]] inline Result<> check_range(const kernport_device& device,
                                          const kernport_buffer& buffer, std::uint64_t offset,
                                          std::uint64_t size) {
  KERNPORT_TRY(check_on(device, buffer, "buffer"));
  return buffer.check_range(offset, size);
}

// For a buffer whose handle goes to the plugin, whatever its kind.
[[nodiscard]] inline Result<> check_reachable(const kernport_device& device,
                                              const kernport_buffer& buffer) {
  KERNPORT_TRY(check_on(device, buffer, "buffer"));
  if (buffer.kernels_reach_it()) return {};
  return fail(Status::unsupported,
              "kernels on {} cannot reach pinned memory: copy it to an ordinary buffer",
              device.info.name);
}

}  // namespace kernport::runtime
