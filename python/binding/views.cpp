#include "views.hpp"

#include <algorithm>
#include <mutex>

namespace kernport::python {
namespace {

using Numbers = std::vector<std::int64_t>;

struct Returned {
  std::mutex mutex;
  std::vector<PyObject*> owners;
};

Returned& returned() {
  static auto& all = *new Returned;
  return all;
}

void give_back(void* owner) {
  const std::lock_guard lock(returned().mutex);
  returned().owners.push_back(static_cast<PyObject*>(owner));
}

Strided allocate_cells(Lane& lane, kernport_type type, const Numbers& shape) {
  Described dense(type, 0, shape.size());
  std::int64_t count = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    dense.view.shape[axis] = shape[axis];
    dense.view.strides[axis] = count;
    if (shape[axis] < 0) refuse("an array cannot have a negative extent");
    if (shape[axis] > 0 && count > (INT64_MAX >> 3) / shape[axis])
      refuse("the array's size overflows");
    count *= shape[axis];
  }
  if (count == 0) std::ranges::fill(dense.view.strides, 0);
  // Kernels use whole vectors only if the last ends inside the buffer.
  const std::uint64_t bytes = (count * kernport_type_size(type) / 128 + 1) * 128;
  Buffer buffer = without_gil([&] { return lane.machine.device.allocate(bytes); });
  dense.view.buffer = buffer.get();
  return {std::make_shared<Storage>(std::move(buffer), lane), dense.view};
}

Strided lend_cells(Lane& lane, kernport_type type, std::uintptr_t address, const Numbers& shape,
                   const Numbers& strides, bool is_on_host, nb::handle owner) {
  Described theirs(type, address, shape.size());
  if (strides.size() != shape.size()) refuse("an array needs one stride for each axis");
  std::ranges::copy(shape, theirs.view.shape);
  std::ranges::copy(strides, theirs.view.strides);
  return lend(lane, theirs, is_on_host, owner);
}

template <class... Args>
Strided view_of(const Strided& cells, auto* function, Args... args) {
  return {cells.storage, must(detail::describe<kernport_array>(function, &cells.view, args...)),
          cells.is_read_only};
}

// `work` gets the queue. `from` may be null.
void change(const Strided& to, const Strided* from, const auto& work) {
  if (to.is_read_only) refuse("the array is read-only");
  const std::shared_ptr<Lane> lane = to.lane().shared_from_this();
  to.storage->move_to(*lane);
  if (from != nullptr) from->storage->move_to(*lane);
  without_gil([&] { return check(work(lane->queue.get())); });
  to.storage->hand_back(*lane);
  if (from != nullptr) from->storage->hand_back(*lane);
}

std::uint64_t count_of(const kernport_array& view) {
  std::uint64_t count = 1;
  for (const std::int64_t extent : std::span(view.shape, view.rank)) count *= extent;
  return count;
}

// The host's memory is as many cells in C order.
void upload(const Strided& to, std::uintptr_t from) {
  change(to, nullptr, [&](kernport_queue* queue) {
    return kernport_array_upload(queue, &to.view, to.view.type, std::bit_cast<const void*>(from),
                                 count_of(to.view), nullptr);
  });
}

void download(const Strided& from, std::uintptr_t to) {
  if (from.lane().recording != nullptr) refuse("a graph cannot record a copy to the host");
  const Queue queue = from.storage->lane->queue;
  without_gil([&] {
    return check(kernport_array_download(queue.get(), &from.view, from.view.type,
                                         std::bit_cast<void*>(to), count_of(from.view), nullptr));
  });
}

nb::tuple tuple_of(const std::int64_t* numbers, std::uint32_t count) {
  return nb::tuple(nb::cast(Numbers(numbers, numbers + count)));
}

}  // namespace

// Core cannot see a borrower's work, so an empty command stands for it.
Storage::~Storage() {
  for (const auto& borrower : borrowers)
    std::ignore = borrower->queue.foreign(
        {"", "return", {buffer}}, [](const kernport_foreign_handles&) { return KERNPORT_OK; });
  buffer = {};
  drop_returned_owners();
}

void Storage::move_to(Lane& next) {
  const std::uint64_t uses_before = uses;
  if (&next != lane.get()) next.follow(*std::shared_ptr(lane));
  if (!borrowers.empty())
    for (const auto& borrower : std::vector(borrowers))
      if (borrower != lane) next.follow(*borrower);
  if (Recorded* recorded = next.recording) {
    if (std::ranges::count(recorded->storages, shared_from_this()) == 0)
      recorded->storages.push_back(shared_from_this());
  } else if (&next != lane.get() && !is_shared) {
    const std::shared_ptr<Lane> last = std::exchange(lane, next.shared_from_this());
    if (uses != uses_before) next.follow(*last);
  }
}

void Storage::hand_back(const Lane& from) {
  if (from.recording != nullptr) return;
  // It is elsewhere if it is shared, or if another thread that reads it has moved it meanwhile.
  for (std::shared_ptr<Lane> last; lane.get() != &from && lane != last;) {
    last = lane;
    last->follow(from);
  }
  ++uses;
  if (!borrowers.empty())
    for (const auto& borrower : std::vector(borrowers))
      if (borrower != lane) borrower->follow(from);
  if (is_watched) from.finish();
}

std::uintptr_t Strided::address() const {
  void* start = storage->buffer.info().host_memory;
  if (start == nullptr && (storage->lane->machine.info.features & KERNPORT_FEATURE_ADDRESSES) == 0)
    return 0;
  if (start == nullptr) start = must(storage->buffer.native());
  return reinterpret_cast<std::uintptr_t>(start) + view.offset * kernport_type_size(view.type);
}

