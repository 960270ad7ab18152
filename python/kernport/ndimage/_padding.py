"""What a kernel needs to loop over a large window: a padded input, and tables on the device.

A read at an index pays for its boundary rule with divisions. Padding pays once for each cell.
"""

from dataclasses import replace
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


def padded(source: View, edges: Edges, offsets: NDArray[np.int64]) -> tuple[View, Any]:
    """A copy that holds all that the offsets reach, and the place of the source's first cell."""
    before, after = -offsets.min(axis=0, initial=0), offsets.max(axis=0, initial=0)
    busy = busy_axes(offsets)
    shape = tuple((before + source.shape + after).tolist())
    cell = Reader.of(source.type, edges, tuple(busy)).gives
    copy = replace(source, shape=shape).scratch(cell)

    def kernel_for(layout: Layout) -> Any:
        depths = {f"depth{at}": before[axis] for at, axis in enumerate(layout) if axis is not None}
        return partial(_padder(Reader.of(source.type, edges, layout)), **depths)

    launch(kernel_for, copy, {"cells": source}, busy, {"cval": edges.cval})
    return copy, before


def loop_declarations(cell: str, rank: int) -> list[str]:
    return [f"array cells : {cell}[{', '.join('?' * rank)}]", f"array offsets : i32[?, {rank}]"]


def loop_read(is_busy: tuple[bool, ...], offset: str) -> str:
    """Of the padded `cells`. In `offset`, {} stands for the axis."""
    places = (
        f"index({axis}) + {offset.replace('{}', str(axis))}" if moves else f"index({axis})"
        for axis, moves in enumerate(is_busy)
    )
    return f"cells[{', '.join(places)}]"


def table(values: NDArray[Any]) -> Array:
    """On the current device. An upload waits, so the latest few are kept."""
    return _uploaded(values.tobytes(), values.dtype.str, values.shape, device())


@lru_cache(16)
def _uploaded(data: bytes, dtype: str, shape: tuple[int, ...], where: Device) -> Array:
    return array(np.frombuffer(data, dtype).reshape(shape), device=where)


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
