// How a device's objects call the driver, and own what it has made.
#pragma once

#include <bit>
#include <kernport/sdk/types.hpp>

namespace kernport::cuda_family {

// Every one of these APIs returns 0 for success.
template <class Code>
[[nodiscard]] constexpr bool failed(Code code) {
  return code != Code{};
}

// The base of a `Device`, whose `enter` calls a function of the table `Api` with the device
// current.
template <class Device, class Api>
struct DriverCalls : sdk::Pinned {
  explicit DriverCalls(const Api& driver) : api(driver) {}

  template <class Function, class... Args>
  [[nodiscard]] Result<> call(const char* action, Function Api::*function, Args... args) const {
    return api.check(action, static_cast<const Device*>(this)->enter(function, args...));
  }

  // Whether the driver has all these optional functions.
  template <class... Functions>
  [[nodiscard]] bool has(Functions Api::*... functions) const {
    return ((api.*functions != nullptr) && ...);
  }

  const Api& api;
};

// Holds something that the driver has made on a device.
template <class Device, class Handle, auto release>
struct Resource : sdk::Pinned {
  static constexpr auto releaser = release;

  explicit Resource(const Device& owner) : device(owner) {}
  ~Resource() {
    if (owned && handle != Handle{}) static_cast<void>(device.enter(release, handle));
  }

  const Device& device;
  Handle handle{};
  bool owned = true;
};

// An image as a kernel takes it. It is one of the two resources.
template <class Texture, class Surface>
struct View {
  explicit View(const auto& device) : texture(device), surface(device) {}

  [[nodiscard]] std::uint64_t word() const {
    return texture.handle ? std::bit_cast<std::uint64_t>(texture.handle)
                          : std::bit_cast<std::uint64_t>(surface.handle);
  }

  Texture texture;
  Surface surface;
};

}  // namespace kernport::cuda_family
