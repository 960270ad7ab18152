"""Erosion and dilation of the cells that are not zero."""

import itertools
from typing import Any

import numpy as np

from .. import _types
from ..errors import BadInputError, UnsupportedError
from ._arguments import Axes, Integers, axes_of, integer, integers, reals
from ._call import Operand, is_given, run
from ._casts import convert
from ._folds import Fold, fold
from ._libraries import type_named
from ._views import View
from ._windows import Edges, marked_offsets, spread, turned_origin


def binary_erosion(
    input: Any,
    structure: Any = None,
    iterations: int = 1,
    mask: Any = None,
    output: Any = None,
    border_value: int = 0,
    origin: Integers = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> Any:
    """Keeps the cells around which all that `structure` marks are set.

    Fewer `iterations` than 1 go on until nothing changes. Either `brute_force` has the same result.
    """
    return _morph(
        input, structure, iterations, mask, output, border_value, origin, axes, grows=False
    )


def binary_dilation(
    input: Any,
    structure: Any = None,
    iterations: int = 1,
    mask: Any = None,
    output: Any = None,
    border_value: int = 0,
    origin: Integers = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> Any:
    """Sets the cells that `structure` marks around each cell that is set.

    Fewer `iterations` than 1 go on until nothing changes. Either `brute_force` has the same result.
    """
    return _morph(
        input, structure, iterations, mask, output, border_value, origin, axes, grows=True
    )


def _morph(
    input: Any,
    structure: Any,
    iterations: int,
    mask: Any,
    output: Any,
    border_value: int,
    origin: Integers,
    axes: Axes,
    grows: bool,
) -> Any:
    cells = Operand("input", input)
    along = axes_of(axes, cells.rank)
    if structure is None:  # the cell, and those that share a face with it
        marks = np.asarray((np.indices([3] * len(along)) != 1).sum(axis=0) <= 1)
    else:
        marks = reals("structure", structure).astype(np.bool_)
    origins = integers("origin", origin, len(along))
    if grows and marks.ndim == len(along):
        marks, origins = np.flip(marks), list(map(turned_origin, marks.shape, origins))
    offsets = marked_offsets(*spread("structure", marks, origins, along, cells.rank))
    edges = Edges(("constant",) * cells.rank, float(integer("border_value", border_value) != 0))
    rounds = integer("iterations", iterations)

    masks = [] if mask is None else [Operand("mask", mask)]
    if masks and masks[0].shape != cells.shape:
        raise BadInputError(f"'mask' must have the shape {cells.shape}, but has {masks[0].shape}")
    if not is_given(output):
        if output is not None and _types.name_of(type_named("output", output)) != "bool":
            raise UnsupportedError("'output' is an array, or else no other dtype than bool")
        output = np.bool_

    first = "{x} != 0"
    if len(offsets) == 0:
        first, offsets = "false" if grows else "true", np.zeros((1, cells.rank), np.int64)
    store = f"let next = {'select(mask != 0, total, before != 0)' if masks else 'total'}"
    store += "; result = next"
    if rounds < 1:
        store += "; reduce changed = max(next != (before != 0))"
    how = Fold(first, f"total {'|' if grows else '&'} ({{x}} != 0)", store)

    def work(source: View, target: View, *mask: View) -> None:
        others = {"mask": mask[0]} if mask else {}
        for done in itertools.count(1):
            if mask or rounds < 1:
                others["before"] = source
            written = target if done == rounds else target.scratch("bool")
            totals = fold(how, offsets, None, edges, source, written, **others)
            if done == rounds:
                return
            if rounds < 1 and not totals["changed"]:
                convert(written, target)
                return
            source = written

    return run(work, cells, output, *masks)
