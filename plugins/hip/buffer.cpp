// Buffers are device memory, which the runtime aligns to at least 256 bytes.
#include "backend.hpp"

namespace kernport::hip {

sdk::Made<Buffer> Buffer::allocate(Device& device, std::uint64_t size) {
  auto buffer = std::make_unique<Buffer>(device);
  KERNPORT_TRY(device.call("allocate memory", &Api::hipMalloc, &buffer->handle, size));
  return buffer;
}

std::unique_ptr<Buffer> Buffer::borrow(const Device& device, void* memory) {
  auto buffer = std::make_unique<Buffer>(device);
  buffer->owned = false;
  buffer->handle = memory;
  return buffer;
}

}  // namespace kernport::hip
