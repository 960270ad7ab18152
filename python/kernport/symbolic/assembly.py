"""What kernels from SymPy and from pystencils share: names, parameters, temporaries and rules."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any, TypeAlias

from .. import builder as kb
from ..builder import Expr, Place, Rule
from ..builder.names import made_safe
from ..builder.rules import as_rule
from ..errors import BadInputError
from .translator import Leaf, Translator, untranslatable

# One rule, or one for each axis, which may be a pair for its low and high side.
Rules: TypeAlias = Rule | str | Sequence[Rule | str | Sequence[Rule | str | None] | None]
Boundary: TypeAlias = Rules | Mapping[Any, Rules] | None
Sides: TypeAlias = list[tuple[Rule | None, Rule | None]]

_UPDATES = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
}


def sides_by_field(boundary: Boundary, fields: Iterable[str], rank: int) -> dict[str, Sides]:
    found: dict[str, Sides] = {name: [(None, None)] * rank for name in fields}
    if not isinstance(boundary, Mapping):
        boundary = {} if boundary is None else dict.fromkeys(found, boundary)
    for key, rules in boundary.items():
        name = getattr(key, "name", key)
        if name not in found:
            raise BadInputError(f"there is a boundary rule for {name!r}, but no such field")
        axes = [rules] * rank if isinstance(rules, Rule | str) else rules
        if len(axes) != rank:
            raise BadInputError(f"{name!r} has {rank} axes, but there are rules for {len(axes)}")
        for axis, pair in enumerate(axes):
            low, high = (pair, pair) if pair is None or isinstance(pair, Rule | str) else pair
            found[name][axis] = (as_rule(low) if low else None, as_rule(high) if high else None)
    return found


class Assembly:
    """One kernel in the making. `leaf` knows the accesses, and may know other parts."""

    def __init__(self, leaf: Leaf, their_names: Iterable[str]) -> None:
        self.builder = kb.Builder()
        self.translate = Translator(leaf)
        self.renamed: dict[str, str] = {}  # from their names to ours, where they differ
        self._theirs = set(their_names)
        self._given: set[str] = set()
        self._parameters: dict[Any, Expr] = {}
        self._temporaries: dict[Any, Expr] = {}

    def name_for(self, theirs: str) -> str:
        if theirs in self._given:
            raise BadInputError(f"two different things are named {theirs!r}")
        self._given.add(theirs)
        if made_safe(theirs, ()) == theirs:
            self._theirs.add(theirs)
            return theirs
        self.renamed[theirs] = self.new_name(theirs)
        return self.renamed[theirs]

    def new_name(self, like: str) -> str:
        name = made_safe(like, self._theirs)
        self._theirs.add(name)
        return name

    def symbol(self, symbol: Any, type: kb.Type | None) -> Expr:
        """What was assigned to it, or else a parameter."""
        key = _key_of(symbol)
        if key in self._temporaries:
            return self._temporaries[key]
        if key not in self._parameters:
            self._parameters[key] = self.builder.param(self.name_for(symbol.name), type=type)
        return self._parameters[key]

    def right_side(self, assignment: Any) -> Expr:
        """Also of `x += y` and its like."""
        value = self.translate(assignment.rhs)
        if sign := getattr(assignment, "binop", None):
            value = _UPDATES[sign](self.translate(assignment.lhs), value)
        return value

    def define(self, symbol: Any, value: Expr) -> None:
        key = _key_of(symbol)
        if key in self._parameters:
            raise BadInputError(f"'{symbol}' is used before it is assigned")
        if key in self._temporaries:
            self.translate.forget()
        self._temporaries[key] = kb.expr(value)

    def store(self, kernel: kb.KernelBuilder, target: Any, value: Expr) -> None:
        place = self.translate(target)
        if not isinstance(place, Place):
            raise untranslatable(target, "nothing can be assigned to it")
        kernel[place] = value
        self.translate.forget()

    def add_rules(self, field: Place, sides: Sides) -> None:
        """Before any statement, so that a symbol in a rule's value is a parameter."""
        if len({rule for pair in sides for rule in pair}) == 1:
            if rule := sides[0][0]:
                self.builder.boundary(field, self._translated(rule))
            return
        for axis, (low, high) in enumerate(sides):
            if low:
                self.builder.boundary(field, self._translated(low), axis=axis, side="low")
            if high:
                self.builder.boundary(field, self._translated(high), axis=axis, side="high")

    def _translated(self, rule: Rule) -> Rule:
        return rule if rule.value is None else replace(rule, value=self.translate(rule.value))


def _key_of(symbol: Any) -> Any:
    return symbol if isinstance(symbol, import_module("sympy").Dummy) else symbol.name
