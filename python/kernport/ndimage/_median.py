"""Medians: of a small window by a sorting network in registers, and else by quickselect."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInputError
from ..kernels import Kernel
from ._arguments import Axes, Integers, axes_of, check_size_agrees, integers, real, reals, rule_of
from ._call import Operand, run
from ._casts import chosen, is_float
from ._extremes import maximum_filter
from ._launch import MOST_KERNELS, Layout, launch
from ._padding import Padded, loop_declarations
from ._views import View
from ._windows import (
    Edges,
    Offset,
    Reader,
    busy_axes,
    can_unroll,
    laid_out,
    marked_offsets,
    spread,
)

# A network's time to compile grows faster than the square of this.
MOST_SORTED = 49


def median_filter(
    input: Any,
    size: Integers | None = None,
    footprint: Any = None,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The middle cell of a window, or the greater of the two in the middle."""
    cells = Operand("input", input)
    along = axes_of(axes, cells.rank)
    name = "size" if footprint is None else "footprint"
    if footprint is not None:
        marks = reals(name, footprint).astype(np.bool_)
        check_size_agrees(size, name, marks.shape)
    elif size is not None:
        sizes = [max(each, 0) for each in integers(name, size, len(along))]
        marks = np.ones(sizes, np.bool_)
    else:
        raise BadInputError("the window needs a 'size' or a 'footprint'")
    if not marks.any():
        raise BadInputError(f"'{name}' gives a window with no cells")

    marks, origins = spread(name, marks, origin, along, cells.rank)
    offsets = marked_offsets(marks, origins)
    if len(offsets) <= 2:
        return maximum_filter(input, None, marks, output, mode, cval, origins)
    rules, beyond = (rule_of(mode),) * cells.rank, real("cval", cval)

    def work(source: View, target: View) -> None:
        # SciPy sorts the integers of an array with one axis as i64, and `cval` with them.
        is_i64 = cells.rank == 1 and not is_float(source.type)
        edges = Edges(rules, float(np.trunc(beyond)) if is_i64 else beyond, cuts_cval=not is_i64)

        read = Reader.of(source.type, edges, tuple(busy_axes(offsets))).gives
        if is_i64:
            stored = "middle" if read == source.type else "i64(middle)"
        else:
            stored = chosen("middle", read, target.type)
        method = _sort if can_unroll(offsets, MOST_SORTED) else _select
        method(offsets, edges, stored, source, target)

    return run(work, cells, output)


def _sort(
    offsets: NDArray[np.int64], edges: Edges, stored: str, source: View, target: View
) -> None:
    def kernel_for(layout: Layout) -> Kernel:
        reader = Reader.of(source.type, edges, layout)
        return _network(reader, laid_out(offsets, layout), target.type, stored)

    launch(kernel_for, target, {"cells": source}, busy_axes(offsets), {"cval": edges.cval})


def _select(
    offsets: NDArray[np.int64], edges: Edges, stored: str, source: View, target: View
) -> None:
    padded = Padded.of(source, edges, offsets)
    # In their own order, a smooth image would give the worst pivots.
    shuffled = np.random.default_rng(0).permutation(offsets)

    def kernel_for(layout: Layout) -> Any:
        kernel = _quickselect(padded.copy.type, len(layout), target.type, stored)
        return partial(kernel, **padded.arguments(shuffled, layout))

    launch(kernel_for, target, {}, busy_axes(offsets), {})


@lru_cache(MOST_KERNELS)
def _network(reader: Reader, offsets: tuple[Offset, ...], result: str, stored: str) -> Kernel:
    """The translator drops the comparisons that do not lead to the middle."""
    lines = [*reader.declarations(result=result), "kernel median {"]
    names = [f"x{at}" for at in range(len(offsets))]
    lines += [f"  let x{at} = {reader.near(offset)}" for at, offset in enumerate(offsets)]
    # Looking for NaN once is cheaper than in each exchange, as `min` and `max` would.
    middle = "{}"
    if is_float(reader.gives):
        middle = f"select(any(isnan([{', '.join(names)}])), nan, {{}})"
    for turn, (low, high) in enumerate(_exchanges(len(names))):
        a, b = names[low], names[high]
        lines.append(f"  let low{turn} = select({a} < {b}, {a}, {b})")
        lines.append(f"  let high{turn} = select({a} < {b}, {b}, {a})")
        names[low], names[high] = f"low{turn}", f"high{turn}"
    lines.append(f"  let middle = {middle.format(names[len(names) // 2])}")
    return Kernel("\n".join([*lines, f"  result = {stored}", "}"]))


@lru_cache(MOST_KERNELS)
def _quickselect(cell: str, rank: int, result: str, stored: str) -> Kernel:
    """Moves no cell: each round reads the window again, and narrows the range of the median."""
    return Kernel(f"""
field result : {result}[{rank}]
{loop_declarations(cell, rank)}
function read(tap) = cells[corner() + steps[tap]]
kernel median {{
  let count = extent(steps, 0)
  var middle = read(0)
  var low = middle
  var high = middle
  for tap in range(1, count) {{ low = min(low, read(tap)); high = max(high, read(tap)) }}
  while low < high {{
    var less = 0
    var more = 0
    var just_below = low
    var just_above = high
    var lower_pivot = low
    var higher_pivot = high
    for tap in range(count) {{
      let x = read(tap)
      if x < middle {{
        less += 1
        if x >= low {{ lower_pivot = x }}
        if x > just_below {{ just_below = x }}
      }}
      if x > middle {{
        more += 1
        if x <= high {{ higher_pivot = x }}
        if x < just_above {{ just_above = x }}
      }}
    }}
    if less > count // 2 {{ high = just_below; middle = lower_pivot }}
    else if count - more <= count // 2 {{ low = just_above; middle = higher_pivot }}
    else {{ low = middle; high = middle }}
  }}
  middle = low  # which is NaN if any cell is
  result = {stored}
}}
""")


def _exchanges(count: int) -> Iterator[tuple[int, int]]:
    """Those of Batcher's odd-even merge sort, for any count."""
    half = 1
    while half < count:
        gap = half
        while gap:
            for low in range(count - gap):
                is_one_merge = low // (2 * half) == (low + gap) // (2 * half)
                if is_one_merge and (low // gap) % 2 == (gap < half):
                    yield low, low + gap
            gap //= 2
        half *= 2
