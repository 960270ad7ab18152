// Commands that run the caller's code: on the host in queue order, or to enqueue foreign work.
#include <kernport/launch.h>

#include "runtime/work/checks.hpp"
#include "runtime/work/queue.hpp"

using namespace kernport;
using namespace kernport::runtime;

Result<HostCall> HostCall::make(kernport_device& device, kernport_host_function* function,
                                void* context) {
  KERNPORT_REQUIRE(function);
  KERNPORT_TRY(device.extensions.host_call.require());
  return HostCall{function, context};
}

Result<> HostCall::submit(Target& target) const {
  return target.call(target.device.extensions.host_call->queue_call, function, context);
}

Result<Foreign> Foreign::make(kernport_device& device, const kernport_foreign_work* work) {
  KERNPORT_REQUIRE(work);
  KERNPORT_LET(given, read_struct(work));
  if (given.enqueue == nullptr) return refuse("the foreign work's 'enqueue' is NULL");
  if (given.buffers == nullptr && given.buffer_count != 0)
    return refuse("the foreign work's 'buffers' is NULL");
  if (given.data == nullptr && given.data_size != 0)
    return refuse("the foreign work's 'data' is NULL");

  Foreign foreign = {given.enqueue,
                     {static_cast<const std::byte*>(given.data), given.data_size},
                     given.name != nullptr ? given.name : "foreign work",
                     {given.buffers, given.buffers + given.buffer_count}};
  if (given.extension != nullptr) {
    KERNPORT_LET(table, device.extensions.require(given.extension));
    foreign.extension = table;
  }
  foreign.plugin_buffers.reserve(given.buffer_count);
  for (const kernport_buffer* buffer : foreign.buffers) {
    if (buffer == nullptr)
      return refuse("the foreign work's buffer {} is NULL", foreign.plugin_buffers.size());
    KERNPORT_TRY(check_reachable(device, *buffer));
    foreign.plugin_buffers.push_back(buffer->block.native);
  }
  return foreign;
}

Result<> Foreign::submit(Target& target) const {
  const kernport_foreign_handles handles = {
      .struct_size = sizeof handles,
      .buffer_count = static_cast<std::uint32_t>(plugin_buffers.size()),
      .buffers = plugin_buffers.data(),
      .queue = target.queue,
      .device = target.device.native.get(),
      .extension = extension,
      .host = &host()};
  return target.device.health.check(enqueue(data.data(), &handles));
}

kernport_status kernport_queue_call(kernport_queue* queue, kernport_host_function* function,
                                    void* context) {
  return enqueue(queue, HostCall::make, function, context);
}

kernport_status kernport_queue_foreign(kernport_queue* queue, const kernport_foreign_work* work) {
  return enqueue(queue, Foreign::make, work);
}
