#include "streams.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "dlpack.hpp"

namespace kernport::python {
namespace {

// DLPack's table of C functions, which PyTorch has from 2.10 on.
struct ExchangeTable {
  std::uint32_t major;
  std::uint32_t minor;
  const void* earlier_table;
  const void* for_owned_tensors[3];
  int (*tensor_of)(void* object, Tensor* out_tensor);
  int (*current_stream)(std::int32_t place, std::int32_t ordinal, void** out_stream);
};

constexpr std::uintptr_t legacy_stream = 1, per_thread_stream = 2;
constexpr std::size_t most_idle_streams = 32;

// Remembers the descriptor of the last type, which saves looking it up for each array.
class Attribute {
 public:
  explicit Attribute(const char* name) : name_(nb::steal(PyUnicode_InternFromString(name))) {}

  nb::object of(nb::handle object) {
    if (!object.type().is(type_)) {
      descriptor_ = nb::getattr(object.type(), name_, nb::none());
      type_ = nb::borrow(object.type());
    }
    const PyTypeObject& kind = *Py_TYPE(descriptor_.ptr());
    if (&kind != &PyGetSetDescr_Type) return object.attr(name_);
    nb::object value = nb::steal(kind.tp_descr_get(descriptor_.ptr(), object.ptr(), type_.ptr()));
    if (!value.is_valid()) throw nb::python_error();
    return value;
  }

 private:
  nb::object name_, type_, descriptor_;
};

struct Wrapper {
  const Machine* machine = nullptr;
  std::uintptr_t start = 0;
  std::uint64_t bytes = 0;
  Buffer buffer;
};

struct Libraries {
  nb::object cupy_array, cupy_stream, type_of_dtype;
  std::vector<std::pair<nb::object, kernport_type>> dtypes;
  nb::object torch_tensor;
  const ExchangeTable* torch = nullptr;

  std::map<std::pair<const Machine*, std::uintptr_t>, std::shared_ptr<Lane>> streams;
  // Releasing a buffer that is in use records an event. These are only ranges of addresses, so they
  // serve any array that comes to lie there.
  std::array<Wrapper, 256> wrappers;

  Attribute data{"data"}, address{"ptr"}, device_id{"device_id"}, shape{"shape"},
      strides{"strides"}, dtype{"dtype"}, stream_handle{"ptr"}, requires_grad{"requires_grad"};
};

Libraries& libraries() {
  static auto& all = *new Libraries;
  return all;
}

std::shared_ptr<Lane> wrap_stream(Machine& machine, std::uintptr_t handle, nb::handle owner) {
  if (machine.place == on_cuda) handle = std::max(handle, legacy_stream);
  const auto lane = std::make_shared<Lane>(
      machine, must(machine.device.wrap_queue(std::bit_cast<void*>(handle))));
  if (!owner.is_none()) lane->stream = nb::borrow(owner);
  return lane;
}

// Null for the per-thread stream, which cannot be a queue. `owner` keeps the stream alive. It is
// None for one that is never destroyed.
std::shared_ptr<Lane> lane_of_stream(Machine& machine, std::uintptr_t handle, nb::handle owner) {
  if (handle == per_thread_stream) return nullptr;
  auto& streams = libraries().streams;
  const std::pair<const Machine*, std::uintptr_t> key(&machine, std::max(handle, legacy_stream));
  auto found = streams.find(key);
  if (found == streams.end()) {
    // They are released only after the map has changed, since that lets other threads run.
    std::vector<std::shared_ptr<Lane>> idle;
    for (auto at = streams.begin(); streams.size() > most_idle_streams && at != streams.end();) {
      const bool is_idle = at->second.use_count() == 1 && at->second->stream.is_valid();
      if (is_idle) idle.push_back(at->second);
      at = is_idle ? streams.erase(at) : std::next(at);
    }
    return streams.emplace(key, wrap_stream(machine, handle, owner)).first->second;
  }
  if (!found->second->stream.is_valid() && !owner.is_none())
    found->second->stream = nb::borrow(owner);
  return found->second;
}

// Its stream is the last one.
struct Found {
  Described array;
  bool is_read_only;
};

kernport_type type_of_dtype(const nb::object& dtype) {
  Libraries& known = libraries();
  for (const auto& [seen, type] : known.dtypes)
    if (seen.is(dtype)) return type;
  const auto type = nb::cast<kernport_type>(known.type_of_dtype(dtype));
  if (known.dtypes.size() < 64) known.dtypes.emplace_back(dtype, type);
  return type;
}

std::optional<Found> read_cupy(nb::handle array, LastStream& last) {
  Libraries& known = libraries();
  const nb::object memory = known.data.of(array), ordinal = known.device_id.of(memory);
  const auto shape = nb::cast<nb::tuple>(known.shape.of(array));
  Described theirs(type_of_dtype(known.dtype.of(array)),
                   nb::cast<std::uintptr_t>(known.address.of(memory)), shape.size());
  const std::int64_t size = kernport_type_size(theirs.view.type);
  const auto strides = nb::cast<nb::tuple>(known.strides.of(array));
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const auto bytes = nb::cast<std::int64_t>(strides[axis]);
    if (bytes % size != 0) refuse("the array's strides are not whole cells");
    theirs.view.shape[axis] = nb::cast<std::int64_t>(shape[axis]);
    theirs.view.strides[axis] = bytes / size;
  }
  if (const auto index = nb::cast<std::int32_t>(ordinal);
      !last.library.is(known.cupy_array) || last.ordinal != index) {
    const nb::object stream = known.cupy_stream(ordinal);
    const auto handle = nb::cast<std::uintptr_t>(known.stream_handle.of(stream));
    last = {known.cupy_array, index, lane_of_stream(Machine::at(on_cuda, index), handle, stream)};
  }
  return Found{theirs, false};
}

std::optional<Found> read_torch(nb::handle array, LastStream& last) {
  Libraries& known = libraries();
  Tensor tensor;
  if (known.torch->tensor_of(array.ptr(), &tensor) != 0) throw nb::python_error();
  if (tensor.device.device_type != on_cuda) return std::nullopt;
  if (const std::int32_t index = tensor.device.device_id;
      !last.library.is(known.torch_tensor) || last.ordinal != index) {
    void* stream = nullptr;
    if (known.torch->current_stream(on_cuda, index, &stream) != 0) throw nb::python_error();
    const auto handle = reinterpret_cast<std::uintptr_t>(stream);
    last = {known.torch_tensor, index,
            lane_of_stream(Machine::at(on_cuda, index), handle, nb::none())};
  }
  // Autograd would not notice a change.
  return Found{describe(tensor), nb::cast<bool>(known.requires_grad.of(array))};
}

bool is_a(nb::handle object, nb::handle type) {
  return type.is_valid() &&
         PyObject_TypeCheck(object.ptr(), std::bit_cast<PyTypeObject*>(type.ptr())) != 0;
}

std::optional<Found> read_either(nb::handle array, LastStream& last) {
  if (is_a(array, libraries().cupy_array)) return read_cupy(array, last);
  if (is_a(array, libraries().torch_tensor)) return read_torch(array, last);
  return std::nullopt;
}

std::optional<Strided> lend_streamed(nb::handle array) {
  LastStream last;
  const std::optional<Found> found = read_either(array, last);
  if (!found || !last.lane) return std::nullopt;
  Strided cells = lend(*last.lane, found->array, false, array);
  cells.storage->is_shared = true;
  cells.is_read_only = found->is_read_only;
  return cells;
}

}  // namespace

