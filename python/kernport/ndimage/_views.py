"""Views of a device's memory with any number of axes, which merge to suit a kernel."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from .. import _core, _exchange, _types
from .._core import Strided

MOST_AXES = 4


@dataclass(frozen=True)
class View:
    """`base` gives the memory and the first cell. One that `is_private` overlaps no other."""

    base: Strided
    shape: tuple[int, ...]
    steps: tuple[int, ...]
    is_private: bool = False

    @staticmethod
    def of(cells: Strided, shape: tuple[int, ...], is_private: bool = False) -> "View":
        """If the shapes differ, `cells` has all the axes in one."""
        if cells.shape == shape:
            return View(cells, shape, cells._steps, is_private)
        steps = tuple(step * cells._steps[0] for step in _exchange.dense_steps(shape))
        return View(cells, shape, steps, is_private)

    @property
    def type(self) -> str:
        return _types.name_of(self.base._type)

    @property
    def is_dense(self) -> bool:
        return list(self.steps) == _exchange.dense_steps(self.shape)

    def scratch(self, cell: str | None = None) -> "View":
        """A new array of this shape."""
        code = _types.code_of(dtype_name(cell)) if cell else self.base._type
        queue = _core.current_queue() or self.base.queue
        return View.of(_core.allocate(queue, code, [math.prod(self.shape)]), self.shape, True)

    def rows(self) -> list["View"]:
        """Its slices along axis 0."""
        firsts = self.base._restride(self.shape[:1], self.steps[:1])
        row = replace(self, shape=self.shape[1:], steps=self.steps[1:])
        return [replace(row, base=firsts._slice([[at, 0, 0]])) for at in range(self.shape[0])]

    def merged(self, groups: Sequence[Sequence[int]]) -> Strided:
        shape = [math.prod(self.shape[axis] for axis in group) for group in groups]
        return self.base._restride(shape, [self.steps[g[-1]] if g else 1 for g in groups])

    def copy_from(self, other: "View") -> None:
        groups = groups_of([self, other], ())
        self.merged(groups)._copy_from(other.merged(groups))

    def may_overlap(self, other: "View") -> bool:
        if self.is_private or other.is_private:
            return False
        if not self.base._address:  # OpenCL's memory has no addresses to compare
            return True
        mine, theirs = self._bytes(), other._bytes()
        return mine.start < theirs.stop and theirs.start < mine.stop

    def _bytes(self) -> range:
        size, first = _types.storage_of(self.base._type).itemsize, self.base._address
        reaches = [(n - 1) * step * size for n, step in zip(self.shape, self.steps, strict=True)]
        below = sum(reach for reach in reaches if reach < 0)
        return range(first + below, first + sum(reaches) - below + size)


def dtype_name(cell: str) -> str:
    return _types._NUMPY_NAMES[cell]


def groups_of(views: Sequence[View], busy: Collection[int]) -> list[list[int]]:
    """Runs of axes that are one axis in every view. Each that is busy stays by itself."""
    groups: list[list[int]] = []
    for axis, extent in enumerate(views[0].shape):
        if extent == 1 and axis not in busy:
            continue
        before = groups[-1][-1] if groups else None
        if (
            before is not None
            and before not in busy
            and axis not in busy
            and all(view.steps[before] == extent * view.steps[axis] for view in views)
        ):
            groups[-1].append(axis)
        else:
            groups.append([axis])
    return groups or [[]]
