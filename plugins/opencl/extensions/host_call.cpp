// "host_call/1": the function runs after a marker, and the queue waits for a user event. The
// driver's own callbacks will not do: one that blocks can stop every queue.
#include <kernport/sdk/extensions/host_call.hpp>

#include "extensions.hpp"

namespace kernport::opencl {
namespace {

Result<> call(Queue& queue, kernport_host_function* function, void* context) {
  if (!queue.caller) queue.caller = std::make_unique<shared::Caller<HostCall>>();
  KERNPORT_LET(ready, queue.record());
  KERNPORT_LET(returned,
               create("call the host", api().clCreateUserEvent, queue.device.context.get()));
  std::list<HostCall> calls;
  calls.push_back({std::move(ready->handle), function, context, std::move(returned)});
  KERNPORT_TRY(queue.wait_for(calls.front().returned.get()));
  queue.caller->add(calls);
  return {};
}

}  // namespace

void HostCall::run() const {
  cl_event awaited = ready.get();
  const cl_int code = api().clWaitForEvents(1, &awaited);
  if (code == CL_SUCCESS) function(context);
  api().clSetUserEventStatus(returned.get(), code == CL_SUCCESS ? CL_COMPLETE : code);
}

sdk::Extension host_call_extension() { return sdk::make_host_call_extension<Queue, call>(); }

}  // namespace kernport::opencl
