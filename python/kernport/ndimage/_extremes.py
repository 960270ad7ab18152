"""The least or the greatest cell of a window, which is also grey erosion and dilation."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInputError
from ._arguments import (
    Axes,
    Integers,
    Modes,
    axes_of,
    axis_of,
    check_size_agrees,
    integers,
    real,
    reals,
    rule_of,
    rules_of,
)
from ._call import Operand, Pass, run, run_passes
from ._casts import chosen, holds, truncated
from ._folds import Fold, fold
from ._views import View
from ._windows import Edges, line_offsets, marked_offsets, spread, turned_origin


def minimum_filter(
    input: Any,
    size: Integers | None = None,
    footprint: Any = None,
    output: Any = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The least cell of a box of `size`, or of those that `footprint` marks."""
    return _extreme("min", input, size, footprint, None, output, mode, cval, origin, axes)


def minimum_filter1d(
    input: Any,
    size: int,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Any:
    """As `minimum_filter`, along one axis."""
    cells = Operand("input", input)
    along = axis_of(axis, cells.rank)
    one = _line_pass("min", size, origin, along, cells.rank, rule_of(mode), cval)
    return run_passes([one], cells, output)


def maximum_filter(
    input: Any,
    size: Integers | None = None,
    footprint: Any = None,
    output: Any = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The greatest cell of a box of `size`, or of those that `footprint` marks."""
    return _extreme("max", input, size, footprint, None, output, mode, cval, origin, axes)


def maximum_filter1d(
    input: Any,
    size: int,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Any:
    """As `maximum_filter`, along one axis."""
    cells = Operand("input", input)
    along = axis_of(axis, cells.rank)
    one = _line_pass("max", size, origin, along, cells.rank, rule_of(mode), cval)
    return run_passes([one], cells, output)


def grey_erosion(
    input: Any,
    size: Integers | None = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The least of a window's cells, each less its height in `structure`."""
    return _extreme("min", input, size, footprint, structure, output, mode, cval, origin, axes)


def grey_dilation(
    input: Any,
    size: Integers | None = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> Any:
    """The greatest of the reversed window's cells, each plus its height in `structure`."""
    return _extreme(
        "max", input, size, footprint, structure, output, mode, cval, origin, axes, is_turned=True
    )


def _extreme(
    which: str,
    input: Any,
    size: Integers | None,
    footprint: Any,
    structure: Any,
    output: Any,
    mode: Modes,
    cval: float,
    origin: Integers,
    axes: Axes,
    is_turned: bool = False,
) -> Any:
    cells = Operand("input", input)
    along = axes_of(axes, cells.rank)
    sizes, marks, heights = _window_of(size, footprint, structure, len(along))
    origins = integers("origin", origin, len(along))
    if is_turned:
        origins = list(map(turned_origin, sizes, origins))

    if marks is None:
        settings = zip(along, sizes, origins, rules_of(mode, len(along)), strict=True)
        passes = [
            _line_pass(which, length, start, axis, cells.rank, rule, cval)
            for axis, length, start, rule in settings
            if length > 1
        ]
        return run_passes(passes, cells, output)

    if is_turned:
        marks, heights = np.flip(marks), None if heights is None else np.flip(heights)
    offsets = marked_offsets(*spread("footprint", marks, origins, along, cells.rank))
    weights = None if heights is None else heights[marks] * (-1 if which == "min" else 1)
    edges = Edges((rule_of(mode),) * cells.rank, real("cval", cval), cuts_cval=True)

    def work(source: View, target: View) -> None:
        how = (_flat if weights is None else _raised)(which, source.type, target.type)
        fold(how, offsets, weights, edges, source, target)

    return run(work, cells, output)


def _window_of(
    size: Integers | None, footprint: Any, structure: Any, rank: int
) -> tuple[list[int], NDArray[np.bool_] | None, NDArray[np.float64] | None]:
    """Its sizes, its marks unless it is a flat box, and its heights."""
    if footprint is None and structure is None:
        if size is None:
            raise BadInputError("the window needs a 'size' or a 'footprint'")
        return integers("size", size, rank), None, None

    name = "structure" if footprint is None else "footprint"
    heights = None if structure is None else reals("structure", structure)
    if heights is not None and footprint is None:
        marks = np.ones(heights.shape, np.bool_)
    else:
        marks = reals("footprint", footprint).astype(np.bool_)
    if marks.ndim != rank or not marks.any():
        raise BadInputError(f"'{name}' needs {rank} axes, and must mark some cell")
    if heights is not None and heights.shape != marks.shape:
        raise BadInputError(f"'structure' has the shape {heights.shape}, but not the footprint's")
    check_size_agrees(size, name, marks.shape)
    return list(marks.shape), None if heights is None and marks.all() else marks, heights


def _line_pass(
    which: str, size: int, origin: int, axis: int, rank: int, rule: str, cval: float
) -> Pass:
    offsets = line_offsets(size, origin, axis, rank)
    edges = Edges((rule,) * rank, real("cval", cval))

    def one(source: View, target: View) -> None:
        read = source.type if rule != "constant" or holds(source.type, edges.cval) else "f64"
        fold(_flat(which, read, target.type), offsets, None, edges, source, target)

    return one


def _flat(which: str, source: str, target: str) -> Fold:
    return Fold("{x}", f"{which}(total, {{x}})", f"result = {chosen('total', source, target)}")


def _raised(which: str, source: str, target: str) -> Fold:
    """SciPy adds the first height in `f64`, and the others in the input's type, where they wrap."""
    cell = "u8" if source == "bool" else source
    later = f"{which}(total, f64({cell}({{x}} + {truncated('{w}', cell)})))"
    return Fold("f64({x}) + {w}", later, f"result = {truncated('total', target)}")
