"""Kernels that combine the cells of a window one after another.

A small window is unrolled, so that reads share vectors and registers. So is a larger sum, in
several passes. Any other is a loop over a table. In none are the weights part of the text.
"""

import math
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..devices import device
from ..kernels import Kernel
from ._launch import MOST_KERNELS, Layout, launch
from ._padding import Padded, loop_declarations, table
from ._views import View
from ._windows import Edges, Offset, Reader, busy_axes, can_unroll, laid_out

# That many weights fit the 1,024 bytes of arguments that every OpenCL device takes.
MOST_UNROLLED = 81
_READS_OF_A_PASS = 50
_MOST_PASSES = 8


@dataclass(frozen=True)
class Fold:
    """Expressions for `total` at the first offset and at each later one, then the statements that
    store it.

    In them {x} is the cell, {w} its weight, and {y} the cell opposite it about the first offset.
    `count` is the number of offsets.
    """

    first: str
    later: str
    store: str
    is_f64: bool = False  # `total` is, and the store reads no other field


def fold(
    how: Fold,
    offsets: NDArray[np.int64],
    weights: NDArray[np.float64] | None,
    edges: Edges,
    source: View,
    target: View,
    **others: View,
) -> Any:
    """Gives the reductions of `how.store`, which may read `others` but not the source."""
    fields = tuple((name, view.type) for name, view in {"result": target, **others}.items())
    is_weighted, reads = weights is not None, offsets
    if "{y}" in how.later:
        reads = np.concatenate([offsets, 2 * offsets[0] - offsets[1:]])

    passes = math.ceil(len(reads) / _READS_OF_A_PASS)
    if can_unroll(reads, MOST_UNROLLED):
        values: dict[str, Any] = {"cval": edges.cval}
        others["cells"] = source
        if weights is not None:
            values |= {f"w{at}": weight for at, weight in enumerate(weights.tolist())}

        def kernel_for(layout: Layout) -> Any:
            reader = Reader.of(source.type, edges, layout)
            schedule = _gpu_schedule(how, laid_out(reads, layout)) if device().is_gpu else ""
            return _unrolled(how, reader, fields, laid_out(offsets, layout), is_weighted, schedule)
    elif how.is_f64 and 1 < passes <= _MOST_PASSES and can_unroll(reads, len(reads)):
        return _fold_in_passes(how, passes, offsets, weights, edges, source, target)
    else:
        values = {} if weights is None else {"weights": table(weights)}
        padded = Padded.of(source, edges, reads)

        def kernel_for(layout: Layout) -> Any:
            kernel = _looped(how, padded.copy.type, len(layout), fields, is_weighted)
            return partial(kernel, **padded.arguments(offsets, layout))

    return launch(kernel_for, target, others, busy_axes(reads), values)


def _fold_in_passes(
    how: Fold,
    passes: int,
    offsets: NDArray[np.int64],
    weights: NDArray[np.float64] | None,
    edges: Edges,
    source: View,
    target: View,
) -> None:
    """An array carries the total, so the order of its terms stays. Each pass keeps the pivot."""
    carried = target.scratch("f64")
    *earlier, last = ([0, *part] for part in np.array_split(np.arange(1, len(offsets)), passes))

    def one(first: str, store: str, taps: list[int], result: View, **others: View) -> None:
        its_weights = None if weights is None else weights[taps]
        part = Fold(first, how.later, store)
        fold(part, offsets[taps], its_weights, edges, source, result, **others)

    for at, taps in enumerate(earlier):
        one("result" if at else how.first, "result = total", taps, carried)
    one("carried", how.store.replace("count", str(len(offsets))), last, target, carried=carried)


def _gpu_schedule(how: Fold, reads: tuple[Offset, ...]) -> str:
    """A tile holds its rows as `f64`, so with many rows the usual lanes would spill registers."""
    rows = len({offset[:-1] for offset in reads})
    if rows <= 13 or "f64" not in how.later:
        return ""
    return "lanes=2" if rows <= 27 else "lanes=1"


@lru_cache(MOST_KERNELS)
def _unrolled(
    how: Fold,
    reader: Reader,
    fields: tuple[tuple[str, str], ...],
    offsets: tuple[Offset, ...],
    has_weights: bool,
    schedule: str,
) -> Kernel:
    lines = [*reader.declarations(**dict(fields)), f"const count = {len(offsets)}"]
    if has_weights:
        lines += [f"param w{at} : f64 = 0" for at in range(len(offsets))]
    lines.append("kernel fold {")
    for at, offset in enumerate(offsets):
        opposite = tuple(2 * pivot - by for pivot, by in zip(offsets[0], offset, strict=True))
        line = f"  total = {how.later}" if at else f"  var total = {how.first}"
        lines.append(line.format(x=reader.near(offset), y=reader.near(opposite), w=f"w{at}"))
    return Kernel("\n".join([*lines, f"  {how.store}", "}"]), schedule=schedule)


@lru_cache(MOST_KERNELS)
def _looped(
    how: Fold, cell: str, rank: int, fields: tuple[tuple[str, str], ...], has_weights: bool
) -> Kernel:
    def at(tap: str, expression: str) -> str:
        return expression.format(
            x=f"cells[start + steps[{tap}]]",
            y=f"cells[start + 2 * steps[0] - steps[{tap}]]",
            w=f"weights[{tap}]",
        )

    lines = [
        *(f"field {name} : {its_cell}[{rank}]" for name, its_cell in fields),
        loop_declarations(cell, rank),
        *["array weights : f64[?]"] * has_weights,
        "kernel fold {",
        "  let count = extent(steps, 0)",
        "  let start = corner()",
        f"  var total = {at('0', how.first)}",
        f"  for tap in range(1, count) {{ total = {at('tap', how.later)} }}",
        f"  {how.store}",
        "}",
    ]
    return Kernel("\n".join(lines))
