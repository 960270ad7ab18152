// Work for a device, in order. The C headers give the rules of each call.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <kernport/runtime/event.hpp>
#include <kernport/runtime/graph.hpp>
#include <span>
#include <string>
#include <vector>

namespace kernport {

class Device;

// Work for an extension that core does not know: see interop.h.
struct ForeignWork {
  std::string extension;  // such as "blas/1"; may be empty
  std::string name;       // for traces and graphs
  std::vector<Buffer> buffers = {};
};

// A box is empty if any side is zero.
struct BoxSize {
  std::uint64_t row_bytes = 0;
  std::uint64_t rows = 1;
  std::uint64_t slices = 1;
};

namespace detail {

inline kernport_box c_box(const BoxSize& size) { return {size.row_bytes, size.rows, size.slices}; }

// C knows only where host memory begins, but here its length is known too.
[[nodiscard]] inline Result<> check_box(std::uint64_t size, const kernport_pitched& place,
                                        const kernport_box& box) {
  if (box.row_bytes == 0 || box.rows == 0 || box.slices == 0) return {};
  std::uint64_t left = size;
  const auto fit = [&](std::uint64_t times, std::uint64_t bytes) {
    if (times > left / bytes) return false;
    left -= times * bytes;
    return true;
  };
  const std::uint64_t row_pitch = place.row_pitch != 0 ? place.row_pitch : box.row_bytes;
  if (fit(place.offset, 1) && fit(1, box.row_bytes) && fit(box.rows - 1, row_pitch) &&
      (box.slices == 1 ||
       fit(box.slices - 1, place.slice_pitch != 0 ? place.slice_pitch : box.rows * row_pitch)))
    return {};
  return Failure(Error{Status::bad_input, std::string("the box does not fit in the host's ")
                                              .append(std::to_string(size))
                                              .append(" bytes")});
}

}  // namespace detail

// Offsets and sizes are in bytes.
class Queue : public Handle<Queue, kernport_queue, kernport_queue_retain, kernport_queue_release> {
 public:
  [[nodiscard]] inline Device device() const;  // defined in device.hpp

  // Copies that wait until they have ended

  template <PlainRange Range>
  [[nodiscard]] Result<> write(const Buffer& to, std::uint64_t to_offset, const Range& from) const {
    const auto bytes = std::as_bytes(std::span(from));
    return check(kernport_queue_write(get(), to.get(), to_offset, bytes.data(), bytes.size()));
  }
  template <PlainRange Range>
  [[nodiscard]] Result<> read(Range&& to, const Buffer& from, std::uint64_t from_offset = 0) const {
    const auto bytes = std::as_writable_bytes(std::span(to));
    return check(kernport_queue_read(get(), bytes.data(), from.get(), from_offset, bytes.size()));
  }
  // As many values as the buffer holds.
  template <Plain T>
  [[nodiscard]] Result<std::vector<T>> read(const Buffer& from) const {
    std::vector<T> values(from.size() / sizeof(T));
    KERNPORT_TRY(read(values, from));
    return values;
  }

  template <PlainRange Range>
  [[nodiscard]] Result<> write(const Image& to, const Range& from) const {
    const auto bytes = std::as_bytes(std::span(from));
    return check(kernport_queue_write_image(get(), to.get(), bytes.data(), bytes.size()));
  }
  template <PlainRange Range>
  [[nodiscard]] Result<> read(Range&& to, const Image& from) const {
    const auto bytes = std::as_writable_bytes(std::span(to));
    return check(kernport_queue_read_image(get(), bytes.data(), from.get(), bytes.size()));
  }

  // Copies that do not wait. Host memory must stay valid and untouched until they have ended.

  template <LastingRange Range>
  [[nodiscard]] Result<> write_async(const Buffer& to, std::uint64_t to_offset,
                                     Range&& from) const {
    const auto bytes = std::as_bytes(std::span(from));
    return check(
        kernport_queue_write_async(get(), to.get(), to_offset, bytes.data(), bytes.size()));
  }
  template <LastingRange Range>
  [[nodiscard]] Result<> read_async(Range&& to, const Buffer& from,
                                    std::uint64_t from_offset = 0) const {
    const auto bytes = std::as_writable_bytes(std::span(to));
    return check(
        kernport_queue_read_async(get(), bytes.data(), from.get(), from_offset, bytes.size()));
  }

