// "fill/1", which OpenCL has as it is.
#include <kernport/sdk/extensions/fill.hpp>

#include "extensions.hpp"

namespace kernport::opencl {
namespace {

Result<> fill(Queue& queue, Buffer& to, std::uint64_t offset, std::uint64_t size,
              sdk::Pattern pattern) {
  return queue.enqueue("fill a buffer", api().clEnqueueFillBuffer, to.memory.get(), pattern.data(),
                       pattern.size(), offset, size);
}

}  // namespace

sdk::Extension fill_extension() { return sdk::make_fill_extension<Queue, Buffer, fill>(); }

}  // namespace kernport::opencl
