"""Windows: the cells that a filter reads around each cell, and the text that reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInputError
from ._arguments import integer, integers
from ._casts import holds, truncated
from ._launch import Layout

Offset = tuple[int, ...]

_FARTHEST_OFFSET = 1024  # that the language takes


@dataclass(frozen=True)
class Edges:
    """A rule for each axis. With `cuts_cval`, that value is first cast to the input's type."""

    rules: tuple[str, ...]
    cval: float
    cuts_cval: bool = False


@dataclass(frozen=True)
class Reader:
    """Reads `cells`. One that `is_wide` has a `cval` that their type cannot hold."""

    cell: str
    rules: tuple[str | None, ...]
    is_wide: bool

    @staticmethod
    def of(cell: str, edges: Edges, layout: Layout) -> "Reader":
        rules = tuple(None if axis is None else edges.rules[axis] for axis in layout)
        is_wide = "constant" in rules and not edges.cuts_cval and not holds(cell, edges.cval)
        return Reader(cell, rules, is_wide)

    @property
    def gives(self) -> str:
        return "f64" if self.is_wide else self.cell

    def declarations(self, **other_fields: str) -> list[str]:
        fields = {"cells": self.cell, **other_fields}
        lines = [f"field {name} : {cell}[{len(self.rules)}]" for name, cell in fields.items()]
        return lines + self.boundaries()

    def boundaries(self) -> list[str]:
        lines = ["param cval : f64 = 0"]
        constant = "nearest" if self.is_wide else f"constant({truncated('cval', self.cell)})"
        for axis, rule in enumerate(self.rules):
            if rule:
                lines.append(f"boundary cells axis {axis} = {rule.replace('constant', constant)}")
        return lines

    def near(self, offset: Offset) -> str:
        places = {axis: f"index({axis}) + {by}" for axis, by in enumerate(offset) if by}
        return self._or_cval(f"cells[{', '.join(map(str, offset))}]", places)

    def at(self, places: Sequence[str]) -> str:
        return self._or_cval(f"at(cells, {', '.join(places)})", dict(enumerate(places)))

    def _or_cval(self, read: str, places: dict[int, str]) -> str:
        if not self.is_wide:
            return read
        tests = [
            f"0 <= {place} < extent(cells, {axis})"
            for axis, place in places.items()
            if self.rules[axis] == "constant"
        ]
        return f"select({' and '.join(tests)}, f64({read}), cval)" if tests else f"f64({read})"


def first_offset(size: int, origin: int) -> int:
    """Where a window of this size begins."""
    if not 0 <= size // 2 + origin < size:
        raise BadInputError(f"'origin' lies outside the window of {size} cells")
    return -(size // 2) - origin


def turned_origin(size: int, origin: int) -> int:
    """That of the same window when it is reversed."""
    return -origin - (size + 1) % 2


def line_offsets(size: int, origin: int, axis: int, rank: int) -> NDArray[np.int64]:
    if integer("size", size) < 1:
        raise BadInputError(f"'size' must be at least 1, but is {size}")
    offsets = np.zeros((size, rank), np.int64)
    offsets[:, axis] = np.arange(size) + first_offset(int(size), integer("origin", origin))
    return offsets


def spread(
    name: str, window: NDArray[Any], origin: Any, axes: list[int], rank: int
) -> tuple[NDArray[Any], list[int]]:
    """A window and its origins on all the input's axes. As in SciPy, it is never transposed."""
    if window.ndim != len(axes) or window.size == 0:
        raise BadInputError(
            f"'{name}' needs {len(axes)} axes and some cells, but has the shape {window.shape}"
        )
    origins = integers("origin", origin, len(axes))
    if len(axes) == rank:
        return window, origins
    by_axis = dict(zip(axes, origins, strict=True))
    idle = tuple(axis for axis in range(rank) if axis not in by_axis)
    return np.expand_dims(window, idle), [by_axis.get(axis, 0) for axis in range(rank)]


def marked_offsets(marks: NDArray[np.bool_], origins: list[int]) -> NDArray[np.int64]:
    """A row for each cell that is marked, in C order."""
    corner = [first_offset(*pair) for pair in zip(marks.shape, origins, strict=True)]
    return np.argwhere(marks) + np.array(corner, np.int64)


def can_unroll(offsets: NDArray[np.int64], most: int) -> bool:
    return len(offsets) <= most and bool(np.abs(offsets).max(initial=0) <= _FARTHEST_OFFSET)


def busy_axes(offsets: NDArray[np.int64]) -> list[int]:
    return [int(axis) for axis in np.flatnonzero(offsets.any(axis=0))]


def laid_out(offsets: NDArray[np.int64], layout: Layout) -> tuple[Offset, ...]:
    """On a kernel's axes."""
    zeros = [0] * len(offsets)
    columns = [zeros if axis is None else offsets[:, axis].tolist() for axis in layout]
    return tuple(zip(*columns, strict=True))