  [[nodiscard]] Result<> copy(const Buffer& to, std::uint64_t to_offset, const Buffer& from,
                              std::uint64_t from_offset, std::uint64_t size) const {
    return check(kernport_queue_copy(get(), to.get(), to_offset, from.get(), from_offset, size));
  }
  [[nodiscard]] Result<> copy(const Image& to, const Buffer& from,
                              std::uint64_t from_offset = 0) const {
    return check(kernport_queue_copy_to_image(get(), to.get(), from.get(), from_offset));
  }
  [[nodiscard]] Result<> copy(const Buffer& to, std::uint64_t to_offset, const Image& from) const {
    return check(kernport_queue_copy_from_image(get(), to.get(), to_offset, from.get()));
  }

  template <LastingRange Range>
  [[nodiscard]] Result<> write_box(const Buffer& to, const kernport_pitched& to_place, Range&& from,
                                   const kernport_pitched& from_place, const BoxSize& size) const {
    const kernport_box box = detail::c_box(size);
    const auto bytes = std::as_bytes(std::span(from));
    KERNPORT_TRY(detail::check_box(bytes.size(), from_place, box));
    return check(
        kernport_queue_write_box(get(), to.get(), &to_place, bytes.data(), &from_place, &box));
  }
  template <LastingRange Range>
  [[nodiscard]] Result<> read_box(Range&& to, const kernport_pitched& to_place, const Buffer& from,
                                  const kernport_pitched& from_place, const BoxSize& size) const {
    const kernport_box box = detail::c_box(size);
    const auto bytes = std::as_writable_bytes(std::span(to));
    KERNPORT_TRY(detail::check_box(bytes.size(), to_place, box));
    return check(
        kernport_queue_read_box(get(), bytes.data(), &to_place, from.get(), &from_place, &box));
  }
  [[nodiscard]] Result<> copy_box(const Buffer& to, const kernport_pitched& to_place,
                                  const Buffer& from, const kernport_pitched& from_place,
                                  const BoxSize& size) const {
    const kernport_box box = detail::c_box(size);
    return check(
        kernport_queue_copy_box(get(), to.get(), &to_place, from.get(), &from_place, &box));
  }

  template <Plain T>
  [[nodiscard]] Result<> fill(const Buffer& to, std::uint64_t offset, std::uint64_t size,
                              const T& pattern) const {
    return check(kernport_queue_fill(get(), to.get(), offset, size, &pattern, sizeof pattern));
  }
  template <Plain T>
  [[nodiscard]] Result<> fill(const Buffer& to, const T& pattern) const {
    return fill(to, 0, to.size(), pattern);
  }

  // Hints

  // Moves managed memory to the device, or back.
  [[nodiscard]] Result<> prefetch(const Buffer& buffer, std::uint64_t offset, std::uint64_t size,
                                  bool to_host = false) const {
    return check(kernport_queue_prefetch(get(), buffer.get(), offset, size, to_host));
  }
  // Later launches keep this share of a window in the last-level cache.
  [[nodiscard]] Result<> persist(const Buffer& buffer, std::uint64_t offset, std::uint64_t size,
                                 float share = 1) const {
    return check(kernport_queue_persist(get(), buffer.get(), offset, size, share));
  }
  [[nodiscard]] Result<> stop_persisting() const { return persist({}, 0, 0, 0); }

  // Kernels and other functions

  // Each argument is a Buffer, a `buffer.at(offset)`, a View or a plain value. One list of
  // kernport_argument may stand for all.
  template <class... Args>
  [[nodiscard]] Result<> launch(const Kernel& kernel, const LaunchShape& shape,
                                const Args&... args) const {
    return start(kernport_queue_launch, kernel, shape, detail::pack(args...));
  }
  // All groups run at once, so they can wait for each other.
  template <class... Args>
  [[nodiscard]] Result<> launch_cooperative(const Kernel& kernel, const LaunchShape& shape,
                                            const Args&... args) const {
    return start(kernport_queue_launch_cooperative, kernel, shape, detail::pack(args...));
  }

