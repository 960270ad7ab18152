"""Resampling at the nearest cell, or linearly."""

import math
from functools import partial
from typing import Any

from .. import _exchange
from ..errors import BadInputError, UnsupportedError
from ._arguments import Reals, for_each_axis, integer, real, rule_of
from ._call import Operand, run
from ._casts import convert
from ._launch import Layout, launch
from ._sampling import sampler
from ._views import MOST_AXES, View


def map_coordinates(
    input: Any,
    coordinates: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: float = 0.0,
    prefilter: bool = True,
) -> Any:
    """The input at the places whose coordinates along axis `k` are `coordinates[k]`.

    `order` must be 0 or 1, for which there is nothing to `prefilter`.
    """
    cells, order, cval = _checked(input, order, mode, cval)
    if cells.rank > MOST_AXES:
        raise UnsupportedError(f"'input' has {cells.rank} axes, and can have {MOST_AXES}")
    is_list = isinstance(coordinates, list | tuple) and all(map(_exchange.is_array, coordinates))
    if is_list:
        given = [Operand(f"coordinates[{at}]", each) for at, each in enumerate(coordinates)]
        shapes = {(len(given), *each.shape) for each in given}
    else:
        given = [Operand("coordinates", coordinates)]
        shapes = {given[0].shape}
    shape = max(shapes, default=())
    if len(shapes) != 1 or len(shape) < 2 or shape[0] != cells.rank:
        raise BadInputError(f"'coordinates' must hold {cells.rank} arrays of one shape")
    if 0 in cells.shape and 0 not in shape:
        raise BadInputError("'input' has no cells to read")

    def work(source: View, target: View, *views: View) -> None:
        fields = {f"c{at}": row for at, row in enumerate(views if is_list else views[0].rows())}
        places = tuple(f"f64({name})" for name in fields)

        def kernel_for(layout: Layout) -> Any:
            rank = len(layout)
            lines = tuple(f"field {name} : {view.type}[{rank}]" for name, view in fields.items())
            kernel = sampler(source.type, target.type, rank, order, mode, places, lines)
            return partial(kernel, cells=source.base)

        written = target.scratch() if target.may_overlap(source) else target
        launch(kernel_for, written, fields, (), {"cval": cval})
        if written is not target:
            target.copy_from(written)

    return run(work, cells, output, *given, shape=shape[1:])


def shift(
    input: Any,
    shift: Reals,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: float = 0.0,
    prefilter: bool = True,
) -> Any:
    """Moves the input by `shift` cells towards greater indices.

    `order` must be 0 or 1, for which there is nothing to `prefilter`.
    """
    cells, order, cval = _checked(input, order, mode, cval)
    amounts = _finite("shift", shift, cells.rank)
    still = [amount == 0 for amount in amounts]
    return run(partial(_resample, "{i} - {by}", amounts, still, order, mode, cval), cells, output)


def zoom(
    input: Any,
    zoom: Reals,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: float = 0.0,
    prefilter: bool = True,
    *,
    grid_mode: bool = False,
) -> Any:
    """Scales the input. The centres of its end cells stay put, or with `grid_mode` its edges do.

    `order` must be 0 or 1, for which there is nothing to `prefilter`.
    """
    cells, order, cval = _checked(input, order, mode, cval)
    factors = _finite("zoom", zoom, cells.rank)
    shape = tuple(round(n * factor) for n, factor in zip(cells.shape, factors, strict=True))
    if min(shape) < 0:
        raise BadInputError(f"'zoom' cannot be negative, but is {zoom}")
    if prefilter and all(factor == 1 for factor in factors):
        return run(convert, cells, output)  # as SciPy does, so no NaN spreads

    pairs, ends = list(zip(cells.shape, shape, strict=True)), 0 if grid_mode else 1
    scales = [(old - ends) / (new - ends) if new != ends else 1.0 for old, new in pairs]
    still = [old == new for old, new in pairs]
    place = "({i} + 0.5) * {by} - 0.5" if grid_mode else "{i} * {by}"
    work = partial(_resample, place, scales, still, order, mode, cval)
    return run(work, cells, output, shape=shape)


def _checked(input: Any, order: int, mode: str, cval: float) -> tuple[Operand, int, float]:
    if integer("order", order) not in (0, 1):
        raise UnsupportedError(f"'order' is {order}, but there are no splines: pass 0 or 1")
    rule_of(mode)
    cells = Operand("input", input)
    if cells.rank == 0:
        raise BadInputError("'input' needs an axis")
    return cells, int(order), real("cval", cval)


def _finite(name: str, value: Any, rank: int) -> list[float]:
    values = [real(name, each) for each in for_each_axis(name, value, rank)]
    if not all(map(math.isfinite, values)):
        raise BadInputError(f"'{name}' must be finite, but is {value}")
    return values


def _resample(
    place: str,
    amounts: list[float],
    still: list[bool],
    order: int,
    mode: str,
    cval: float,
    source: View,
    target: View,
) -> None:
    """`place` is where the index {i} of the result lies in the input, given that axis's amount."""
    # SciPy interpolates along still axes too, where a weight of 0 spreads NaN.
    skips = order == 0 or len(still) > MOST_AXES
    busy = [axis for axis, is_still in enumerate(still) if not (is_still and skips)]

    def kernel_for(layout: Layout) -> Any:
        moved = {at: axis for at, axis in enumerate(layout) if axis is not None}
        places = tuple(
            place.format(i=f"f64(index({at}))", by=f"by{at}") if at in moved else None
            for at in range(len(layout))
        )
        lines = tuple(f"param by{at} : f64 = 0" for at in moved)
        kernel = sampler(source.type, target.type, len(layout), order, mode, places, lines)
        return partial(kernel, **{f"by{at}": amounts[axis] for at, axis in moved.items()})

    launch(kernel_for, target, {"cells": source}, busy, {"cval": cval})
