"""SciPy's conversions from `f64` to the type of a cell, as expressions of the language."""

import math
from functools import lru_cache

import numpy as np

from ..kernels import Kernel
from ._launch import MOST_KERNELS, launch
from ._views import View, dtype_name


def is_float(cell: str) -> bool:
    return "f" in cell


def truncated(value: str, cell: str) -> str:
    """C's cast as x86-64 does it: through a signed integer, whose least value marks an overflow."""
    if is_float(cell):
        return f"{cell}({value})"
    if cell == "bool":
        return f"({truncated(value, 'u8')} != 0)"
    if cell == "u64":
        return f"select({value} >= 2.0 ** 64, u64(0), " + (
            f"select({value} >= 2.0 ** 63, u64({value}), u64({truncated(value, 'i64')})))"
        )
    bits = 64 if cell in ("u32", "i64") else 32
    limit = f"2 ** {bits - 1}"
    return f"{cell}(select({value} < 1.0 * {limit}, i{bits}({value}), -{limit}))"


def rounded(value: str, cell: str) -> str:
    """Interpolation's: to the nearest integer, with halves away from zero, and saturating."""
    if is_float(cell) or cell == "bool":
        return truncated(value, cell)
    return f"{cell}({value} + select({value} > 0, 0.5, -0.5))"


def chosen(value: str, source: str, target: str) -> str:
    """For one of the input's own cells. SciPy passes it through `f64`, which few types notice."""
    if source == target and source not in ("i64", "u64"):
        return value
    return truncated(f"f64({value})", target)


def holds(cell: str, value: float) -> bool:
    """Whether the type has this very value."""
    if cell == "f64" or value in (0, 1):
        return True
    if cell in ("f16", "f32"):
        with np.errstate(over="ignore"):
            return math.isnan(value) or float(np.dtype(dtype_name(cell)).type(value)) == value
    if cell in ("bf16", "bool") or not value.is_integer():
        return False
    limits = np.iinfo(dtype_name(cell))
    return bool(limits.min <= value <= limits.max)


def convert(source: View, target: View) -> None:
    """As NumPy assigns, which is what a filter that has no axis to work on comes to."""
    if source.type == target.type:
        target.copy_from(source)
        return
    launch(
        lambda layout: _converter(source.type, target.type, len(layout)),
        target,
        {"cells": source},
        (),
        {},
    )


@lru_cache(MOST_KERNELS)
def _converter(source: str, target: str, rank: int) -> Kernel:
    is_cut = is_float(source) and not is_float(target) and target != "bool"
    return Kernel(
        f"field cells : {source}[{rank}]\n"
        f"field result : {target}[{rank}]\n"
        f"kernel convert {{ result = {truncated('f64(cells)', target) if is_cut else 'cells'} }}\n"
    )