  // Later work waits until the function has returned.
  template <HostFunction Function>
  [[nodiscard]] Result<> call(Function& function) const {
    return check(
        kernport_queue_call(get(), detail::call_on_host<Function>, detail::context_of(function)));
  }
  // A temporary would be gone before it is called.
  void call(const auto&& function) const = delete;

  // `enqueue` takes the kernport_foreign_handles and returns a kernport_status. A graph keeps a
  // copy of its bytes.
  template <Plain Enqueue>
  [[nodiscard]] Result<> foreign(const ForeignWork& work, const Enqueue& enqueue) const {
    std::vector<kernport_buffer*> buffers;
    buffers.reserve(work.buffers.size());
    for (const Buffer& buffer : work.buffers) buffers.push_back(buffer.get());
    const kernport_foreign_work c_work = {sizeof c_work,     detail::count(buffers),
                                          buffers.data(),    detail::null_if_empty(work.extension),
                                          work.name.c_str(), enqueue_copy_of<Enqueue>,
                                          &enqueue,          sizeof enqueue};
    return check(kernport_queue_foreign(get(), &c_work));
  }

  // Graphs

  // What `commands` gives to this queue does not run, but becomes a graph. It returns Result<>.
  template <std::invocable Commands>
  [[nodiscard]] Result<Graph> record_graph(Commands&& commands) const {
    KERNPORT_TRY(check(kernport_queue_begin_recording(get())));
    Recording recording{get()};
    KERNPORT_TRY(commands());
    return recording.end();
  }
  [[nodiscard]] Result<> replay(const Graph& graph) const {
    return check(kernport_queue_replay(get(), graph.get()));
  }

  // Waiting

  // An event that happens when all work so far has ended.
  [[nodiscard]] Result<Event> record() const {
    return detail::create<Event>(kernport_event_record, get());
  }
  // One that also knows when.
  [[nodiscard]] Result<Event> record_timed() const {
    return detail::create<Event>(kernport_event_record_timed, get());
  }
  // Holds back later work until the event has happened.
  [[nodiscard]] Result<> wait(const Event& event) const {
    return check(kernport_queue_wait(get(), event.get()));
  }
  // Waits until all work so far has ended.
  [[nodiscard]] Result<> finish() const { return check(kernport_queue_finish(get())); }

  [[nodiscard]] Result<void*> native() const {
    return detail::ask<void*>(kernport_queue_native, get());
  }

 private:
  // Ends a recording, however its commands end.
  struct Recording {
    kernport_queue* queue;

    Result<Graph> end() {
      return detail::create<Graph>(kernport_queue_end_recording, std::exchange(queue, nullptr));
    }
    ~Recording() {
      if (queue != nullptr) end();
    }
  };

  Result<> start(decltype(kernport_queue_launch)* function, const Kernel& kernel,
                 const LaunchShape& shape, std::span<const kernport_argument> arguments) const {
    const kernport_launch_shape c_shape = detail::c_shape(shape);
    return check(
        function(get(), kernel.get(), &c_shape, arguments.data(), detail::count(arguments)));
  }

  template <class Enqueue>
  static kernport_status enqueue_copy_of(const void* data,
                                         const kernport_foreign_handles* handles) noexcept {
    std::array<std::byte, sizeof(Enqueue)> bytes;
    std::memcpy(bytes.data(), data, bytes.size());
    return std::bit_cast<Enqueue>(bytes)(*handles);
  }
};

// Copies between any two devices, in the order of both queues. Each is on its buffer's device.
[[nodiscard]] inline Result<> copy_between(const Queue& to_queue, const Buffer& to,
                                           std::uint64_t to_offset, const Queue& from_queue,
                                           const Buffer& from, std::uint64_t from_offset,
                                           std::uint64_t size) {
  return check(kernport_copy_between(to_queue.get(), to.get(), to_offset, from_queue.get(),
                                     from.get(), from_offset, size));
}

}  // namespace kernport
