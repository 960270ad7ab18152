// What lies under Python's Array: memory with the queue that used it last, and views of it.
#pragma once

#include "queues.hpp"

namespace kernport::python {

struct Storage : std::enable_shared_from_this<Storage> {
  Storage(Buffer its_buffer, Lane& its_lane)
      : buffer(std::move(its_buffer)), lane(its_lane.shared_from_this()) {}
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  // Before and after any work on it there.
  void move_to(Lane& next);
  void hand_back(const Lane& from);

  Buffer buffer;
  std::shared_ptr<Lane> lane;
  // By a library that knows nothing of queues, so all work on it is waited for.
  bool is_watched = false;
  // With the library whose stream `lane` is. It then stays there, in order with all other work.
  bool is_shared = false;
  std::vector<std::shared_ptr<Lane>> borrowers;  // the streams to which it was exported
  // How often it was handed back. That tells of other threads' work while the GIL was released.
  std::uint64_t uses = 0;
};

struct Strided {
  // Where its work goes.
  Lane& lane() const { return Lane::current() != nullptr ? *Lane::current() : *storage->lane; }
  // Of its first cell, on a device that has addresses.
  std::uintptr_t address() const;
  bool is_on_host() const {
    return storage->lane->machine.place == on_host || storage->buffer.info().host_memory != nullptr;
  }

  std::shared_ptr<Storage> storage;
  kernport_array view;
  bool is_read_only = false;
};

// Another library's array, with no buffer yet. Its strides count elements.
struct Described {
  Described(kernport_type type, std::uintptr_t first_cell, std::size_t rank);
  // Finds the memory that it spans, once its shape and strides are filled in.
  void measure();

  kernport_array view;
  std::uintptr_t start;
  std::uint64_t bytes = 0;
};

// The memory lasts for as long as its owner.
Strided lend(Lane& lane, Described theirs, bool is_on_host, nb::handle owner);

// Core gives back the owners of memory on any thread, so they wait for one that has the GIL.
void drop_returned_owners();

}  // namespace kernport::python
