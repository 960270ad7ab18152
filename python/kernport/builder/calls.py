"""Turns a call of a built-in function into a node."""

from dataclasses import dataclass
from typing import Literal

from .expressions import Expr, Value, nodes_of
from .literals import plain
from .names import BUILT_IN, checked
from .nodes import Node
from .places import name_of

# "literals": axes and orders, which may be NumPy's integers. "place": the first is a name.
Takes = Literal["values", "literals", "place"]


@dataclass(frozen=True)
class Function:
    """A built-in function, with the arguments that it has in kernel text."""

    name: str
    takes: Takes = "values"
    is_event: bool = False

    def __call__(self, *values: Value, **named: Value) -> Expr:
        pattern = ", ".join(["$"] * len(values) + [f"{checked(key)} = $" for key in named])
        given = [*values, *named.values()]
        if self.takes != "values":
            given = [plain(v) if isinstance(plain(v), int) else v for v in given]
        operands, place = nodes_of(given), None
        if self.takes == "place":
            operands[0] = place = name_of(values[0] if values else None)
        text = f"{self.name}({pattern})"
        return Expr(Node(text, operands, built_in=self.name, reads=place, is_event=self.is_event))


def functions(names: str, takes: Takes = "values", is_event: bool = False) -> list[Function]:
    BUILT_IN.update(names.split())
    return [Function(name, takes, is_event) for name in names.split()]
