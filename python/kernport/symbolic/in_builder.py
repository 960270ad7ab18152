"""SymPy's expressions as operands in the builder."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from .. import builder as kb
from ..builder import Expr, Place
from ..builder.expressions import node_of
from ..builder.names import Names
from .indexed import cell_of, counter_of
from .translator import Translator, untranslatable


def translate(
    expression: Any, names: Names | None, symbols: Mapping[Any, kb.Value] | None = None
) -> Expr:
    sympy: Any = import_module("sympy")
    given = {
        key: value if isinstance(value, Expr) else Expr(node_of(value, names))
        for key, value in (symbols or {}).items()
    }
    declared, ranks = (names.values, names.ranks) if names else ({}, {})

    def look_up(symbol: Any) -> Expr:
        if symbol in given:
            return given[symbol]
        if symbol.name not in declared:
            why = "nothing of that name is declared" if names else "pass it to the builder's expr()"
            raise untranslatable(symbol, why)
        return declared[symbol.name]

    def is_counter(symbol: Any) -> bool:
        return symbol is not None and symbol not in given and symbol.name not in declared

    # The counters are what fields are indexed with, and each keeps to one axis.
    axes: dict[Any, int] = {}
    for access in sorted(expression.atoms(sympy.Indexed), key=str):
        base = look_up(access.base)
        if not isinstance(base, Place) or base._kind != "array":
            for axis, counter in enumerate(map(counter_of, access.indices)):
                if is_counter(counter) and axes.setdefault(counter, axis) != axis:
                    raise untranslatable(access, f"'{counter}' counts two different axes")
    counters = sorted(axes, key=axes.__getitem__)
    if sorted(axes.values()) != list(range(len(axes))):
        raise untranslatable(expression, "each axis of its fields needs one counter")

    def leaf(part: Any) -> Expr | None:
        if part in given:
            return given[part]
        if isinstance(part, sympy.Indexed):
            base = look_up(part.base)
            if isinstance(base, Place) and base._node.pattern in ranks:
                rank = ranks[base._node.pattern] or len(counters) or len(part.indices)
                return cell_of(base, rank, part.indices, counters, translator)
            if [counter_of(each) for each in part.indices] != counters:
                raise untranslatable(part, "only a field or an array takes such indices")
            return base[[int(each.as_coeff_Add()[0]) for each in part.indices]]
        if isinstance(part, sympy.Symbol | sympy.Idx):
            return kb.index(axes[part]) if part in axes else look_up(part)
        return None

    translator = Translator(leaf)
    return translator(expression)
