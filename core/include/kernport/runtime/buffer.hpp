// Memory on a device. runtime.h and memory.h give the rules.
#pragma once

#include <kernport/interop.h>
#include <kernport/memory.h>

#include <cstdint>
#include <kernport/handle.hpp>
#include <memory>
#include <span>
#include <type_traits>

namespace kernport {

// A value whose bytes mean the same on a device.
template <class T>
concept Plain =
    std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_null_pointer_v<T>;

// Plain values side by side: a span, a vector, an array.
template <class T>
concept PlainRange = requires(T& range) {
  requires Plain<typename decltype(std::span(range))::value_type>;
};

// For work that goes on after the call: a temporary may be a view but not a container.
template <class T>
concept LastingRange = PlainRange<T> && std::ranges::borrowed_range<T>;

class Buffer
    : public Handle<Buffer, kernport_buffer, kernport_buffer_retain, kernport_buffer_release> {
 public:
  [[nodiscard]] kernport_buffer_info info() const {
    return detail::info_of<kernport_buffer_info>(kernport_buffer_describe, get());
  }
  [[nodiscard]] std::uint64_t size() const { return info().size; }

  // A launch's argument that points `offset` bytes into the buffer.
  [[nodiscard]] kernport_argument at(std::uint64_t offset) const {
    return {.buffer = get(),
            .offset = offset,
            .value = nullptr,
            .size = 0,
            .view = nullptr,
            .flags = 0};
  }

  // A borrowed, pinned or managed buffer as the host reaches it. Empty for any other.
  template <Plain T>
  [[nodiscard]] std::span<T> on_host() const {
    const kernport_buffer_info all = info();
    if (all.host_memory == nullptr) return {};
    return {static_cast<T*>(all.host_memory), static_cast<std::size_t>(all.size / sizeof(T))};
  }

  // For managed memory: all of it, or a part.
  [[nodiscard]] Result<> advise(kernport_advice advice) const { return advise(0, size(), advice); }
  [[nodiscard]] Result<> advise(std::uint64_t offset, std::uint64_t size,
                                kernport_advice advice) const {
    return check(kernport_buffer_advise(get(), offset, size, advice));
  }

  // Holds the owner of borrowed or wrapped memory until neither a handle nor any work uses the
  // buffer. Its destructor must not call kernport: see kernport_buffer_on_unused.
  [[nodiscard]] Result<> keep_alive(std::shared_ptr<const void> owner) const {
    using Owner = decltype(owner);
    Owner* const held = new Owner(std::move(owner));
    kernport_host_function* const drop = [](void* context) { delete static_cast<Owner*>(context); };
    const kernport_status status = kernport_buffer_on_unused(get(), drop, held);
    if (status != KERNPORT_OK) drop(held);
    return check(status);
  }

  [[nodiscard]] Result<void*> native() const {
    return detail::ask<void*>(kernport_buffer_native, get());
  }
};

}  // namespace kernport