Described::Described(kernport_type type, std::uintptr_t first_cell, std::size_t rank)
    : view{sizeof view, type}, start(first_cell) {
  if (rank > std::size(view.shape))
    raise(
        {Status::unsupported, "an array has at most 5 axes, and this has " + std::to_string(rank)});
  view.rank = static_cast<std::uint32_t>(rank);
}

void Described::measure() {
  std::int64_t highest = 0;
  for (std::uint32_t axis = 0; axis < view.rank; ++axis) {
    if (view.shape[axis] == 0) return;
    const std::int64_t reach = (view.shape[axis] - 1) * view.strides[axis];
    if (reach > 0) highest += reach;
  }
  for (std::uint32_t axis = 0; axis < view.rank; ++axis)
    view.offset -= std::min<std::int64_t>((view.shape[axis] - 1) * view.strides[axis], 0);
  const std::uint32_t size = kernport_type_size(view.type);
  start -= view.offset * size;
  bytes = (view.offset + highest + 1) * size;
}

Strided lend(Lane& lane, Described theirs, bool is_on_host, nb::handle owner) {
  const kernport_array& view = theirs.view;
  theirs.measure();
  if (theirs.bytes == 0)
    return allocate_cells(lane, view.type, {view.shape, view.shape + view.rank});

  drop_returned_owners();
  auto* const start = std::bit_cast<std::byte*>(theirs.start);
  const Device& device = lane.machine.device;
  Buffer buffer = must(is_on_host ? device.borrow(std::span(start, theirs.bytes))
                                  : device.wrap_buffer(start, theirs.bytes));
  must(kernport_buffer_on_unused(buffer.get(), give_back, owner.ptr()));
  owner.inc_ref();
  theirs.view.buffer = buffer.get();
  Strided cells{std::make_shared<Storage>(std::move(buffer), lane), view};
  cells.storage->is_watched = is_on_host;
  return cells;
}

void drop_returned_owners() {
  std::vector<PyObject*> owners;
  {
    const std::lock_guard lock(returned().mutex);
    owners.swap(returned().owners);
  }
  for (PyObject* owner : owners) nb::handle(owner).dec_ref();
}

void bind_views(nb::module_& module) {
  nb::class_<Strided>(module, "Strided")
      .def(nb::init<const Strided&>())
      .def_prop_ro(
          "shape", [](const Strided& self) { return tuple_of(self.view.shape, self.view.rank); },
          nb::sig("def shape(self, /) -> tuple[int, ...]"))
      .def_prop_ro(
          "_steps", [](const Strided& self) { return tuple_of(self.view.strides, self.view.rank); },
          nb::sig("def _steps(self, /) -> tuple[int, ...]"))
      .def_prop_ro("_type", [](const Strided& self) { return self.view.type; })
      .def_prop_ro("_address", &Strided::address)
      .def_prop_ro(
          "queue", [](const Strided& self) { return self.storage->lane; },
          "The one that used it last. Its work goes there, unless `with` names another.")
      .def_ro("is_read_only", &Strided::is_read_only)
      .def_prop_ro("_is_on_host", &Strided::is_on_host)
      .def("_share", [](const Strided& self) { self.storage->is_shared = true; })
      .def("_protect", [](Strided& self) { self.is_read_only = true; })
      .def("_watch", [](const Strided& self) { self.storage->is_watched = true; })
      .def("_lend_to",
           [](const Strided& self, const std::shared_ptr<Lane>& lane) {
             self.storage->move_to(*lane);
             self.storage->is_shared = true;
             if (std::ranges::count(self.storage->borrowers, lane) == 0)
               self.storage->borrowers.push_back(lane);
           })
      .def("_slice",
           [](const Strided& self, const std::vector<Numbers>& triples) {
             std::vector<kernport_slice> slices;
             slices.reserve(triples.size());
             for (const Numbers& each : triples)
               slices.push_back({each.at(0), each.at(1), each.at(2)});
             return view_of(self, kernport_array_slice, slices.data(), detail::count(slices));
           })
      .def("_transpose",
           [](const Strided& self, const std::vector<std::uint32_t>& axes) {
             return view_of(self, kernport_array_transpose, axes.data(), detail::count(axes));
           })
      .def("_restride",
           [](const Strided& self, const Numbers& shape, const Numbers& strides) {
             const Array view = must(Array::over({}, self.storage->buffer, self.view.type, shape,
                                                 strides, self.view.offset));
             return Strided{self.storage, *view.get(), self.is_read_only};
           })
      .def(
          "fill",
          [](const Strided& self, nb::handle value) {
            const kernport_scalar scalar = scalar_from(value);
            change(self, nullptr, [&](kernport_queue* queue) {
              return kernport_array_fill(queue, &self.view, &scalar);
            });
          },
          "value"_a, nb::sig("def fill(self, value: typing.SupportsFloat) -> None"))
      .def(
          "randomise",
          [](const Strided& self, std::uint64_t seed) {
            change(self, nullptr, [&](kernport_queue* queue) {
              return kernport_array_random(queue, &self.view, seed);
            });
          },
          "seed"_a, "Fills it from [0, 1), with the same bits on every device.")
      .def("_copy_from",
           [](const Strided& self, const Strided& other) {
             change(self, &other, [&](kernport_queue* queue) {
               return kernport_array_copy(queue, &self.view, &other.view);
             });
           })
      .def("_upload", upload)
      .def("_download", download);

  module.def("allocate", allocate_cells);
  module.def("lend", lend_cells);
}

}  // namespace kernport::python
