// Traces one queue: each command's call on the caller's track and, with "timing/1", its run on a
// track of the queue's own.
#pragma once

#include <deque>

#include "runtime/device.hpp"
#include "runtime/trace.hpp"

namespace kernport::runtime {

class QueueTrace {
 public:
  QueueTrace(kernport_device& device, kernport_plugin_queue* queue);
  QueueTrace(const QueueTrace&) = delete;
  QueueTrace& operator=(const QueueTrace&) = delete;
  ~QueueTrace() { collect(); }

  // Calls `submit` between two timed events.
  [[nodiscard]] Result<> watch(trace::Label label, const auto& submit) {
    collect();
    const trace::Span call(label);
    if (!last_end_) return submit();
    Run& run = runs_.emplace_back(Run{std::move(label), stamp(queue_), no_event()});
    Result<> submitted = submit();
    if (submitted) run.end = stamp(queue_);
    return submitted;
  }

  // Writes the runs that have ended.
  void collect() noexcept;

 private:
  using Event = Owned<kernport_plugin_event>;

  struct Run {
    trace::Label label;
    Event start;
    Event end;
  };

  // A failure costs the trace a span, and the caller nothing.
  bool succeeded(kernport_status status) const noexcept;
  Event no_event() const { return {nullptr, device_.plugin.event_destroy}; }
  Event stamp(kernport_plugin_queue* queue) const;
  bool is_running(const Run& run) const;
  void write(Run& run);

  kernport_device& device_;
  kernport_plugin_queue* const queue_;
  trace::Track track_ = 0;
  std::deque<Run> runs_;  // no more than the queue's pace allows
  // Each run is measured from the one before, since drivers give long times with few digits.
  Event last_end_ = no_event();
  trace::Clock::time_point last_end_time_;
};

}  // namespace kernport::runtime
