"""Checks of the arguments that several functions share. Each error names its argument."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInputError, UnsupportedError
from ._libraries import on_host

Axes = int | Sequence[int] | None
Integers = int | Sequence[int]
Modes = str | Sequence[str]
Reals = float | Sequence[float]

# To a filter, a mode with `grid-` is the same as one without.
_RULES = {
    "reflect": "reflect",
    "grid-mirror": "reflect",
    "mirror": "mirror",
    "nearest": "nearest",
    "wrap": "periodic",
    "grid-wrap": "periodic",
    "constant": "constant",
    "grid-constant": "constant",
}


def integer(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"'{name}' must be an integer, but is {value!r}") from None


def real(name: str, value: Any) -> float:
    if isinstance(value, complex | np.complexfloating):
        raise UnsupportedError(f"'{name}' cannot be complex")
    if isinstance(value, str | bytes) or not hasattr(value, "__float__"):
        raise TypeError(f"'{name}' must be a number, but is {value!r}")
    return float(value)


def reals(name: str, values: Any) -> NDArray[np.float64]:
    """A small array of any library, on the host."""
    cells = on_host(name, values)
    if cells.dtype.kind == "c":
        raise UnsupportedError(f"'{name}' cannot be complex")
    return cells.astype(np.float64)


def is_sequence(value: Any) -> bool:
    return not isinstance(value, str) and np.iterable(value)


def for_each_axis(name: str, value: Any, count: int) -> list[Any]:
    values = list(value) if is_sequence(value) else [value] * count
    if len(values) != count:
        raise BadInputError(f"'{name}' has {len(values)} entries for {count} axes")
    return values


def integers(name: str, value: Any, count: int) -> list[int]:
    return [integer(name, each) for each in for_each_axis(name, value, count)]


def axis_of(axis: Any, rank: int, name: str = "axis") -> int:
    if not -rank <= integer(name, axis) < rank:
        raise BadInputError(f"'{name}' names axis {axis}, but the input has {rank} axes")
    return int(axis) % rank


def axes_of(axes: Any, rank: int) -> list[int]:
    if axes is None:
        return list(range(rank))
    chosen = [axis_of(axis, rank, "axes") for axis in (axes if is_sequence(axes) else [axes])]
    if len(set(chosen)) < len(chosen):
        raise BadInputError(f"'axes' names an axis twice: {axes}")
    return chosen


def rule_of(mode: Any) -> str:
    """The language's boundary rule for a filter's mode."""
    if is_sequence(mode):
        raise UnsupportedError("'mode' can be a sequence only where axes are filtered one by one")
    if mode not in _RULES:
        raise BadInputError(f"'mode' is one of {', '.join(_RULES)}, but not {mode!r}")
    return _RULES[mode]


def rules_of(mode: Any, count: int) -> list[str]:
    if not is_sequence(mode):
        return [rule_of(mode)] * count
    return [rule_of(each) for each in for_each_axis("mode", mode, count)]


def check_size_agrees(size: Any, name: str, shape: tuple[int, ...]) -> None:
    """SciPy would drop such a size."""
    if size is not None and tuple(integers("size", size, len(shape))) != shape:
        raise UnsupportedError(f"'size' is {size}, but '{name}' has the shape {shape}: give one")
