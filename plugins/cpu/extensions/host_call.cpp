// "host_call/1": on the queue's own thread, while other queues go on.
#include <kernport/sdk/extensions/host_call.hpp>

#include "extensions.hpp"

namespace kernport::cpu {
namespace {

Result<> call(Queue& queue, kernport_host_function* function, void* context) {
  queue.timeline->submit_errand([function, context] { function(context); });
  return {};
}

}  // namespace

sdk::Extension host_call_extension() { return sdk::make_host_call_extension<Queue, call>(); }

}  // namespace kernport::cpu
