"""Weighted sums over a window, added in `f64` and in the order that gives SciPy's bits."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInputError
from ._arguments import Axes, Integers, axes_of, axis_of, integer, real, reals, rule_of
from ._call import Operand, Pass, run, run_passes
from ._casts import truncated
from ._folds import Fold, fold
from ._views import View
from ._windows import Edges, line_offsets, marked_offsets, spread, turned_origin

# SciPy takes weights that are this close as equal, and in several dimensions such a one as none.
_NEGLIGIBLE = sys.float_info.epsilon
_TERM = "f64({x}) * {w}"


def correlate(
    input: Any,
    weights: Any,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The sum of each cell's neighbours, each times the weight that lies over it."""
    return _sum_window(input, weights, output, mode, cval, origin, axes, is_turned=False)


def convolve(
    input: Any,
    weights: Any,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Any:
    """As `correlate`, with the weights reversed along every axis."""
    return _sum_window(input, weights, output, mode, cval, origin, axes, is_turned=True)


def correlate1d(
    input: Any,
    weights: Any,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Any:
    """As `correlate`, along one axis."""
    cells = Operand("input", input)
    along = axis_of(axis, cells.rank)
    one = line_pass(_line(weights), along, cells.rank, rule_of(mode), cval, origin)
    return run_passes([one], cells, output)


def convolve1d(
    input: Any,
    weights: Any,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Any:
    """As `convolve`, along one axis."""
    line = _line(weights)
    origin = turned_origin(len(line), integer("origin", origin))
    return correlate1d(input, line[::-1], axis, output, mode, cval, origin)


def line_pass(
    weights: NDArray[np.float64], axis: int, rank: int, rule: str, cval: float, origin: int = 0
) -> Pass:
    """Where the weights are symmetric or antisymmetric, opposite cells share a product."""
    size, half = len(weights), len(weights) // 2
    offsets = line_offsets(size, origin, axis, rank)
    edges = Edges((rule,) * rank, real("cval", cval))
    order, later = [size - 1, *range(size - 1)], f"total + {_TERM}"
    pairs = list(zip(weights[:half].tolist(), weights[:half:-1].tolist(), strict=False))
    for operator, sign in (("-", -1), ("+", 1)):
        if size % 2 and not any(abs(left - sign * right) > _NEGLIGIBLE for left, right in pairs):
            order = [half, *range(half)]
            later = f"total + (f64({{x}}) {operator} f64({{y}})) * {{w}}"

    def one(source: View, target: View) -> None:
        how = Fold(_TERM, later, f"result = {truncated('total', target.type)}", is_f64=True)
        fold(how, offsets[order], weights[order], edges, source, target)

    return one


def _line(weights: Any) -> NDArray[np.float64]:
    line = reals("weights", weights)
    if line.ndim != 1 or line.size == 0:
        raise BadInputError(f"'weights' needs one axis and some cells, but has {line.shape}")
    return line


def _sum_window(
    input: Any,
    weights: Any,
    output: Any,
    mode: str,
    cval: float,
    origin: Integers,
    axes: Axes,
    is_turned: bool,
) -> Any:
    cells = Operand("input", input)
    window, origins = spread(
        "weights", reals("weights", weights), origin, axes_of(axes, cells.rank), cells.rank
    )
    if is_turned:
        window, origins = np.flip(window), list(map(turned_origin, window.shape, origins))
    counts = np.asarray(np.abs(window) > _NEGLIGIBLE)
    offsets = marked_offsets(counts, origins)
    edges = Edges((rule_of(mode),) * cells.rank, real("cval", cval))

    def work(source: View, target: View) -> None:
        if len(offsets) == 0:
            target.base.fill(0)
            return
        store = f"result = {truncated('total', target.type)}"
        how = Fold(f"0.0 + {_TERM}", f"total + {_TERM}", store, is_f64=True)
        fold(how, offsets, window[counts], edges, source, target)

    return run(work, cells, output)
