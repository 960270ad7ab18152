#include "runtime/attachment.hpp"

#include "runtime/work/queue.hpp"

namespace kernport::runtime {

kernport_device& device_of(const kernport_queue& queue) { return *queue.device; }

bool is_recording(kernport_queue& queue) { return queue.is_recording(); }

bool kernels_reach(const kernport_buffer& buffer) { return buffer.kernels_reach_it(); }

void* attach(kernport_queue& queue, std::shared_ptr<void> (*make)()) {
  return queue.attachment(make);
}

}  // namespace kernport::runtime
