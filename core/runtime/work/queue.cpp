// A queue's life, its recording, and how it keeps a program from running ahead without end.
#include "runtime/work/queue.hpp"

#include <kernport/launch.h>

#include <tuple>

#include "runtime/work/native_graph.hpp"
#include "support/fail.hpp"

using namespace kernport;
using namespace kernport::runtime;

kernport_queue::kernport_queue(kernport_device& owner, Owned<kernport_plugin_queue> created)
    : device(Ref<kernport_device>::share(&owner)),
      timeline{created.get()},
      native_(std::move(created)),
      target_(owner, timeline.queue),
      pace_event_(nullptr, owner.plugin.event_destroy),
      trace_(trace::is_on() ? std::make_unique<QueueTrace>(owner, timeline.queue) : nullptr) {
  device->in_flight.add(timeline);
}

kernport_queue::~kernport_queue() {
  if (timeline.ended < timeline.submitted) std::ignore = finish();
  // A queue that was wrapped lives on, and must not point at the window's memory.
  if (window)
    std::ignore =
        target_.call(device->extensions.persisting_cache->queue_set_window, nullptr, 0, 0, 0.0F);
  device->in_flight.remove(timeline);
}

Result<> kernport_queue::finish() {
  const std::uint64_t serial = timeline.submitted;
  Result<> finished = device->health.check(device->plugin.queue_finish(timeline.queue));
  timeline.note_ended(serial);
  device->in_flight.collect();
  if (trace_) {
    const std::lock_guard lock(mutex_);
    trace_->collect();
  }
  return finished;
}

// Not every driver bounds its queue. Waiting for the event of one interval ago does, and still
// leaves the device an interval's work.
Result<> kernport_queue::keep_pace() {
  if (timeline.submitted - timeline.ended < pace_interval) return {};
  if (pace_event_) KERNPORT_TRY(device->health.check(device->plugin.event_wait(pace_event_.get())));
  kernport_plugin_event* event = nullptr;
  KERNPORT_TRY(target_.call(device->plugin.event_record, &event));
  pace_event_.reset(event);
  return {};
}

Result<> kernport_queue::replay(const Script& script, NativeGraph* native) {
  const std::lock_guard lock(mutex_);
  if (recording_) {
    recording_->add_child(script, recording_->last_node());
    return {};
  }
  if (native != nullptr) return submit(NativeGraph::Replay{*native});
  for (const Script::Step& step : script.steps())
    KERNPORT_TRY(step.command->visit([&](const auto& command) { return submit(command); }));
  return {};
}

Failure kernport_queue::refuse_while_recording(std::string_view action) {
  return refuse("a queue that is recording cannot {}: end the recording first", action);
}

Result<> kernport_queue::check_not_recording(std::string_view action) {
  const std::lock_guard lock(mutex_);
  return recording_ ? refuse_while_recording(action) : Result<>();
}

Result<> kernport_queue::begin_recording() {
  const std::lock_guard lock(mutex_);
  if (recording_) return refuse("the queue is already recording");
  recording_.emplace();
  return {};
}

Result<Script> kernport_queue::end_recording() {
  const std::lock_guard lock(mutex_);
  if (!recording_) return refuse("the queue is not recording");
  Script recorded = std::move(*recording_);
  recording_.reset();
  return recorded;
}

namespace {

// `create(plugin's device, out_queue)` returns a Result.
kernport_status create_queue(kernport_device* device, kernport_queue** out_queue,
                             const auto& create) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(device, out_queue);
    KERNPORT_TRY(device->health.usable());
    kernport_plugin_queue* created = nullptr;
    KERNPORT_TRY(create(device->native.get(), &created));
    Owned<kernport_plugin_queue> native(created, device->plugin.queue_destroy);
    *out_queue = new kernport_queue(*device, std::move(native));
    return {};
  });
}

}  // namespace

kernport_status kernport_queue_create(kernport_device* device, kernport_queue** out_queue) {
  return create_queue(device, out_queue, [&](auto* native, auto** out) {
    return device->health.check(device->plugin.queue_create(native, out));
  });
}

kernport_status kernport_queue_create_with_priority(kernport_device* device, int32_t priority,
                                                    kernport_queue** out_queue) {
  return create_queue(device, out_queue, [&](auto* native, auto** out) -> Result<> {
    KERNPORT_LET(priorities, device->extensions.priority.require());
    return device->health.check(priorities->queue_create(native, priority, out));
  });
}

// A null handle is left to the plugin: it may be the vendor's default queue.
kernport_status kernport_queue_wrap(kernport_device* device, void* handle,
                                    kernport_queue** out_queue) {
  return create_queue(device, out_queue, [&](auto* native, auto** out) -> Result<> {
    KERNPORT_LET(handles, device->extensions.native.require());
    return device->health.check(handles->queue_wrap(native, handle, out));
  });
}

kernport_status kernport_queue_native(kernport_queue* queue, void** out_handle) {
  return with_queue(queue, [&](kernport_device& device) -> Result<> {
    KERNPORT_REQUIRE(out_handle);
    KERNPORT_LET(handles, device.extensions.native.require());
    *out_handle = handles->queue_handle(queue->timeline.queue);
    return {};
  });
}

void kernport_queue_retain(kernport_queue* queue) { retain(queue); }
void kernport_queue_release(kernport_queue* queue) { release(queue); }

kernport_device* kernport_queue_device(kernport_queue* queue) {
  return queue != nullptr ? queue->device.get() : nullptr;
}

kernport_status kernport_queue_finish(kernport_queue* queue) {
  return with_queue(queue, [&](kernport_device&) -> Result<> {
    KERNPORT_TRY(queue->check_not_recording("be finished"));
    return queue->finish();
  });
}