void read_streamed(nb::handle array, LastStream& last, Streamed& out) {
  std::optional<Found> found = read_either(array, last);
  if (!found || !last.lane) return;
  Described& theirs = found->array;
  theirs.measure();
  if (theirs.bytes == 0) return;
  const Machine& machine = last.lane->machine;
  Wrapper& wrapper = libraries().wrappers[(theirs.start * 0x9E3779B97F4A7C15ULL) >> 56];
  if (wrapper.machine != &machine || wrapper.start != theirs.start || wrapper.bytes != theirs.bytes)
    wrapper = {&machine, theirs.start, theirs.bytes,
               must(machine.device.wrap_buffer(std::bit_cast<void*>(theirs.start), theirs.bytes))};
  out.view = theirs.view;
  out.buffer = wrapper.buffer;
  out.view.buffer = out.buffer.get();
  out.stream = last.lane;
  out.is_read_only = found->is_read_only;
}

void bind_streams(nb::module_& module) {
  module.def("learn_cupy",
             [](nb::object array, nb::object current_stream, nb::object type_of_dtype) {
               libraries().cupy_array = std::move(array);
               libraries().cupy_stream = std::move(current_stream);
               libraries().type_of_dtype = std::move(type_of_dtype);
             });
  module.def("learn_torch", [](nb::object tensor, nb::handle capsule) {
    const auto* table = static_cast<const ExchangeTable*>(
        PyCapsule_GetPointer(capsule.ptr(), "dlpack_exchange_api"));
    if (table == nullptr) PyErr_Clear();
    if (table == nullptr || table->major != 1 || table->tensor_of == nullptr) return;
    libraries().torch = table;
    libraries().torch_tensor = std::move(tensor);
  });
  module.def(
      "queue_of_stream", lane_of_stream, "device"_a, "handle"_a, "owner"_a.none(),
      nb::sig("def queue_of_stream(device: Device, handle: int, owner: object) -> Queue | None"));
  module.def("wrap_stream", wrap_stream, "device"_a, "handle"_a, "owner"_a.none());
  module.def("lend_streamed", lend_streamed, "array"_a.none());
}

}  // namespace kernport::python
