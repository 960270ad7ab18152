// "pinned/1": a CL_MEM_ALLOC_HOST_PTR buffer, mapped for life, which kernels thus may not use.
#include <kernport/sdk/extensions/pinned.hpp>

#include "extensions.hpp"

namespace kernport::opencl {
namespace {

Result<sdk::Mapped<Buffer>> allocate_pinned(Device& device, std::uint64_t size) {
  constexpr std::string_view pinned_action = "pin memory";
  constexpr std::size_t alignment = 128;  // which a mapping need not have
  std::size_t room = size + alignment - 1;
  KERNPORT_LET(buffer, Buffer::make(device, room, CL_MEM_ALLOC_HOST_PTR));
  cl_command_queue queue = device.allocation_queue.get();
  cl_mem memory = buffer->memory.get();
  cl_int code = CL_SUCCESS;
  void* address = api().clEnqueueMapBuffer(queue, memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                           room, 0, nullptr, nullptr, &code);
  KERNPORT_TRY(check(pinned_action, code == CL_MAP_FAILURE ? CL_OUT_OF_HOST_MEMORY : code));
  buffer->backing = Hold(address, [queue, owned = std::move(buffer->memory)](void* mapped) {
    api().clEnqueueUnmapMemObject(queue, owned.get(), mapped, 0, nullptr, nullptr);
    api().clFinish(queue);
  });
  return sdk::Mapped<Buffer>{std::move(buffer), std::align(alignment, size, address, room)};
}

}  // namespace

sdk::Extension pinned_extension() {
  return sdk::make_pinned_extension<Device, Buffer, allocate_pinned, /*kernels_reach_it=*/false>();
}

}  // namespace kernport::opencl
