"""The stencils of workloads/, read from the files that kernport runs."""

import functools
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

NAMES = ("2d5pt", "3d7pt", "3d27pt", "3d25pt")
CASES = [f"{name}-{cell}" for name in NAMES for cell in ("f32", "f64")]

Offset = tuple[int, ...]


def total(terms: Iterable[Any]) -> Any:
    """Unlike `sum`, it spends no addition on a zero."""
    return functools.reduce(operator.add, terms)


class Stencil:
    def __init__(self, case: str) -> None:
        name, cell = case.split("-")
        file = Path(__file__).parents[1] / "workloads" / f"{name}.kern"
        self.text = file.read_text(encoding="utf-8").replace("f64", cell)
        self.rank = int(name[0])
        # Each weight, with the neighbours that it multiplies.
        self.shells: list[tuple[float, list[Offset]]] = []
        for weight, reads in re.findall(r"(\d\.\d+) \* (u|\([^)]*\))", self.text):
            offsets = [tuple(map(int, at.split(","))) for at in re.findall(r"\[(.*?)\]", reads)]
            self.shells.append((float(weight), offsets or [(0,) * self.rank]))
        self.radius = max(max(offset) for _, offsets in self.shells for offset in offsets)

    def combine(self, read: Callable[[Offset], Any]) -> Any:
        return total([weight * total([read(at) for at in shell]) for weight, shell in self.shells])

    def window(self, array: Any, offset: Sequence[int] = (0, 0, 0)) -> Any:
        """The inner cells, shifted."""
        r = self.radius
        along = range(self.rank)
        return array[tuple(slice(r + offset[i], array.shape[i] - r + offset[i]) for i in along)]

    def apply(self, array: Any) -> Any:
        """The next values of the inner cells."""
        return self.combine(lambda offset: self.window(array, offset))
