// A queue: the one way by which work reaches a plugin, or is recorded instead.
#pragma once

#include <mutex>
#include <optional>
#include <string_view>

#include "runtime/work/commands.hpp"
#include "runtime/work/queue_trace.hpp"
#include "runtime/work/script.hpp"
#include "support/abi.hpp"

namespace kernport::runtime {
class NativeGraph;
}

// Its functions take a lock, so ask first whether the device is usable.
struct kernport_queue : kernport::Counted<kernport_queue> {
  using Script = kernport::runtime::Script;

  kernport_queue(kernport_device& owner, kernport::runtime::Owned<kernport_plugin_queue> created);
  ~kernport_queue();

  static void dispose(kernport_queue* queue) noexcept {
    kernport::runtime::delete_within(queue->device->health.epoch(), queue);
  }

  // Submits the command, or records it.
  [[nodiscard]] kernport::Result<> enqueue(const auto& command) {
    const std::lock_guard lock(mutex_);
    if (!recording_) return submit(command);
    recording_->add(kernport::runtime::keep(command), recording_->last_node());
    return {};
  }

  // The same for a graph's script. `native` does all that it does, or is null.
  [[nodiscard]] kernport::Result<> replay(const Script& script,
                                          kernport::runtime::NativeGraph* native);

  // What follows is refused while the queue records, with a message that it cannot `action`.

  [[nodiscard]] kernport::Result<> enqueue_unrecorded(std::string_view action,
                                                      const auto& command) {
    const std::lock_guard lock(mutex_);
    return recording_ ? refuse_while_recording(action) : submit(command);
  }

  // Submits the command and waits for it.
  [[nodiscard]] kernport::Result<> run(const auto& command) {
    std::unique_lock lock(mutex_);
    if (recording_) return refuse_while_recording("wait for a copy");
    const kernport::Result<> submitted = submit(command);
    lock.unlock();
    // After a failure too: a part of the command may be using the caller's memory.
    const kernport::Result<> finished = finish();
    return submitted ? finished : submitted;
  }

  // Calls `body(target)` for what takes a place in the queue's order but is no command.
  [[nodiscard]] kernport::Result<> control(std::string_view action, const auto& body) {
    const std::lock_guard lock(mutex_);
    return recording_ ? refuse_while_recording(action) : counted([&] { return body(target_); });
  }

  bool is_recording() {
    const std::lock_guard lock(mutex_);
    return recording_.has_value();
  }
  [[nodiscard]] kernport::Result<> check_not_recording(std::string_view action);
  [[nodiscard]] kernport::Result<> begin_recording();
  [[nodiscard]] kernport::Result<Script> end_recording();

  // Waits even if the device is lost, since work may still be touching host memory.
  [[nodiscard]] kernport::Result<> finish();

  // See private_api.hpp.
  void* attachment(std::shared_ptr<void> (*make)()) {
    const std::lock_guard lock(mutex_);
    if (!attachment_) attachment_ = make();
    return attachment_.get();
  }

  const kernport::Ref<kernport_device> device;
  kernport::runtime::Timeline timeline;
  kernport::Ref<kernport_buffer> window;  // what persists in the cache. `control` guards it

 private:
  static constexpr std::uint64_t pace_interval = 4096;

  kernport::Result<> submit(const auto& command) {
    if (kernport::runtime::is_empty(command)) return {};
    command.uses([&](kernport::runtime::DeviceObject& object) { object.note_use(timeline); });
    return counted([&] {
      if (trace_) [[unlikely]]
        return trace_->watch(command.label(), [&] { return command.submit(target_); });
      return command.submit(target_);
    });
  }

  // Gives what `body` enqueues the next serial number, even if only a part of it succeeds.
  kernport::Result<> counted(const auto& body) {
    const std::uint64_t serial = timeline.submitted.load(std::memory_order_relaxed) + 1;
    if (serial % pace_interval == 0) KERNPORT_TRY(keep_pace());
    kernport::Result<> result = body();
    timeline.submitted.store(serial, std::memory_order_release);
    return result;
  }

  kernport::Result<> keep_pace();
  static kernport::Failure refuse_while_recording(std::string_view action);

  const kernport::runtime::Owned<kernport_plugin_queue> native_;
  std::mutex mutex_;  // of all below
  kernport::runtime::Target target_;
  kernport::runtime::Owned<kernport_plugin_event> pace_event_;
  std::optional<Script> recording_;
  std::shared_ptr<void> attachment_;
  const std::unique_ptr<kernport::runtime::QueueTrace> trace_;  // null unless tracing is on
};

// The bodies of the C functions that take a queue.
namespace kernport::runtime {

// Calls `body(device)` if there is a queue and its device is usable.
[[nodiscard]] kernport_status with_queue(kernport_queue* queue, const auto& body) noexcept {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(queue);
    KERNPORT_TRY(queue->device->health.usable());
    return body(*queue->device);
  });
}

// Enqueues the command that `make(device, arguments...)` returns.
[[nodiscard]] kernport_status enqueue(kernport_queue* queue, const auto& make,
                                      auto... arguments) noexcept {
  return with_queue(queue, [&](kernport_device& device) -> Result<> {
    KERNPORT_LET(command, make(device, arguments...));
    return queue->enqueue(command);
  });
}

// Waits for it too.
[[nodiscard]] kernport_status run(kernport_queue* queue, const auto& make,
                                  auto... arguments) noexcept {
  return with_queue(queue, [&](kernport_device& device) -> Result<> {
    KERNPORT_LET(command, make(device, arguments...));
    return queue->run(command);
  });
}

}  // namespace kernport::runtime
