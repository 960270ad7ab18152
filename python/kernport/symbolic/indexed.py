"""Reads SymPy's `u[i + 1, j]` as a cell of a field or an array."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from .. import builder as kb
from ..builder import Expr, Place
from .translator import Translator


def counter_of(index: Any) -> Any:
    """The `i` of `i + 1`, or None for any other form."""
    shift, rest = index.as_coeff_Add()
    return rest if shift.is_Integer and (rest.is_Symbol or type(rest).__name__ == "Idx") else None


def cell_of(
    place: Place, rank: int, indices: Sequence[Any], counters: Sequence[Any], translate: Translator
) -> Expr:
    """Indices beyond `rank` name a component."""
    spatial, component = indices[:rank], indices[rank:]
    cell: Expr
    if place._kind == "field" and [counter_of(each) for each in spatial] == list(counters):
        offsets = [int(each.as_coeff_Add()[0]) for each in spatial]
        cell = place[offsets] if any(offsets) else place
    else:
        cell = kb.at(place, *(_index(each, translate) for each in spatial))
    return cell(*map(translate, component)) if component else cell


def _index(index: Any, translate: Translator) -> Expr:
    """SymPy's `i // 2` is a floor, which is a float here."""
    sympy: Any = import_module("sympy")
    is_rounded = index.has(sympy.floor, sympy.ceiling)
    return kb.i64(translate(index)) if is_rounded else translate(index)
