"""Other libraries' arrays and streams, through DLPack and the array interfaces.

None of those libraries is imported: whoever passes one of its arrays has done that.
"""

import sys
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _types
from ._core import Device, Queue, Strided
from .devices import backends, device, queue_on
from .errors import BadInputError, UnsupportedError

# DLPack's numbers for places.
HOST, CUDA, ROCM = 1, 2, 10
_PINNED, _MANAGED = (3, 11), 13
_LEGACY_STREAM = 1


@dataclass
class HostArray:
    """The caller's own memory. `cells` may be of another dtype of the same size."""

    cells: NDArray[Any]
    type: int

    @property
    def address(self) -> int:
        return address_of(self.cells)

    @property
    def values(self) -> NDArray[Any]:
        """The cells with their true dtype."""
        is_disguised = self.type == _types.BF16
        return self.cells.view(_types.dtype_of(self.type)) if is_disguised else self.cells

    @property
    def can_be_lent(self) -> bool:
        cells = self.cells
        return cells.dtype.isnative and not any(
            bytes_ % cells.itemsize for bytes_ in (self.address, *cells.strides)
        )


def address_of(cells: NDArray[Any]) -> int:
    return int(cells.__array_interface__["data"][0])


def is_array(thing: object) -> bool:
    protocols = ("__array_interface__", "__dlpack__", "__cuda_array_interface__")
    return isinstance(thing, memoryview) or any(hasattr(thing, name) for name in protocols)


def describe(array: Any) -> HostArray | Strided:
    """With no copy, if it is an array. One on a GPU is ready for the queue that it names."""
    if isinstance(array, Strided):
        return array
    if not isinstance(array, np.ndarray):
        _learn_libraries()
        if (streamed := _core.lend_streamed(array)) is not None:
            return streamed
        if hasattr(array, "__dlpack__"):
            return _from_dlpack(array)
        if hasattr(array, "__cuda_array_interface__"):
            return _from_cuda_interface(array)
    cells = np.asarray(array)
    return HostArray(cells, _types.code_of(cells.dtype))


def find_stream(where: Device, handle: int) -> Queue | None:
    """The queue of a CUDA stream whose lifetime is known: a default one, or a current one."""
    if handle == _LEGACY_STREAM:
        return _core.queue_of_stream(where, handle, None)
    ordinal = where._place[1]
    if cupy := sys.modules.get("cupy"):
        stream = cupy.cuda.get_current_stream(ordinal)
        if stream.ptr == handle:
            return _core.queue_of_stream(where, handle, stream)
    torch = sys.modules.get("torch")
    if not torch or not torch.cuda.is_initialized():
        return None
    is_current = torch.cuda.current_stream(ordinal).cuda_stream == handle
    return _core.queue_of_stream(where, handle, None) if is_current else None


def _learn_libraries() -> None:
    for name in ("cupy", "torch"):
        if name in sys.modules:
            _learn(name)


@cache
def _learn(name: str) -> None:
    library = sys.modules[name]
    if name == "cupy" and not library.cuda.runtime.is_hip:
        _core.learn_cupy(library.ndarray, library.cuda.get_current_stream, _types.code_of)
    if name == "torch" and hasattr(library.Tensor, "__dlpack_c_exchange_api__"):
        _core.learn_torch(library.Tensor, library.Tensor.__dlpack_c_exchange_api__)


def _comes_from(array: object, *libraries: str) -> bool:
    return any(kind.__module__.partition(".")[0] in libraries for kind in type(array).__mro__)


def _from_dlpack(array: Any) -> HostArray | Strided:
    # Autograd would not notice a change, and JAX's arrays never change.
    needs_gradient = bool(getattr(array, "requires_grad", False))
    is_frozen = needs_gradient or _comes_from(array, "jax", "jaxlib")
    if needs_gradient:
        array = array.detach()

    place, ordinal = map(int, array.__dlpack_device__())
    queue = None
    if place != HOST and place not in _PINNED:
        queue = queue_on(_core.device_at(CUDA if place == _MANAGED else place, ordinal))
    stream = {"stream": queue.handle} if queue else {}
    try:
        capsule = array.__dlpack__(max_version=(1, 0), **stream)
    except TypeError:
        capsule = array.__dlpack__(**stream)
    code, address, shape, steps, is_read_only = _core.read_capsule(capsule)
    if is_read_only is None:  # DLPack could not say so before version 1
        is_read_only = not _comes_from(array, "torch", "cupy")
    is_read_only |= is_frozen

    if queue:
        return _guarded(
            _core.lend(queue, code, address, shape, steps, False, capsule), is_read_only
        )
    dtype = _types.storage_of(code)
    if 0 in shape:
        return HostArray(np.empty(shape, dtype), code)
    interface = {
        "version": 3,
        "typestr": dtype.str,
        "data": (address, is_read_only),
        "shape": tuple(shape),
        "strides": tuple(step * dtype.itemsize for step in steps),
    }
    return HostArray(
        np.asarray(SimpleNamespace(__array_interface__=interface, owner=capsule)), code
    )


def _from_cuda_interface(array: Any) -> Strided:
    interface = array.__cuda_array_interface__
    dtype, shape = np.dtype(interface["typestr"]), interface["shape"]
    if interface.get("mask") is not None or not dtype.isnative:
        raise UnsupportedError("the array has a mask, or another order of bytes than the device")
    strides = interface.get("strides") or [dtype.itemsize * step for step in dense_steps(shape)]
    if any(stride % dtype.itemsize for stride in strides):
        raise BadInputError("the array's strides are not whole cells")
    steps = [stride // dtype.itemsize for stride in strides]
    address, is_read_only = interface["data"]
    stream = interface.get("stream")

    def lend(where: Device) -> Strided:
        known = None if stream is None else find_stream(where, stream)
        queue = known or queue_on(where)
        cells = _core.lend(queue, _types.code_of(dtype), address, shape, steps, False, array)
        if known:
            cells._share()
        elif stream is not None:  # it may be destroyed at any time after this call
            _core.wrap_stream(where, stream, None).finish()
        return _guarded(cells, is_read_only, is_ordered=bool(known))

    # The interface does not say which GPU has the memory, but the others refuse it.
    try:
        return lend(device("cuda:0"))
    except BadInputError as error:
        refusal = error
    for index in range(1, sum(len(each.devices) for each in backends() if each.name == "cuda")):
        try:
            return lend(device(f"cuda:{index}"))
        except BadInputError:
            continue
    raise refusal


def _guarded(cells: Strided, is_read_only: bool, is_ordered: bool = False) -> Strided:
    """A change must be waited for, unless it is ordered with the stream of the array's owner."""
    if is_read_only:
        cells._protect()
    elif not is_ordered:
        cells._watch()
    return cells


def dense_steps(shape: tuple[int, ...]) -> list[int]:
    """The strides of C order, in cells."""
    steps = [1] * len(shape)
    for axis in range(len(shape) - 1, 0, -1):
        steps[axis - 1] = steps[axis] * shape[axis]
    return steps
