"""Differences over three cells: the Laplacian, and Sobel's and Prewitt's edge filters."""

from functools import lru_cache
from typing import Any

import numpy as np

from ..kernels import Kernel
from ._arguments import Axes, Modes, axes_of, axis_of, real, rules_of
from ._call import Operand, run, run_passes
from ._casts import convert, truncated
from ._correlation import line_pass
from ._launch import MOST_KERNELS, Layout, launch
from ._views import View
from ._windows import Edges, Reader


def laplace(
    input: Any, output: Any = None, mode: Modes = "reflect", cval: float = 0.0, *, axes: Axes = None
) -> Any:
    """The sum of the second differences along the axes."""
    cells = Operand("input", input)
    chosen = axes_of(axes, cells.rank)
    rules = dict(zip(chosen, rules_of(mode, len(chosen)), strict=True))
    edges = Edges(tuple(rules.get(axis, "") for axis in range(cells.rank)), real("cval", cval))

    def work(source: View, target: View) -> None:
        def kernel_for(layout: Layout) -> Kernel:
            reader = Reader.of(source.type, edges, layout)
            return _laplacian(reader, target.type, tuple(map(layout.index, chosen)))

        launch(kernel_for, target, {"cells": source}, chosen, {"cval": edges.cval})

    return run(work if chosen else convert, cells, output)


def sobel(
    input: Any, axis: int = -1, output: Any = None, mode: Modes = "reflect", cval: float = 0.0
) -> Any:
    """A central difference along `axis`, smoothed by 1 2 1 along each other."""
    return _smoothed_difference([1, 2, 1], input, axis, output, mode, cval)


def prewitt(
    input: Any, axis: int = -1, output: Any = None, mode: Modes = "reflect", cval: float = 0.0
) -> Any:
    """A central difference along `axis`, smoothed by 1 1 1 along each other."""
    return _smoothed_difference([1, 1, 1], input, axis, output, mode, cval)


def _smoothed_difference(
    smoothing: list[int], input: Any, axis: int, output: Any, mode: Modes, cval: float
) -> Any:
    cells = Operand("input", input)
    along, rules = axis_of(axis, cells.rank), rules_of(mode, cells.rank)
    lines = {along: [-1, 0, 1]} | {at: smoothing for at in range(cells.rank) if at != along}
    passes = [
        line_pass(np.array(weights, np.float64), at, cells.rank, rules[at], cval)
        for at, weights in lines.items()
    ]
    return run_passes(passes, cells, output)


@lru_cache(MOST_KERNELS)
def _laplacian(reader: Reader, result: str, axes: tuple[int, ...]) -> Kernel:
    """One sweep, which rounds as SciPy's several do: each axis's term, and then each sum."""
    lines = [*reader.declarations(result=result), "kernel laplace {"]
    for axis in axes:
        before, after = (
            reader.near(tuple(by * (at == axis) for at in range(len(reader.rules))))
            for by in (-1, 1)
        )
        lines.append(f"  let d{axis} = f64(cells) * -2 + (f64({before}) + f64({after}))")
    first, *later = (truncated(f"d{axis}", result) for axis in axes)
    lines += [f"  var total : {result} = {first}", *(f"  total += {term}" for term in later)]
    return Kernel("\n".join([*lines, "  result = total", "}"]))
