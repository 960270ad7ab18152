// "host_call/1". The function runs on a thread of the runtime's.
#include <kernport/sdk/extensions/host_call.hpp>

#include "extensions.hpp"

namespace kernport::hip {
namespace {

Result<> call(Queue& queue, kernport_host_function* function, void* context) {
  return queue.device.call("queue a host function", &Api::hipLaunchHostFunc, queue.handle, function,
                           context);
}

}  // namespace

sdk::Extension host_call_extension(const Device& device) {
  return sdk::only_if(device.has(&Api::hipLaunchHostFunc),
                      sdk::make_host_call_extension<Queue, call>());
}

}  // namespace kernport::hip
