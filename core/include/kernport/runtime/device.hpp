// Backends, their devices, and all that a device makes. The C headers give the rules of each call.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <kernport/runtime/queue.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kernport {

[[nodiscard]] inline std::string_view version() { return kernport_version(); }

struct Backend {
  std::string name;
  std::string path;
  std::string description;
  std::string problem;  // why it cannot be used, or empty
  std::vector<kernport_device_info> devices;
};

// Loads every plugin that is found.
[[nodiscard]] inline Result<std::vector<Backend>> backends() {
  std::uint32_t count = 0;
  KERNPORT_TRY(check(kernport_backend_count(&count)));
  std::vector<Backend> all;
  for (std::uint32_t index = 0; index < count; ++index) {
    KERNPORT_LET(info, detail::describe<kernport_backend_info>(kernport_backend_describe, index));
    all.push_back({info.name, info.path, info.description, info.problem ? info.problem : "", {}});
    for (std::uint32_t place = 0; place < info.device_count; ++place) {
      KERNPORT_LET(device, detail::describe<kernport_device_info>(kernport_backend_describe_device,
                                                                  info.name, place));
      all.back().devices.push_back(device);
    }
  }
  return all;
}

// The capabilities that core knows, such as "graph/1".
[[nodiscard]] inline std::vector<std::string> capabilities() {
  std::vector<std::string> names;
  while (const char* name = kernport_capability_name(detail::count(names)))
    names.emplace_back(name);
  return names;
}

struct DeviceRequest {
  std::string backend = {};        // empty: KERNPORT_BACKEND, else the best that there is
  std::string device = {};         // an index, a UUID or part of a name. Empty: KERNPORT_DEVICE
  kernport_features features = 0;  // devices that lack one are passed over
};

class Device
    : public Handle<Device, kernport_device, kernport_device_retain, kernport_device_release> {
 public:
  [[nodiscard]] static Result<Device> open(const DeviceRequest& request = {}) {
    const kernport_device_request c_request = {
        sizeof c_request, detail::null_if_empty(request.backend),
        detail::null_if_empty(request.device), request.features};
    return detail::create<Device>(kernport_device_open, &c_request);
  }

  [[nodiscard]] kernport_device_info info() const {
    return detail::info_of<kernport_device_info>(kernport_device_describe, get());
  }
  [[nodiscard]] std::string_view backend() const { return kernport_device_backend(get()); }

  // KERNPORT_NATIVE, KERNPORT_EMULATED, or KERNPORT_ABSENT, which is false.
  [[nodiscard]] kernport_support supports(const std::string& capability) const {
    return kernport_device_supports(get(), capability.c_str());
  }

  // Memory

  [[nodiscard]] Result<Buffer> allocate(std::uint64_t size) const {
    return detail::create<Buffer>(kernport_buffer_allocate, get(), size);
  }
  // The host reaches these two through Buffer::on_host.
  [[nodiscard]] Result<Buffer> allocate_pinned(std::uint64_t size) const {
    return detail::create<Buffer>(kernport_buffer_allocate_pinned, get(), size);
  }
  [[nodiscard]] Result<Buffer> allocate_managed(std::uint64_t size) const {
    return detail::create<Buffer>(kernport_buffer_allocate_managed, get(), size);
  }

  // The memory must outlive all work that uses the buffer.
  template <Plain T, std::size_t Extent>
  [[nodiscard]] Result<Buffer> borrow(std::span<T, Extent> memory) const {
    return detail::create<Buffer>(kernport_buffer_borrow, get(), memory.data(),
                                  memory.size_bytes());
  }

  [[nodiscard]] Result<Image> image(const ImageFormat& format) const {
    const auto& [extent, channels, type] = format;
    const kernport_image_format c_format = {
        sizeof c_format, format.rank(), {extent[0], extent[1], extent[2]}, channels, type};
    return detail::create<Image>(kernport_image_create, get(), &c_format);
  }

  [[nodiscard]] Result<std::uint64_t> free_memory() const {
    return detail::ask<std::uint64_t>(kernport_device_free_memory, get());
  }
  [[nodiscard]] Result<kernport_pool_info> pool() const {
    return detail::describe<kernport_pool_info>(kernport_pool_describe, get());
  }
  // 0 is the device's memory.
  [[nodiscard]] Result<> limit_pool(std::uint64_t bytes) const {
    return check(kernport_pool_set_limit(get(), bytes));
  }
  [[nodiscard]] Result<> trim_pool() const { return check(kernport_pool_trim(get())); }

  // Makes all lines that persist in the cache ordinary again.
  [[nodiscard]] Result<> reset_persisting() const {
    return check(kernport_device_reset_persisting(get()));
  }

  // Modules

  [[nodiscard]] Result<Compiler> compiler() const {
    return detail::create<Compiler>(kernport_device_compiler, get());
  }

  // `text` is in the backend's own language, and each option is one word for its compiler.
  template <std::convertible_to<std::string> Text>
  [[nodiscard]] Result<Module> compile(const Text& text,
                                       const std::vector<std::string>& options = {},
                                       const std::string& name = {}) const {
    return compile(Source{text, options, name});
  }
  [[nodiscard]] Result<Module> compile(const Source& source) const {
    return detail::create<Module>(kernport_module_compile, get(),
                                  detail::CBuild(Build{{source}}).get()->sources[0]);
  }
  [[nodiscard]] Result<Module> build(const Build& build) const {
    return detail::create<Module>(kernport_module_build, get(), detail::CBuild(build).get());
  }
  // A binary from a Compiler, from Program::compile, or from the vendor's own tools.
  template <PlainRange Range>
  [[nodiscard]] Result<Module> load(const Range& binary) const {
    const auto bytes = std::as_bytes(std::span(binary));
    return detail::create<Module>(kernport_module_load, get(), bytes.data(), bytes.size());
  }

  // Work

  // A new queue.
  [[nodiscard]] Result<Queue> queue() const {
    return detail::create<Queue>(kernport_queue_create, get());
  }
  // Above 0 is more urgent than an ordinary queue, and below 0 less.
  [[nodiscard]] Result<Queue> queue(std::int32_t priority) const {
    return detail::create<Queue>(kernport_queue_create_with_priority, get(), priority);
  }
  // A new graph, with no nodes.
  [[nodiscard]] Result<Graph> graph() const {
    return detail::create<Graph>(kernport_graph_create, get());
  }

  // The vendor's own handles. The caller's must outlive the result, and all work that uses it.

  [[nodiscard]] Result<void*> native() const {
    return detail::ask<void*>(kernport_device_native, get());
  }
  [[nodiscard]] Result<Buffer> wrap_buffer(void* handle, std::uint64_t size) const {
    return detail::create<Buffer>(kernport_buffer_wrap, get(), handle, size);
  }
  [[nodiscard]] Result<Queue> wrap_queue(void* handle) const {
    return detail::create<Queue>(kernport_queue_wrap, get(), handle);
  }
};

inline Device Queue::device() const { return Device::share(kernport_queue_device(get())); }

}  // namespace kernport
