"""Gaussian and box filters, one axis after another."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInputError
from ._arguments import (
    Axes,
    Integers,
    Modes,
    Reals,
    axes_of,
    axis_of,
    for_each_axis,
    integer,
    integers,
    real,
    rule_of,
    rules_of,
)
from ._call import Operand, Pass, run_passes
from ._casts import truncated
from ._correlation import line_pass
from ._folds import Fold, fold
from ._views import View
from ._windows import Edges, line_offsets

_LEAST_SIGMA = 1e-15  # SciPy leaves an axis alone up to this


def gaussian_filter(
    input: Any,
    sigma: Reals,
    order: Integers = 0,
    output: Any = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | Sequence[int | None] | None = None,
    axes: Axes = None,
) -> Any:
    """Convolves with a Gaussian, or with its derivative of some `order`."""
    cells = Operand("input", input)
    chosen = axes_of(axes, cells.rank)
    settings = zip(
        chosen,
        for_each_axis("sigma", sigma, len(chosen)),
        integers("order", order, len(chosen)),
        for_each_axis("radius", radius, len(chosen)),
        rules_of(mode, len(chosen)),
        strict=True,
    )
    passes = [
        line_pass(_bell(width, degree, truncate, reach), axis, cells.rank, rule, cval)
        for axis, width, degree, reach, rule in settings
        if not real("sigma", width) <= _LEAST_SIGMA
    ]
    return run_passes(passes, cells, output)


def gaussian_filter1d(
    input: Any,
    sigma: float,
    axis: int = -1,
    order: int = 0,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | None = None,
) -> Any:
    """As `gaussian_filter`, along one axis."""
    cells = Operand("input", input)
    weights = _bell(sigma, integer("order", order), truncate, radius)
    one = line_pass(weights, axis_of(axis, cells.rank), cells.rank, rule_of(mode), cval)
    return run_passes([one], cells, output)


def uniform_filter(
    input: Any,
    size: Integers = 3,
    output: Any = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The mean of a box around each cell."""
    cells = Operand("input", input)
    chosen = axes_of(axes, cells.rank)
    settings = zip(
        chosen,
        integers("size", size, len(chosen)),
        integers("origin", origin, len(chosen)),
        rules_of(mode, len(chosen)),
        strict=True,
    )
    passes = [
        _mean_pass(length, start, axis, cells.rank, rule, cval)
        for axis, length, start, rule in settings
        if length > 1
    ]
    return run_passes(passes, cells, output)


def uniform_filter1d(
    input: Any,
    size: int,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Any:
    """As `uniform_filter`, along one axis."""
    cells = Operand("input", input)
    along = axis_of(axis, cells.rank)
    one = _mean_pass(size, origin, along, cells.rank, rule_of(mode), cval)
    return run_passes([one], cells, output)


def _mean_pass(size: int, origin: int, axis: int, rank: int, rule: str, cval: float) -> Pass:
    offsets = line_offsets(size, origin, axis, rank)
    edges = Edges((rule,) * rank, real("cval", cval))

    def one(source: View, target: View) -> None:
        store = f"result = {truncated('(total / count)', target.type)}"
        how = Fold("f64({x})", "total + f64({x})", store, is_f64=True)
        fold(how, offsets, None, edges, source, target)

    return one


def _bell(sigma: Any, order: int, truncate: float, radius: int | None) -> NDArray[np.float64]:
    """Weights to correlate with."""
    if not 0 < real("sigma", sigma) < math.inf:
        raise BadInputError(f"'sigma' must be positive and finite, but is {sigma}")
    if order < 0:
        raise BadInputError(f"'order' cannot be negative, but is {order}")
    if radius is None:
        reach = real("truncate", truncate) * float(sigma) + 0.5
        if not -1 < reach < math.inf:
            raise BadInputError(f"'truncate' must be finite and not negative, but is {truncate}")
        radius = int(reach)
    if integer("radius", radius) < 0:
        raise BadInputError(f"'radius' cannot be negative, but is {radius}")

    # A sigma in f32 is squared in f32 by SciPy, too.
    width: Any = sigma if isinstance(sigma, np.floating) else float(sigma)
    variance = width * width
    places = np.arange(int(radius), -int(radius) - 1, -1)
    bell: NDArray[np.float64] = np.exp(np.square(places) * float(-0.5 / variance))
    bell /= bell.sum()
    if order == 0:
        return bell
    # A derivative of p * bell is (p' - x p / variance) * bell, for any polynomial p.
    factors = np.ones(1)
    for _ in range(order):
        slopes = factors[1:] * np.arange(1, len(factors))
        factors = np.append(slopes, [0, 0]) + np.append(0, factors) * (-1 / float(variance))
    polynomial: NDArray[np.float64] = np.vander(-1.0 * places, order + 1, True) @ factors
    return polynomial[::-1] * bell
