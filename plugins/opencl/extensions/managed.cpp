// "managed/1": fine-grained shared virtual memory. A cl_mem made over it has it as its storage, so
// everything else works as on any buffer.
#include <kernport/sdk/extensions/managed.hpp>

#include "extensions.hpp"

namespace kernport::opencl {
namespace {

bool has_fine_grained_svm(cl_device_id device) {
  return api().clSVMAlloc != nullptr && has_version(device, "2.0") &&
         (device_value<cl_device_svm_capabilities>(device, CL_DEVICE_SVM_CAPABILITIES) &
          CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0;
}

Result<sdk::Mapped<Buffer>> allocate_managed(Device& device, std::uint64_t size) {
  constexpr cl_uint alignment = 128;
  KERNPORT_LET(reservation, device.reserve(size));
  cl_context context = device.context.get();
  void* address =
      api().clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, size, alignment);
  if (address == nullptr)
    return failure("allocate managed memory", CL_MEM_OBJECT_ALLOCATION_FAILURE);
  Hold storage(address, [context, counted = std::move(reservation)](void* shared) {
    api().clSVMFree(context, shared);
  });
  KERNPORT_LET(buffer, Buffer::make(device, size, CL_MEM_USE_HOST_PTR, address));
  buffer->backing = std::move(storage);
  buffer->shared_address = address;
  return sdk::Mapped<Buffer>{std::move(buffer), address};
}

// OpenCL takes no advice.
Result<> advise(Buffer& /*buffer*/, std::uint64_t /*offset*/, std::uint64_t /*size*/,
                kernport_advice /*advice*/) {
  return {};
}

Result<> prefetch(Queue& queue, Buffer& buffer, std::uint64_t offset, std::uint64_t size,
                  bool to_host) {
  if (api().clEnqueueSVMMigrateMem == nullptr || !has_version(queue.device.id, "2.1")) return {};
  const void* start = static_cast<std::byte*>(buffer.shared_address) + offset;
  const std::size_t bytes = size;
  return queue.enqueue("prefetch memory", api().clEnqueueSVMMigrateMem, 1, &start, &bytes,
                       to_host ? CL_MIGRATE_MEM_OBJECT_HOST : 0);
}

}  // namespace

sdk::Extension managed_extension(cl_device_id device) {
  return sdk::only_if(
      has_fine_grained_svm(device),
      sdk::make_managed_extension<Device, Buffer, Queue, allocate_managed, advise, prefetch>());
}

}  // namespace kernport::opencl
