#include "dlpack.hpp"

#include <algorithm>
#include <array>

namespace kernport::python {
namespace {

// The two structs that own a tensor, as DLPack lays them out.
struct Unversioned {
  static constexpr const char* name = "dltensor";

  Tensor tensor;
  void* context = nullptr;
  void (*deleter)(Unversioned*) = nullptr;
};

struct Versioned {
  static constexpr const char* name = "dltensor_versioned";
  static constexpr std::uint64_t read_only = 1, copied = 2;

  std::uint32_t major = 1;
  std::uint32_t minor = 0;
  void* context = nullptr;
  void (*deleter)(Versioned*) = nullptr;
  std::uint64_t flags = 0;
  Tensor tensor;
};

nb::dlpack::dtype dlpack_type_of(kernport_type type) {
  using Code = nb::dlpack::dtype_code;
  Code code = type <= KERNPORT_F64 ? Code::Float : type <= KERNPORT_I64 ? Code::Int : Code::UInt;
  if (type == KERNPORT_BF16) code = Code::Bfloat;
  if (type == KERNPORT_BOOL) code = Code::Bool;
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * kernport_type_size(type)),
          1};
}

kernport_type type_from(nb::dlpack::dtype theirs) {
  for (kernport_type type = KERNPORT_F16; type <= KERNPORT_BOOL; ++type)
    if (dlpack_type_of(type) == theirs) return type;
  raise({Status::unsupported,
         "arrays hold real numbers or truth values, but this one has DLPack's type " +
             std::to_string(theirs.code) + " of " + std::to_string(theirs.bits) + " bits"});
}

template <class Managed>
nb::capsule export_as(const Strided& cells, Managed managed) {
  struct Export {
    Managed managed;
    Strided cells;
  };
  auto* const kept = new Export{managed, cells};
  const Machine& machine = cells.storage->lane->machine;
  kernport_array& view = kept->cells.view;
  const bool is_on_host = cells.is_on_host();
  kept->managed.tensor = {
      .data = std::bit_cast<void*>(cells.address()),
      .device = {is_on_host ? on_host : machine.place, is_on_host ? 0 : machine.ordinal},
      .ndim = static_cast<std::int32_t>(view.rank),
      .dtype = dlpack_type_of(view.type),
      .shape = view.shape,
      .strides = view.strides};
  kept->managed.context = kept;
  kept->managed.deleter = [](Managed* self) {
    if (Py_IsInitialized() == 0) return;
    const nb::gil_scoped_acquire acquired;
    delete static_cast<Export*>(self->context);
  };
  // A consumer renames the capsule, and then owns the tensor.
  return nb::steal<nb::capsule>(PyCapsule_New(&kept->managed, Managed::name, [](PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, Managed::name) == 0) return;
    const nb::error_scope pending;
    auto* const unused = static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::name));
    unused->deleter(unused);
  }));
}

nb::capsule export_capsule(const Strided& cells, bool is_versioned, bool is_copy) {
  if (!is_versioned) return export_as(cells, Unversioned{});
  return export_as(cells, Versioned{.flags = (cells.is_read_only ? Versioned::read_only : 0) |
                                             (is_copy ? Versioned::copied : 0)});
}

// The capsule keeps its name, so it goes on owning the tensor.
nb::tuple read_capsule(const nb::capsule& capsule) {
  const Tensor* tensor = nullptr;
  std::optional<bool> is_read_only;
  if (PyCapsule_IsValid(capsule.ptr(), Versioned::name) != 0) {
    const auto* managed = static_cast<const Versioned*>(capsule.data(Versioned::name));
    if (managed->major != 1) raise({Status::unsupported, "the array is of a later DLPack than 1"});
    tensor = &managed->tensor;
    is_read_only = (managed->flags & (Versioned::read_only | Versioned::copied)) != 0;
  } else {
    tensor = &static_cast<const Unversioned*>(capsule.data(Unversioned::name))->tensor;
  }
  const Described theirs = describe(*tensor);
  const kernport_array& view = theirs.view;
  return nb::make_tuple(view.type, theirs.start, std::vector(view.shape, view.shape + view.rank),
                        std::vector(view.strides, view.strides + view.rank), is_read_only);
}

}  // namespace

Described describe(const Tensor& tensor) {
  Described theirs(type_from(tensor.dtype),
                   reinterpret_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset, tensor.ndim);
  std::int64_t dense = 1;
  for (std::int32_t axis = tensor.ndim; axis-- > 0; dense *= tensor.shape[axis]) {
    theirs.view.shape[axis] = tensor.shape[axis];
    theirs.view.strides[axis] = tensor.strides != nullptr ? tensor.strides[axis] : dense;
  }
  return theirs;
}

void bind_dlpack(nb::module_& module) {
  module.def(
      "export_capsule", export_capsule,
      nb::sig(
          "def export_capsule(cells: Strided, is_versioned: bool, is_copy: bool, /) -> object"));
  module.def("read_capsule", read_capsule,
             nb::sig("def read_capsule(capsule: object, /) -> tuple[int, int, list[int], "
                     "list[int], bool | None]"));
}

}  // namespace kernport::python
