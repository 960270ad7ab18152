"""Simulations: a program with a shape, a device and the data of its fields."""

import operator
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _exchange, _types, devices
from ._core import Device, Strided
from .arrays import Array, ShapeLike, asarray, converted
from .devices import DeviceLike
from .errors import BadInputError
from .program import Field, ProgramLike, as_program

Progress = Callable[[int, int], object]
PathLike = str | os.PathLike[str]
_SHAPED_BY_DATA = 2


class Simulation:
    """Runs a program's `init`, `step` and `finish`, with several steps in a sweep where that pays.

    `arrays` are bound to the fields of their names, and can tell the shape and the device. Every
    call returns when its work has ended. `fuse` is the steps in a sweep: 0 is as many as pays.
    """

    def __init__(
        self,
        program: ProgramLike,
        shape: ShapeLike | None = None,
        *,
        arrays: Mapping[str, Any] | None = None,
        device: DeviceLike = None,
        schedule: str = "",
        fuse: int = 0,
    ) -> None:
        self.program = as_program(program)
        found = {name: _exchange.describe(array) for name, array in (arrays or {}).items()}
        for name, each in found.items():
            if shape is None and not self._field(name).has_own_shape:
                cells = each if isinstance(each, Strided) else each.cells
                shape = cells.shape[: self._field(name).rank]
            if device is None and isinstance(each, Strided):
                device = each.queue.device
        if shape is None:
            raise BadInputError("a simulation needs a shape, or an array that has it")
        chosen = devices.device(device) if device or _core.current_queue() else None
        self.shape = tuple(map(operator.index, np.atleast_1d(np.asarray(shape, object))))
        self._running = _core.Running(self.program._parsed, self.shape, chosen, schedule, fuse)
        self._queue = _core.Queue(self.device)
        self._running.use_queue(self._queue)
        self._bound: dict[str, tuple[Any, Array]] = {}
        self._lock = threading.Lock()
        self.bind(**(arrays or {}))

    @property
    def device(self) -> Device:
        return self._running.device

    @property
    def iteration(self) -> int:
        """How many steps have finished."""
        return self._running.iteration

    @property
    def has_ended(self) -> bool:
        """Whether the condition of `step until` held when it was last tested."""
        return self._running.has_ended

    def __repr__(self) -> str:
        return f"<kernport.Simulation {self.shape} on {self.device.backend}, step {self.iteration}>"

    def _repr_html_(self) -> str:
        return self.program._repr_html_(self.device)

    # Data

    def bind(self, /, **arrays: Any) -> None:
        """Makes each array the field of its name, with no copy, or fails.

        Between calls it holds that field, however many swaps there were.
        """
        with self._in_use():
            for name, array in arrays.items():
                if not isinstance(array, Strided) and not _exchange.is_array(array):
                    raise TypeError(f"'{name}' must be an array, but is {type(array).__name__}")
                ours = asarray(array, device=self.device, copy=False)
                if ours.is_read_only and self._field(name).is_changed:
                    raise BadInputError(f"the program changes '{name}', but its array is read-only")
                self._running.bind(name, ours)
                self._bound[name] = (array, ours)

    def __getitem__(self, name: str) -> Any:
        """A copy of a field or a record, as a NumPy array, or the value of a scalar."""
        with self._in_use():
            if name in self.program.records:
                code, rows, columns = self._running.describe_record(name)
                cells = np.empty((rows, columns) if columns else rows, _types.dtype_of(code))
                self._running.read_record(name, code, _exchange.address_of(cells), cells.size)
                return cells
            if self._is_scalar(name):
                return self._running.get(name)
            field = self._field(name)
            cells = np.empty(self._shape_of(field), field.dtype)
            self._running.read(name, field._type, _exchange.address_of(cells), cells.size)
            return cells

    def __setitem__(self, name: str, value: Any) -> None:
        """Sets a parameter or a state, or copies into a field, as NumPy would broadcast."""
        with self._in_use():
            if self._is_scalar(name):
                self._running.set(name, value)
                return
            field = self._writable(name)
            cells = converted(value, _on_host(value), field.dtype)
            if field._shaping == _SHAPED_BY_DATA and cells.ndim >= field.rank:
                self._running.reshape(name, cells.shape[: field.rank])
            dense = np.ascontiguousarray(np.broadcast_to(cells, self._shape_of(field)))
            self._running.write(name, field._type, _exchange.address_of(dense), dense.size)

    def load(self, name: str, path: PathLike) -> None:
        """A field from a .npy or .png file."""
        with self._in_use():
            self._running.load(self._writable(name).name, os.fsencode(path))

    def save(self, name: str, path: PathLike) -> None:
        """A field as .npy, .vti or .png, or a record as .npy or .csv."""
        with self._in_use():
            self._running.save(name, os.fsencode(path))

    def checkpoint(self, directory: PathLike) -> None:
        """Saves all the state. However that fails, the directory keeps a whole checkpoint."""
        with self._in_use():
            self._running.checkpoint(os.fsencode(directory))

    def restore(self, directory: PathLike) -> None:
        with self._in_use():
            for name in self._bound:
                self._writable(name)
            self._running.restore(os.fsencode(directory))

    # Running

    def run(self, steps: int, progress: Progress | None = None) -> None:
        """Runs `init` if it has not run yet, then `step` that many times, then `finish`.

        `progress(done, total)` is called about ten times a second. An exception from it, or Ctrl-C,
        ends the run, and a later one goes on from `iteration`.
        """
        with self._in_use():
            self._running.run(_counted(steps), True, progress)

    def advance(self, steps: int, progress: Progress | None = None) -> None:
        """The same without `finish`."""
        with self._in_use():
            self._running.run(_counted(steps), False, progress)

    def call(self, kernel: str) -> None:
        """Runs one kernel on the fields as they are."""
        with self._in_use():
            self._running.call(kernel)

    def tune(self, seconds: float = 0) -> None:
        """Finds and remembers the fastest schedules. 0 seconds is 5 on a GPU and 10 on a CPU."""
        with self._in_use():
            self._running.tune(seconds)

    def explain(self, steps: int = 1000) -> str:
        """How a run of that many steps would go, and why."""
        with self._in_use():
            return self._running.explain(_counted(steps))

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        if (queue := _core.current_queue()) and queue._is_recording:
            raise BadInputError("a simulation waits for its work, so a graph cannot record it")
        if not self._lock.acquire(blocking=False):
            raise BadInputError("the simulation is in use, by another thread or by its own run")
        try:
            for theirs, ours in self._bound.values():
                # Another library may have queued more work since, or have changed its stream.
                found = _exchange.describe(theirs)
                self._queue.wait((found if isinstance(found, Strided) else ours).queue.event())
            yield
        finally:
            self._lock.release()

    def _is_scalar(self, name: str) -> bool:
        return name in (*self.program.parameters, *self.program.states, *self.program.reductions)

    def _field(self, name: str) -> Field:
        if name not in self.program.fields:
            fields = ", ".join(self.program.fields)
            raise BadInputError(f"the program has no field {name!r}, but only {fields}")
        return self.program.fields[name]

    def _writable(self, name: str) -> Field:
        if name in self._bound and self._bound[name][1].is_read_only:
            raise BadInputError(f"'{name}' is bound to an array that is read-only")
        return self._field(name)

    def _shape_of(self, field: Field) -> tuple[int, ...]:
        components = [field.components] if field.components else []
        return (*self._running.shape_of(field.name), *components)


def _on_host(value: Any) -> NDArray[Any]:
    found = _exchange.describe(value)
    return Array(found).numpy() if isinstance(found, Strided) else found.values


def _counted(steps: int) -> int:
    if not 0 <= steps < 2**64 or steps != int(steps):
        raise BadInputError(f"steps are counted by a natural number, and not by {steps}")
    return int(steps)
