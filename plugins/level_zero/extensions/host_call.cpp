// "host_call/1": a thread waits for a marker and calls the function, and the queue waits for an
// event that the thread then signals.
#include <kernport/sdk/extensions/host_call.hpp>

#include "driver/waits.hpp"
#include "extensions.hpp"

namespace kernport::level_zero {
namespace {

Result<> call(Queue& queue, kernport_host_function* function, void* context) {
  KERNPORT_TRY(queue.refuse_to_capture("call the host"));
  if (!queue.caller) queue.caller = std::make_unique<shared::Caller<HostCall>>();
  KERNPORT_LET(returned, queue.device.signals.take());
  KERNPORT_LET(ready, queue.mark());
  std::list<HostCall> calls{{ready, function, context, returned}};
  KERNPORT_TRY(queue.hold_until(returned));
  queue.caller->add(calls);
  return {};
}

}  // namespace

// If the device is lost, whoever waits for the queue is told.
void HostCall::run() const {
  if (wait_on_host(ready->event.get())) function(context);
  api().zeEventHostSignal(returned->event.get());
}

sdk::Extension host_call_extension() { return sdk::make_host_call_extension<Queue, call>(); }

}  // namespace kernport::level_zero
