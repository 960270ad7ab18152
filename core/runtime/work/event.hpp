// An event: a point in a queue's work.
#pragma once

#include "runtime/resources/resource.hpp"

struct kernport_event : kernport::runtime::Resource<kernport_event> {
  using Resource::Resource;

  kernport::runtime::Owned<kernport_plugin_event> native = {nullptr, device->plugin.event_destroy};
  bool is_timed = false;
};

namespace kernport::runtime {

[[nodiscard]] Result<Ref<kernport_event>> record_event(kernport_queue& queue, bool timed);
// An event of another device needs "peer_copy/1".
[[nodiscard]] Result<> wait_for_event(kernport_queue& queue, kernport_event& event);

}  // namespace kernport::runtime
