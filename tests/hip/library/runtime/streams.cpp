// Streams hold their work back until a wait needs it, and then run no more than it needs.
#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <utility>

#include "runtime.hpp"

namespace kernport::test::hip {

struct Timeline {
  // Runs the first `count` of all the work that it has ever been given.
  void run_until(std::uint64_t count) {
    while (done < count) {
      const Work work = std::move(pending.front());
      pending.pop_front();
      ++done;
      work();
    }
  }
  [[nodiscard]] std::uint64_t end() const { return done + pending.size(); }

  std::deque<Work> pending;
  std::uint64_t done = 0;
};

struct Mark {
  void reach() const { timeline->run_until(position); }
  [[nodiscard]] bool is_reached() const { return timeline->done >= position; }

  std::shared_ptr<Timeline> timeline;  // it may outlive the stream
  std::uint64_t position;
  std::shared_ptr<std::chrono::steady_clock::time_point> time;
};

}  // namespace kernport::test::hip

using namespace kernport::test::hip;

struct ihipStream_t {
  int device;
  std::shared_ptr<Timeline> timeline = std::make_shared<Timeline>();
  hipGraph_t capture = nullptr;
};

struct ihipEvent_t {
  int device;
  bool is_timed;
  std::optional<Mark> mark;
};

namespace kernport::test::hip {
namespace {

ihipStream_t& stream_of(hipStream_t stream) {
  static auto& defaults = *new std::array<ihipStream_t, gpus.size()>{{{0}, {1}, {2}}};
  ihipStream_t& found = stream != nullptr ? *stream : defaults[current_device()];
  require(found.device == current_device(), "the stream is not the current device's");
  return found;
}

const Mark& mark_of(hipEvent_t event) {
  require(event->mark.has_value(), "the event was never recorded");
  return *event->mark;
}

}  // namespace

void enqueue(hipStream_t stream, Work work) {
  ihipStream_t& target = stream_of(stream);
  if (target.capture != nullptr) return append(target.capture, std::move(work));
  target.timeline->pending.push_back(std::move(work));
}

void require_no_capture(hipStream_t stream) {
  require(stream_of(stream).capture == nullptr, "this would escape the stream's capture",
          hipErrorLaunchFailure);
}

}  // namespace kernport::test::hip

hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags, int) {
  return serve([&] {
    require(flags == hipStreamNonBlocking, "the stream would synchronise with the default one");
    *stream = new ihipStream_t{current_device()};
  });
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  return hipStreamCreateWithPriority(stream, flags, 0);
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  return serve([&] { delete stream; });
}

int hipGetStreamDeviceId(hipStream_t stream) { return stream->device; }

hipError_t hipStreamSynchronize(hipStream_t stream) {
  return serve([&] {
    require_no_capture(stream);
    Timeline& timeline = *stream_of(stream).timeline;
    if (!ignores("hipStreamSynchronize")) timeline.run_until(timeline.end());
  });
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
  return serve([&] {
    require(flags == 0, "the flags must be 0");
    require_no_capture(stream);
    if (!ignores("hipStreamWaitEvent")) enqueue(stream, [mark = mark_of(event)] { mark.reach(); });
  });
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* context) {
  return serve([&] { enqueue(stream, [=] { function(context); }); });
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode) {
  hipGraph_t graph = nullptr;
  if (const hipError_t code = hipGraphCreate(&graph, 0); code != hipSuccess) return code;
  return serve([&] {
    require_no_capture(stream);
    stream_of(stream).capture = graph;
  });
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph) {
  return serve([&] {
    *graph = std::exchange(stream_of(stream).capture, nullptr);
    require(*graph != nullptr, "the stream was not capturing");
  });
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  return serve([&] { *event = new ihipEvent_t{current_device(), flags != hipEventDisableTiming}; });
}

hipError_t hipEventDestroy(hipEvent_t event) {
  return serve([&] { delete event; });
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return serve([&] {
    require_no_capture(stream);
    const ihipStream_t& target = stream_of(stream);
    require(event->device == target.device, "the event is another device's");
    const auto time = std::make_shared<std::chrono::steady_clock::time_point>();
    enqueue(stream, [time] { *time = std::chrono::steady_clock::now(); });
    event->mark = {target.timeline, target.timeline->end(), time};
  });
}

// Whoever keeps asking gets there, by one piece of work each time.
hipError_t hipEventQuery(hipEvent_t event) {
  return serve([&] {
    const Mark& mark = mark_of(event);
    if (mark.is_reached() || ignores("hipEventQuery")) return;
    mark.timeline->run_until(mark.timeline->done + 1);
    throw Refusal{hipErrorNotReady, "the event has not happened"};
  });
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  return serve([&] {
    if (!ignores("hipEventSynchronize")) mark_of(event).reach();
  });
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t from, hipEvent_t to) {
  return serve([&] {
    require(from->is_timed && to->is_timed, "an event keeps no time");
    require(mark_of(from).is_reached() && mark_of(to).is_reached(), "an event has not happened",
            hipErrorNotReady);
    *milliseconds =
        std::chrono::duration<float, std::milli>(*to->mark->time - *from->mark->time).count();
  });
}
