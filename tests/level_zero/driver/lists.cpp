// Command lists, command queues and events.
#include <chrono>
#include <optional>
#include <set>
#include <span>
#include <thread>

#include "stream.hpp"

using kernport::test::ze::Child;

struct _ze_event_pool_handle_t : Child {
  using Child::Child;
  std::uint32_t size = 0;
  std::set<std::uint32_t> places;
};

struct _ze_command_list_handle_t : Child {
  using Child::Child;
  std::optional<kernport::test::ze::Stream> immediate;
  std::vector<kernport::test::ze::Command> recorded;
  bool is_closed = false;
  bool is_executing = false;
};

struct _ze_command_queue_handle_t : Child {
  using Child::Child;
  kernport::test::ze::Stream stream;
};

namespace kernport::test::ze {
namespace {

using Context = ze_context_handle_t;
using Event = ze_event_handle_t;
using List = ze_command_list_handle_t;
using Queue = ze_command_queue_handle_t;
using Clock = std::chrono::steady_clock;

void append(List list, Command command) {
  require(!list->is_closed, "a closed list is appended to");
  if (list->immediate) return list->immediate->submit(std::move(command));
  list->recorded.push_back(std::move(command));
}

void append_waits(List list, std::uint32_t count, Event* events) {
  for (std::uint32_t index = 0; index < count; ++index) append(list, {.wait = events[index]});
}

void append_signal(List list, Event event) { append(list, {.signal = event}); }

void append_barrier(List list, Event signal, std::uint32_t wait_count, Event* waits) {
  append_waits(list, wait_count, waits);
  append(list, {.is_barrier = wait_count == 0, .signal = signal});
}

// The clock wraps a moment after it is first read.
void append_timestamp(List list, std::uint64_t* out, Event signal, std::uint32_t wait_count,
                      Event* waits) {
  require(is_allocated(out), "a timestamp needs memory that the device can reach");
  const auto work = [out] {
    static const auto wrap = Clock::now() + std::chrono::milliseconds(1);
    const auto ticks = (Clock::now() - wrap) / std::chrono::nanoseconds(tick_nanoseconds);
    *out = static_cast<std::uint64_t>(ticks) % (std::uint64_t{1} << tick_bits);
  };
  append_work(list, work, signal, wait_count, waits);
}

void check_engine(const ze_command_queue_desc_t* about) {
  require_type(about, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  require(about->ordinal == compute_group && about->index == 0, "that engine takes no kernels");
}

void create_list(Context context, ze_device_handle_t /*device*/,
                 const ze_command_list_desc_t* about, List* out) {
  require_type(about, ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC);
  require(about->commandQueueGroupOrdinal == compute_group, "that group takes no kernels");
  *out = new _ze_command_list_handle_t(context);
}

void create_immediate_list(Context context, ze_device_handle_t /*device*/,
                           const ze_command_queue_desc_t* about, List* out) {
  check_engine(about);
  *out = new _ze_command_list_handle_t(context);
  (*out)->immediate.emplace();
}

void require_idle(List list) {
  require(!list->is_executing && (!list->immediate || list->immediate->is_idle()),
          "a list is executed, reset or destroyed while the device uses it");
}

void close_list(List list) { list->is_closed = true; }

void reset_list(List list) {
  require_idle(list);
  list->recorded.clear();
  list->is_closed = false;
}

void destroy_list(List list) {
  require_idle(list);
  delete list;
}

void create_queue(Context context, ze_device_handle_t /*device*/,
                  const ze_command_queue_desc_t* about, Queue* out) {
  check_engine(about);
  *out = new _ze_command_queue_handle_t(context);
}

void destroy_queue(Queue queue) {
  require(queue->stream.is_idle(), "a command queue is destroyed while the device uses it");
  delete queue;
}

void execute(Queue queue, std::uint32_t count, List* lists, ze_fence_handle_t /*fence*/) {
  for (List list : std::span(lists, count)) {
    require_idle(list);
    require(list->is_closed, "a list is executed before it is closed");
    list->is_executing = true;
    for (const Command& command : list->recorded) queue->stream.submit(command);
    queue->stream.submit({.is_barrier = true, .work = [list] { list->is_executing = false; }});
  }
}

void create_pool(Context context, const ze_event_pool_desc_t* about, std::uint32_t /*count*/,
                 ze_device_handle_t* /*devices*/, ze_event_pool_handle_t* out) {
  require_type(about, ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
  require((about->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE) != 0,
          "the host cannot see these events");
  *out = new _ze_event_pool_handle_t(context);
  (*out)->size = about->count;
}

void destroy_pool(ze_event_pool_handle_t pool) {
  require(pool->places.empty(), "a pool is destroyed before its events");
  delete pool;
}

void create_event(ze_event_pool_handle_t pool, const ze_event_desc_t* about, Event* out) {
  require_type(about, ZE_STRUCTURE_TYPE_EVENT_DESC);
  require(about->index < pool->size && pool->places.insert(about->index).second,
          "an event has no place of its own in its pool");
  *out = new _ze_event_handle_t{pool, about->index};
}

void reset_event(Event event) {
  require(event->uses == 0, "an event is reset or destroyed while the device uses it");
  *event = {event->pool, event->place};
}

void destroy_event(Event event) {
  reset_event(event);
  event->pool->places.erase(event->place);
  delete event;
}

void signal_event(Event event) { event->happened = true; }

// Whoever keeps asking is waiting.
ze_result_t query_event(Event event) {
  constexpr int patience = 100;
  if (++event->polls > patience) event->reach();
  return event->happened ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

void wait_for_event(Event event, std::uint64_t timeout) {
  require(timeout == UINT64_MAX, "only waits without a limit are implemented");
  while (!event->reach()) {
    driver_mutex().unlock();
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    driver_mutex().lock();
  }
}

void wait_for_queue(Queue queue, std::uint64_t timeout) {
  _ze_event_handle_t end;
  queue->stream.submit({.is_barrier = true, .signal = &end});
  wait_for_event(&end, timeout);
}

}  // namespace

void append_work(List list, Work work, Event signal, std::uint32_t wait_count, Event* waits) {
  append_waits(list, wait_count, waits);
  append(list, {.work = std::move(work), .signal = signal});
}

void add_lists(ze_dditable_t& tables) {
  tables.CommandList.pfnCreate = entry<create_list>;
  tables.CommandList.pfnCreateImmediate = entry<create_immediate_list>;
  tables.CommandList.pfnClose = entry<close_list>;
  tables.CommandList.pfnReset = entry<reset_list>;
  tables.CommandList.pfnDestroy = entry<destroy_list>;
  tables.CommandList.pfnAppendWaitOnEvents = entry<append_waits>;
  tables.CommandList.pfnAppendSignalEvent = entry<append_signal>;
  tables.CommandList.pfnAppendBarrier = entry<append_barrier>;
  tables.CommandList.pfnAppendWriteGlobalTimestamp = entry<append_timestamp>;
  tables.CommandQueue.pfnCreate = entry<create_queue>;
  tables.CommandQueue.pfnDestroy = entry<destroy_queue>;
  tables.CommandQueue.pfnExecuteCommandLists = entry<execute>;
  tables.CommandQueue.pfnSynchronize = entry<wait_for_queue>;
  tables.EventPool.pfnCreate = entry<create_pool>;
  tables.EventPool.pfnDestroy = entry<destroy_pool>;
  tables.Event.pfnCreate = entry<create_event>;
  tables.Event.pfnDestroy = entry<destroy_event>;
  tables.Event.pfnHostReset = entry<reset_event>;
  tables.Event.pfnHostSignal = entry<signal_event>;
  tables.Event.pfnQueryStatus = entry<query_event>;
  tables.Event.pfnHostSynchronize = entry<wait_for_event>;
}

}  // namespace kernport::test::ze
