// A queue is an immediate command list, with a barrier before each command to keep them in order.
#include <fmt/core.h>

#include "backend.hpp"
#include "driver/waits.hpp"

namespace kernport::level_zero {

sdk::Made<Queue> Queue::create(Device& device, ze_command_queue_priority_t priority) {
  const ze_command_queue_desc_t about = device.queue_description(priority);
  KERNPORT_LET(owned, level_zero::create<List>("create a queue", api().zeCommandListCreateImmediate,
                                               device.context.get(), device.gpu.handle, &about));
  List list = owned.get();
  return std::make_unique<Queue>(device, list, std::move(owned));
}

// Core has waited for the work, but the device may yet have markers to pass.
Queue::~Queue() {
  if (capture != nullptr) return;
  if (const Result<Signal> last = mark()) std::ignore = wait_on_host((*last)->event.get());
}

Result<> Queue::append_in_order(const Command& command) const {
  KERNPORT_TRY(wait_in_list(list));
  return command(list);
}

Result<> Queue::append(const Command& command) {
  if (capture != nullptr) {
    capture->commands.push_back(command);
    return {};
  }
  const std::lock_guard lock(mutex_);
  return append_in_order(command);
}

Result<> Queue::refuse_to_capture(std::string_view what) const {
  if (capture == nullptr) return {};
  return sdk::fail(Status::unsupported, fmt::format("a reusable command list cannot {}", what));
}

Result<> Queue::copy(void* to, const void* from, std::uint64_t size) {
  return append("copy memory", api().zeCommandListAppendMemoryCopy, to, from, size);
}

Result<> Queue::write(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t size) {
  return copy(to.at(offset), from, size);
}

Result<> Queue::read(void* to, Buffer& from, std::uint64_t offset, std::uint64_t size) {
  return copy(to, from.at(offset), size);
}

Result<> Queue::copy(Buffer& to, std::uint64_t to_offset, Buffer& from, std::uint64_t from_offset,
                     std::uint64_t size) {
  return copy(to.at(to_offset), from.at(from_offset), size);
}

Result<> Queue::launch(Kernel& kernel, const kernport_launch_shape& shape,
                       sdk::Arguments arguments) {
  if (capture != nullptr) return append(kernel.command(shape, arguments));
  const auto borrowing = [&](List to) { return kernel.append_to(to, shape, arguments); };
  return append(std::cref(borrowing));
}

Result<Signal> Queue::mark(Result<> (*raise)(const Slot&, List)) {
  KERNPORT_TRY(refuse_to_capture("record an event"));
  KERNPORT_LET(signal, device.signals.take());
  const std::lock_guard lock(mutex_);
  while (!markers_.empty() && markers_.front().signal->happened().value_or(false))
    markers_.pop_front();

  Marker& marker = markers_.emplace_back(Marker{signal});
  if (Result<> raised = append_in_order([&](List to) { return raise(*signal, to); }); !raised) {
    markers_.pop_back();
    return Failure(std::move(raised.error()));
  }
  marker.passed.swap(awaited_);
  return std::move(signal);
}

Result<> Queue::hold_until(const Signal& signal) {
  KERNPORT_TRY(refuse_to_capture("wait for an event"));
  const std::lock_guard lock(mutex_);
  awaited_.push_back(signal);
  return wait_in_list(list, signal->event.get());
}

Result<> Queue::wait(Event& event) { return hold_until(event.signal); }

Result<> Queue::finish() {
  KERNPORT_LET(last, mark());
  return wait_on_host(last->event.get());
}

sdk::Made<Event> Queue::record() {
  KERNPORT_LET(signal, mark());
  return std::make_unique<Event>(Event{device.gpu, std::move(signal)});
}

Result<> Event::wait() const { return wait_on_host(signal->event.get()); }

}  // namespace kernport::level_zero
