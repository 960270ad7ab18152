// What core/grid needs of queues and buffers beyond the public API.
#pragma once

#include <kernport/runtime.h>

#include <cstdint>
#include <memory>

namespace kernport::runtime {

bool is_recording(kernport_queue& queue);
bool kernels_reach(const kernport_buffer& buffer);

// `start` is 0 on a device whose buffers have no addresses.
struct Addresses {
  std::uintptr_t start;
  std::uint64_t size;
};
Addresses addresses_of(const kernport_buffer& buffer);

// A queue's one attachment, which is made at its first use and goes with the queue.
void* attach(kernport_queue& queue, std::shared_ptr<void> (*make)());

template <class T>
T& attachment_of(kernport_queue& queue) {
  return *static_cast<T*>(
      attach(queue, [] { return std::shared_ptr<void>(std::make_shared<T>()); }));
}

}  // namespace kernport::runtime
