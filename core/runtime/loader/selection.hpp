// Chooses a device from a request and from KERNPORT_BACKEND and KERNPORT_DEVICE.
#pragma once

#include <kernport/runtime.h>

#include "runtime/loader/backend.hpp"

namespace kernport::runtime {

struct Choice {
  Backend* backend;
  std::uint32_t index;
  const kernport_device_info* info;
};

[[nodiscard]] Result<Choice> choose_device(const kernport_device_request& request);

// Starts no driver if the backend is named. `name` may be null.
[[nodiscard]] Result<Backend*> choose_backend(const char* name);

}  // namespace kernport::runtime
