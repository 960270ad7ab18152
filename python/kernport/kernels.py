"""Kernels as functions of any library's arrays."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from . import _core, devices
from ._core import Device
from ._staging import staged
from .devices import DeviceLike
from .errors import BadInputError
from .program import ProgramLike, as_program

_WRITES = 2


class Kernel(_core.Caller):
    """One kernel of a program, which needs no `name` if there is no other.

    Call it with an array for each field that it uses, by name or in the order of the text, and with
    parameters by name. Those in `required` have no default. It returns a dict of its reductions, or
    else None, and then does not wait for arrays that are on a device.
    """

    def __init__(
        self,
        program: ProgramLike,
        name: str | None = None,
        *,
        device: DeviceLike = None,
        schedule: str = "",
        required: Collection[str] = (),
    ) -> None:
        self.program = program = as_program(program)
        if name is None and len(program.kernels) == 1:
            name = program.kernels[0]
        if name not in program.kernels:
            names = ", ".join(program.kernels) or "it has none"
            raise BadInputError(f"name one of the program's kernels, and not {name!r}: {names}")
        if unknown := set(required) - set(program.parameters):
            raise BadInputError(f"the program has no parameter {min(unknown)!r}")
        self.name: str = name
        self.device = None if device is None else devices.device(device)
        self.schedule = schedule
        index = program.kernels.index(name)
        uses = dict(zip(program.fields, program._parsed.uses(index), strict=True))
        self.fields = tuple(field for field, use in uses.items() if use)
        self.written = tuple(field for field, use in uses.items() if use & _WRITES)
        super().__init__(program._parsed, index, self.device, schedule, list(required))

    def source(self, backend: Device | str | None = None) -> str:
        """What is generated for its program."""
        return self.program.source(backend or self.device, self.schedule)

    def __repr__(self) -> str:
        return f"<kernport.Kernel {self.name}({', '.join(self.fields)})>"

    def _repr_html_(self) -> str:
        return self.program._repr_html_(self.device, self.schedule)

    def _call_converted(self, given: dict[str, Any]) -> Any:
        arrays = {name: value for name, value in given.items() if name in self.program.fields}
        with staged(arrays, set(self.written), self.device) as ours:
            return self(**given | ours)


class RawKernel(_core.RawCaller):
    """A kernel in the backend's own language: CUDA C++, OpenCL C, or C for `cpu`.

    Call it with the number of groups, the items in each, and its arguments. An array is passed as
    the place of its first cell, and a value as a NumPy scalar or as bytes. Arrays count as written,
    but for the arguments whose positions are in `const`.
    """

    def __init__(
        self,
        source: str,
        name: str,
        *,
        device: DeviceLike = None,
        options: Sequence[str] = (),
        const: Collection[int] = (),
    ) -> None:
        if isinstance(options, str):
            raise TypeError("options are a list, with one word in each")
        self.name, self.device, self.const = name, devices.device(device), frozenset(const)
        super().__init__(self.device, source, name, options, list(const))

    def __repr__(self) -> str:
        return f"<kernport.RawKernel {self.name} on {self.device.backend}>"

    def _call_converted(
        self, groups: Any, items: Any, values: tuple[Any, ...], shared: int
    ) -> None:
        names = [f"argument {at}" for at in range(len(values))]
        arrays = {}
        for name, value in zip(names, values, strict=True):
            if isinstance(value, np.generic | bytes):
                continue
            if isinstance(value, int | float):
                raise TypeError(f"{name} has no size: pass a scalar such as numpy.int32({value})")
            arrays[name] = value
        written = set(arrays) - {f"argument {at}" for at in self.const}
        with staged(arrays, written, self.device, is_raw=True) as ours:
            self(groups, items, *map(ours.get, names, values), shared_bytes=shared)
