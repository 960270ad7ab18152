// A buffer of the plugin's, and where it came from.
#pragma once

#include "runtime/resources/resource.hpp"

struct kernport_buffer : kernport::runtime::Resource<kernport_buffer> {
  enum class Kind { pooled, pinned, managed, borrowed, wrapped, global };

  kernport_buffer(kernport_device& owner, Kind its_kind, std::uint64_t its_size)
      : Resource(owner), kind(its_kind), size(its_size) {}
  ~kernport_buffer();

  std::uint64_t device_bytes() const { return block.capacity; }

  // Copies reach a pinned buffer through `host_memory`, and never through `block.native`.
  bool is_pinned() const { return kind == Kind::pinned; }
  bool kernels_reach_it() const {
    return !is_pinned() || device->extensions.pinned->kernels_reach_it != 0;
  }

  [[nodiscard]] kernport::Result<> check_range(std::uint64_t offset, std::uint64_t bytes) const;

  const Kind kind;
  std::uint64_t size;
  kernport::runtime::Block block;                  // of no capacity if the memory is another's
  void* host_memory = nullptr;                     // of a pinned, managed or borrowed one
  std::shared_ptr<kernport_plugin_module> module;  // that defines a global
  std::atomic<kernport_host_function*> on_unused = nullptr;
  void* on_unused_context = nullptr;
};

namespace kernport::runtime {

[[nodiscard]] Result<Ref<kernport_buffer>> allocate_buffer(kernport_device& device,
                                                           std::uint64_t size);
[[nodiscard]] Result<Ref<kernport_buffer>> allocate_pinned(kernport_device& device,
                                                           std::uint64_t size);

}  // namespace kernport::runtime
