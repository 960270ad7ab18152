#include "queues.hpp"

#include <nanobind/stl/variant.h>

#include "views.hpp"

namespace kernport::python {
namespace {

// A thread's own objects are destroyed without the GIL, so these are counted by hand.
thread_local std::vector<std::pair<Lane*, nb::handle>> entered;

using DeviceLike = std::optional<std::variant<Machine*, std::string>>;

Machine& machine_of(const DeviceLike& device) {
  if (!device) return Lane::current() != nullptr ? Lane::current()->machine : Machine::usual();
  const auto* name = std::get_if<std::string>(&*device);
  return name != nullptr ? Machine::named(*name) : *std::get<Machine*>(*device);
}

std::shared_ptr<Lane> new_lane(const DeviceLike& device, std::int32_t priority) {
  Machine& chosen = machine_of(device);
  return std::make_shared<Lane>(
      chosen, must(priority == 0 ? chosen.device.queue() : chosen.device.queue(priority)));
}

nb::handle enter(nb::handle_t<Lane> queue) {
  entered.emplace_back(&nb::cast<Lane&>(queue), queue.inc_ref());
  return queue;
}

void leave_all_but(std::size_t depth) {
  while (entered.size() > depth) {
    const nb::object queue = nb::steal(entered.back().second);
    entered.pop_back();
  }
}

void leave(const Lane& lane) {
  if (Lane::current() != &lane) refuse("this is not the queue that the thread entered last");
  leave_all_but(entered.size() - 1);
}

Recorded record_graph(nb::handle_t<Lane> queue, const nb::callable& commands) {
  Lane& lane = nb::cast<Lane&>(queue);
  Recorded recorded;
  Graph graph = must(lane.queue.record_graph([&]() -> Result<> {
    // A generator among the commands may still be inside a `with` of its own.
    const auto end = [depth = entered.size()](Lane* recorder) {
      recorder->recording = nullptr;
      leave_all_but(depth);
    };
    enter(queue);
    const std::unique_ptr<Lane, decltype(end)> scope(&lane, end);
    lane.recording = &recorded;
    call_python(commands);
    return {};
  }));
  recorded.graph = std::move(graph);
  return recorded;
}

void replay(Lane& lane, const Recorded& recorded) {
  for (const auto& storage : recorded.storages) storage->move_to(lane);
  for (const auto& stream : recorded.streams) lane.follow(*stream);
  without_gil([&] { return lane.queue.replay(recorded.graph); });
  if (Recorded* outer = lane.recording) {
    outer->streams.insert(outer->streams.end(), recorded.streams.begin(), recorded.streams.end());
    outer->arrays.insert(outer->arrays.end(), recorded.arrays.begin(), recorded.arrays.end());
    return;
  }
  for (const auto& stream : recorded.streams) stream->follow(lane);
  for (const auto& storage : recorded.storages) storage->hand_back(lane);
}

}  // namespace

Lane::~Lane() {
  const GilReleased released;
  queue = {};
}

Lane* Lane::current() { return entered.empty() ? nullptr : entered.back().first; }

// A recording takes no events, and runs nothing. Its replays follow what they must.
void Lane::follow(const Lane& earlier) const {
  if (&earlier == this) return;
  if (&earlier.machine != &machine)
    refuse(std::string("the work is for ") + machine.info.name + " (" +
           machine.device.backend().data() + "), but an array is on " + earlier.machine.info.name +
           " (" + earlier.machine.device.backend().data() + "): copy it with kernport.array");
  if (recording != nullptr) return;
  without_gil([&] {
    return earlier.queue.record().and_then([&](const Event& event) { return queue.wait(event); });
  });
}

void Lane::finish() const {
  without_gil([&] { return queue.finish(); });
  drop_returned_owners();
}

void bind_queues(nb::module_& module) {
  nb::class_<Event>(module, "Event", "A point in the work of a queue.")
      .def_prop_ro("has_happened", [](const Event& self) { return must(self.happened()); })
      .def("wait", [](const Event& self) { without_gil([&] { return self.wait(); }); })
      .def(
          "seconds_since",
          [](const Event& self, const Event& earlier) {
            return without_gil([&] { return self.seconds_since(earlier); });
          },
          "earlier"_a, "Waits for both, which must be timed.");

  nb::class_<Recorded>(module, "Graph", "Work that is replayed as one. It keeps its arrays alive.")
      .def("__len__", [](const Recorded& self) { return self.graph.size(); })
      .def(
          "dot", [](const Recorded& self) { return must(self.graph.dot()); }, "For Graphviz.");

  nb::class_<Lane>(module, "Queue",
                   "Runs work in order. Inside `with queue:`, all of the thread's goes here.")
      .def(nb::new_(&new_lane), "device"_a = nb::none(), nb::kw_only(), "priority"_a = 0)
      .def_prop_ro(
          "device", [](const Lane& self) -> Machine& { return self.machine; },
          nb::rv_policy::reference)
      .def_prop_ro(
          "handle",
          [](const Lane& self) {
            return reinterpret_cast<std::uintptr_t>(must(self.queue.native()));
          },
          "The vendor's own, such as a CUDA stream.")
      .def_prop_ro("_is_recording", [](const Lane& self) { return self.recording != nullptr; })
      .def("finish", &Lane::finish, "Waits until all work so far has ended.")
      .def(
          "event",
          [](const Lane& self, bool timed) {
            return without_gil(
                [&] { return timed ? self.queue.record_timed() : self.queue.record(); });
          },
          nb::kw_only(), "timed"_a = false, "One that happens when all work so far has ended.")
      .def(
          "wait",
          [](const Lane& self, const Event& event) {
            without_gil([&] { return self.queue.wait(event); });
          },
          "event"_a, "Holds back later work until the event has happened.")
      .def("record", record_graph, "commands"_a,
           nb::sig("def record(self, commands: collections.abc.Callable[[], object]) -> Graph"),
           "Calls the function, whose work does not run but becomes a graph.")
      .def("replay", replay, "graph"_a)
      .def("__enter__", enter, nb::sig("def __enter__(self) -> Queue"))
      .def(
          "__exit__", [](const Lane& self, const nb::args&) { leave(self); },
          nb::sig("def __exit__(self, *exception: object) -> None"));

  module.def("current_queue", []() -> std::optional<std::shared_ptr<Lane>> {
    if (Lane::current() == nullptr) return std::nullopt;
    return Lane::current()->shared_from_this();
  });
}

}  // namespace kernport::python
