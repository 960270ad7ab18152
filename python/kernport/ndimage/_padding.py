"""What a kernel needs to loop over a large window: a padded input, and tables on the device.

A read at an index pays for its boundary rule with divisions. Padding pays once for each cell.
"""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import Device
from ..arrays import Array, array
from ..devices import device
from ..kernels import Kernel
from ._launch import MOST_KERNELS, Layout, launch
from ._views import View
from ._windows import Edges, Reader, busy_axes


@dataclass(frozen=True)
class Padded:
    """A dense copy that holds all that a window reaches, and which a kernel reads flat."""

    copy: View
    before: NDArray[np.int64]
    after: NDArray[np.int64]

    @staticmethod
    def of(source: View, edges: Edges, reads: NDArray[np.int64]) -> "Padded":
        before, after = -reads.min(axis=0, initial=0), reads.max(axis=0, initial=0)
        busy = busy_axes(reads)
        shape = tuple((before + source.shape + after).tolist())
        copy = replace(source, shape=shape).scratch(Reader.of(source.type, edges, (*busy,)).gives)

        def kernel_for(layout: Layout) -> Any:
            kernel = _padder(Reader.of(source.type, edges, layout))
            return partial(kernel, **_by_axis("depth", before, layout))

        launch(kernel_for, copy, {"cells": source}, busy, {"cval": edges.cval})
        return Padded(copy, before, after)

    def arguments(self, offsets: NDArray[np.int64], layout: Layout) -> dict[str, Any]:
        """For `loop_declarations`."""
        steps = (offsets + self.before) @ np.array(self.copy.steps, np.int64)
        padding = _by_axis("padding", self.before + self.after, layout)
        return {"cells": self.copy.base, "steps": table(steps), **padding}


def loop_declarations(cell: str, rank: int) -> str:
    """Offset number `tap` of a cell's window is `cells[corner() + steps[tap]]`."""
    corner = "index(0)"
    for axis in range(1, rank):
        corner = f"({corner}) * (extent({axis}) + padding{axis}) + index({axis})"
    lines = [f"param padding{axis} : i64 = 0" for axis in range(rank)]
    lines += [f"array cells : {cell}[?]", "array steps : i64[?]", f"function corner() = {corner}"]
    return "\n".join(lines)


def _by_axis(name: str, values: NDArray[np.int64], layout: Layout) -> dict[str, int]:
    return {f"{name}{at}": int(values[axis]) for at, axis in enumerate(layout) if axis is not None}


def table(values: NDArray[Any]) -> Array:
    """On the current device. An upload waits, so the latest few are kept."""
    return _uploaded(values.tobytes(), values.dtype.str, device())


@lru_cache(16)
def _uploaded(data: bytes, dtype: str, where: Device) -> Array:
    return array(np.frombuffer(data, dtype), device=where)


@lru_cache(MOST_KERNELS)
def _padder(reader: Reader) -> Kernel:
    axes = range(len(reader.rules))
    places = [f"index({axis}) - depth{axis}" for axis in axes]
    lines = [
        f"field result : {reader.gives}[{len(axes)}]",
        f"array cells : {reader.cell}[{', '.join('?' * len(axes))}]",
        *(f"param depth{axis} : i64 = 0" for axis in axes),
        *reader.boundaries(),
        f"kernel pad {{ result = {reader.at(places)} }}",
    ]
    return Kernel("\n".join(lines))
