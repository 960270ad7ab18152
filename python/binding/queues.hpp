// Python's Queue, and the order between queues.
#pragma once

#include "devices.hpp"

namespace kernport::python {

struct Storage;

// What a graph's commands use beyond core's own handles.
struct Recorded {
  Graph graph;
  std::vector<std::shared_ptr<Storage>> storages;
  std::vector<std::shared_ptr<Lane>> streams;  // of other libraries' arrays
  std::vector<nb::object> arrays;              // those arrays
};

struct Lane : std::enable_shared_from_this<Lane> {
  Lane(Machine& its_machine, Queue its_queue) : machine(its_machine), queue(std::move(its_queue)) {}
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane();

  // That of this thread's innermost `with`, or null.
  static Lane* current();

  // Later work here comes after all work so far there.
  void follow(const Lane& earlier) const;
  void finish() const;

  Machine& machine;
  Queue queue;
  nb::object stream;  // another library's, which the queue wraps
  Recorded* recording = nullptr;
};

}  // namespace kernport::python
