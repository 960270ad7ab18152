"""Arrays on a device, and their exchange with other libraries."""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core, _exchange, _types
from ._core import Device, Queue, Strided
from ._exchange import HostArray
from .devices import DeviceLike, queue_on
from .errors import BadInputError, UnsupportedError

ShapeLike = int | Sequence[int]


class Array(Strided):
    """A strided view of a device's memory, with up to five axes.

    Work on it does not wait. It comes after all earlier work on the same memory, in any queue.
    """

    __slots__ = ()

    @property
    def dtype(self) -> np.dtype[Any]:
        return _types.dtype_of(self._type)

    @property
    def strides(self) -> tuple[int, ...]:
        """In bytes, as NumPy's."""
        return tuple(step * _types.storage_of(self._type).itemsize for step in self._steps)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def device(self) -> Device:
        return self.queue.device

    @property
    def is_contiguous(self) -> bool:
        """Whether its cells lie side by side, in C order."""
        dense = _exchange.dense_steps(self.shape)
        pairs = zip(self.shape, self._steps, dense, strict=True)
        return self.size == 0 or all(extent == 1 or a == b for extent, a, b in pairs)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array of no axes has no length")
        return self.shape[0]

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __float__(self) -> float:
        return float(self.numpy())

    def __int__(self) -> int:
        return int(self.numpy())

    def __eq__(self, other: object) -> bool:
        # Python would compare the objects, so `a[0] == 1` would always be false.
        if isinstance(other, int | float) or _exchange.is_array(other):
            raise TypeError("an Array has no comparisons: compare its numpy(), or use a kernel")
        return NotImplemented

    __hash__ = Strided.__hash__

    def __repr__(self) -> str:
        cell = _types.name_of(self._type)
        return f"<kernport.Array {cell}{list(self.shape)} on {self.device.backend}>"

    # Views

    @property
    def T(self) -> "Array":
        return self.transpose()

    def transpose(self, *order: ShapeLike) -> "Array":
        axes = _numbers(order)
        if any(not -self.ndim <= axis < self.ndim for axis in axes):
            raise BadInputError(f"{axes} are not axes of an array that has {self.ndim}")
        return Array(self._transpose([axis % self.ndim for axis in axes]))

    def reshape(self, *shape: ShapeLike) -> "Array":
        """A view, so the array must be contiguous. One extent may be -1."""
        extents = np.broadcast_to(np.False_, self.shape).reshape(_numbers(shape)).shape
        if not self.is_contiguous:
            raise BadInputError("only a contiguous array can be reshaped: copy it first")
        return Array(self._restride(extents, _exchange.dense_steps(extents)))

    def broadcast_to(self, shape: ShapeLike) -> "Array":
        """A read-only view that repeats its cells, by NumPy's rules."""
        extents = np.broadcast_to(np.broadcast_to(np.False_, self.shape), shape).shape
        steps = [0 if n == 1 else step for n, step in zip(self.shape, self._steps, strict=True)]
        view = Array(self._restride(extents, [0] * (len(extents) - self.ndim) + steps))
        view._protect()
        return view

    def __getitem__(self, key: Any) -> "Array":
        """A view, by integers, slices, `...` and None."""
        items = list(key) if isinstance(key, tuple) else [key]
        spare = self.ndim - sum(item is not None and item is not ... for item in items)
        dots = [at for at, item in enumerate(items) if item is ...]
        if spare < 0 or len(dots) > 1:
            raise IndexError(f"{key!r} does not index an array of {self.ndim} axes")
        if dots:
            items[dots[0] : dots[0] + 1] = [slice(None)] * spare
        picks = [item for item in items if item is not None]
        view = self._slice([_triple(*pair) for pair in zip(picks, self.shape, strict=False)])

        shape, steps = list(view.shape), list(view._steps)
        kept = [item for item in items if item is None or isinstance(item, slice)]
        for axis in (at for at, item in enumerate(kept) if item is None):
            shape.insert(axis, 1)
            steps.insert(axis, 0)
        return Array(view if len(picks) == len(items) else view._restride(shape, steps))

    # Copies

    def __setitem__(self, key: Any, value: Any) -> None:
        """From a number, or from any array that broadcasts. One on a GPU needs the same dtype."""
        target = self[key]
        if isinstance(value, int | float | np.generic):
            target.fill(value)
            return
        source = _exchange.describe(value)
        if isinstance(source, HostArray) and source.type != self._type:
            value = converted(value, source.values, self.dtype)
        with _core.current_queue() or self.queue:
            target._copy_from(asarray(value, device=self.device).broadcast_to(target.shape))

    def copy(self) -> "Array":
        """A contiguous one on the same device."""
        fresh = Array(_core.allocate(_core.current_queue() or self.queue, self._type, self.shape))
        fresh._copy_from(self)
        return fresh

    def numpy(self) -> NDArray[Any]:
        """A copy on the host. It waits."""
        return self._on_host().cells.view(self.dtype)

    def _on_host(self) -> HostArray:
        host = HostArray(np.empty(self.shape, _types.storage_of(self._type)), self._type)
        self._download(host.address)
        return host

    # Exchange

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if not copy and self._is_on_host and self._type != _types.BF16:
            return np.asarray(np.from_dlpack(self), dtype, copy=copy)
        if copy is False:
            raise BadInputError(f"NumPy cannot share the memory of {self!r}")
        return np.asarray(self.numpy(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_exchange.HOST, 0) if self._is_on_host else self.device._place

    def __dlpack__(
        self,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        place = self.__dlpack_device__()
        if dl_device is not None and tuple(dl_device) != place:
            if copy is False or dl_device[0] != _exchange.HOST:
                raise BufferError(f"{self!r} cannot go to DLPack's device {dl_device} in this way")
            return self.numpy().__dlpack__(max_version=max_version)
        if place[0] not in (_exchange.HOST, _exchange.CUDA, _exchange.ROCM):
            raise BufferError(f"no other library can share the memory of {self!r}: use numpy()")
        array = self.copy() if copy else self
        is_versioned = max_version is not None and max_version[0] >= 1
        if array.is_read_only and not is_versioned:
            raise BufferError("the array is read-only, which DLPack cannot say before version 1")

        if place[0] == _exchange.CUDA and stream != -1:
            array._export_to(_exchange.find_stream(self.device, stream or 1))
        elif stream != -1:
            array._export_to(None)
        return _core.export_capsule(array, is_versioned, bool(copy))

    def _export_to(self, stream: Queue | None) -> None:
        if stream:
            self._lend_to(stream)
        else:
            self.queue.finish()
            self._watch()

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self.device._place[0] != _exchange.CUDA or self._type == _types.BF16:
            raise AttributeError(f"{self!r} has no __cuda_array_interface__")
        self._export_to(self.queue)
        return {
            "version": 3,
            "typestr": self.dtype.str,
            "data": (self._address if self.size else 0, self.is_read_only),
            "shape": self.shape,
            "strides": None if self.is_contiguous else self.strides,
            "stream": self.queue.handle,
        }


def converted(value: Any, cells: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """The cells of a value, in a dtype of the same kind. Python's integers need only fit."""
    if isinstance(value, int | list | tuple) and cells.dtype.kind in "iu":
        return np.asarray(cells.tolist(), dtype)
    return cells.astype(dtype, casting="same_kind", copy=False)


def _numbers(given: tuple[Any, ...]) -> tuple[int, ...]:
    """Of `f(2, 3)` or of `f((2, 3))`."""
    is_sequence = len(given) == 1 and np.ndim(given[0]) == 1
    return tuple(map(operator.index, given[0] if is_sequence else given))


def _triple(item: Any, extent: int) -> list[int]:
    """As a kernport_slice."""
    if isinstance(item, slice):
        cells = range(extent)[item]
        if len(cells) < 2:  # whatever its step
            return [cells[0], cells[0] + 1, 1] if cells else [0, 0, 1]
        return [cells.start, cells.stop if cells.stop >= 0 else -(2**63), cells.step]
    if isinstance(item, bool) or np.ndim(item) > 0:
        raise IndexError("only integers, slices, ... and None index an Array")
    index = operator.index(item)
    if not -extent <= index < extent:
        raise IndexError(f"index {index} is out of range for an axis of {extent} cells")
    return [index % extent, 0, 0]


def empty(shape: ShapeLike, dtype: DTypeLike = float, *, device: DeviceLike = None) -> Array:
    """A new array in C order, which holds anything."""
    extents = [operator.index(extent) for extent in np.atleast_1d(np.asarray(shape, object))]
    return Array(_core.allocate(queue_on(device), _types.code_of(dtype), extents))


def full(
    shape: ShapeLike, value: float, dtype: DTypeLike = float, *, device: DeviceLike = None
) -> Array:
    fresh = empty(shape, dtype, device=device)
    fresh.fill(value)
    return fresh


def zeros(shape: ShapeLike, dtype: DTypeLike = float, *, device: DeviceLike = None) -> Array:
    return full(shape, 0, dtype, device=device)


def ones(shape: ShapeLike, dtype: DTypeLike = float, *, device: DeviceLike = None) -> Array:
    return full(shape, 1, dtype, device=device)


def asarray(source: Any, *, device: DeviceLike = None, copy: bool | None = None) -> Array:
    """Any library's array as ours. It shares the memory if it can, unless `copy` is true.

    One that is on a device stays there, unless another is named. With `copy=False` it is an error
    if the memory cannot be shared.
    """
    found = _exchange.describe(source)
    if isinstance(found, Strided):
        ours = found if isinstance(found, Array) else Array(found)
        if device is None or queue_on(device).device == ours.device:
            return ours.copy() if copy else ours
        if copy is False:
            raise UnsupportedError(f"{ours!r} needs a copy to reach another device")
        return upload(ours._on_host(), queue_on(device))

    queue = queue_on(device)
    if not copy and (lent := lend(found, queue)) is not None:
        return lent
    if copy is False:
        why = (
            "its cells are not aligned, or have another order of bytes"
            if queue.device.reaches_host
            else "copy it with kernport.array, or choose the device 'cpu'"
        )
        raise UnsupportedError(
            f"{queue.device.name} cannot work on this memory of the host's: {why}"
        )
    return upload(found, queue)


def array(source: Any, *, device: DeviceLike = None) -> Array:
    """A copy of any library's array, or of nested lists."""
    return asarray(source, device=device, copy=True)


def lend(host: HostArray, queue: Queue) -> Array | None:
    if not queue.device.reaches_host or not host.can_be_lent:
        return None
    cells = host.cells
    steps = [stride // cells.itemsize for stride in cells.strides]
    lent = Array(_core.lend(queue, host.type, host.address, cells.shape, steps, True, cells))
    if not cells.flags.writeable:
        lent._protect()
    return lent


def upload(host: HostArray, queue: Queue) -> Array:
    dense = np.asarray(host.cells, host.cells.dtype.newbyteorder("="), order="C")
    fresh = Array(_core.allocate(queue, host.type, dense.shape))
    with queue:
        fresh._upload(_exchange.address_of(dense))
    return fresh
