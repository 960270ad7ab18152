// The vendor's own handles, and work that reaches a plugin past core.
#include <kernport/extensions/fill.h>

#include "conformance/bench.hpp"

namespace kernport::conformance {
namespace {

void native_buffers_come_back(Bench& bench) {
  must(bench.device.native());
  const Buffer ours = bench.upload(Words{1, 2, 3, 4});
  void* const handle = must(ours.native());
  {
    const Buffer wrapped = must(bench.device.wrap_buffer(handle, ours.size()));
    expect(must(wrapped.native()) == handle, "a wrapped buffer has another handle");
    must(bench.queue.fill(wrapped, 4, 8, 9U));
    expect_same(bench.download(wrapped), {1, 9, 9, 4}, "through the wrapped handle");
  }
  must(bench.device.trim_pool());
  expect_same(bench.download(ours), {1, 9, 9, 4}, "after its wrapper was released");
  if ((bench.info.features & KERNPORT_FEATURE_ADDRESSES) == 0) return;
  const Buffer tail = must(bench.device.wrap_buffer(static_cast<std::byte*>(handle) + 8, 8));
  expect_same(bench.download(tail), {9, 4}, "8 bytes on from the handle");
}

void native_queues_come_back(Bench& bench) {
  const Buffer cell = bench.upload(Words{0});
  void* const handle = must(bench.queue.native());
  {
    const Queue wrapped = must(bench.device.wrap_queue(handle));
    expect(must(wrapped.native()) == handle, "a wrapped queue has another handle");
    bench.delay(wrapped);
    must(wrapped.fill(cell, 5U));
    expect_same(bench.download(cell), {5}, "work that was given to the wrapper");
  }
  must(bench.queue.fill(cell, 6U));
  expect_same(bench.download(cell), {6}, "after the queue's wrapper was released");
}

// Fills a buffer as a library would that knows an extension which core does not.
Result<> fill_past_core(const Queue& queue, const Buffer& buffer, std::uint32_t pattern) {
  return queue.foreign({KERNPORT_FILL_EXTENSION, "foreign fill", {buffer}},
                       [pattern](const kernport_foreign_handles& handles) {
                         return static_cast<const kernport_fill_extension*>(handles.extension)
                             ->queue_fill(handles.queue, handles.buffers[0], 0, sizeof pattern,
                                          &pattern, sizeof pattern);
                       });
}

void foreign_work_runs_and_is_recorded(Bench& bench) {
  if (bench.device.supports(KERNPORT_FILL_EXTENSION) != KERNPORT_NATIVE)
    skip("it goes through the plugin's own {}", KERNPORT_FILL_EXTENSION);
  const Queue& queue = bench.queue;
  const Buffer cells = bench.upload(Words(2));
  const Graph graph = must(queue.record_graph([&]() -> Result<> {
    KERNPORT_TRY(queue.copy(cells, 4, cells, 0, 4));
    return fill_past_core(queue, cells, 7);
  }));
  for (const std::uint32_t pattern : {5, 6}) {
    must(fill_past_core(queue, cells, pattern));
    must(queue.replay(graph));
    expect_same(bench.download(cells), {7, pattern}, "after foreign work and a replay");
  }
}

}  // namespace

Checks interop_checks() {
  return {
      {"interop/native buffers come back", native_buffers_come_back, "native/1"},
      {"interop/native queues come back", native_queues_come_back, "native/1"},
      {"interop/foreign work runs and is recorded", foreign_work_runs_and_is_recorded},
  };
}

}  // namespace kernport::conformance
