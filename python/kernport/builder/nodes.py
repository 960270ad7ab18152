"""What is recorded: nodes, which are pieces of text with slots for others, and statements."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from itertools import count

from ..errors import BadInputError
from .names import Names

# Orders nodes and statements as the user's Python made them.
now = count().__next__

_HUGE = 1 << 30


class Binding(IntEnum):
    """How tightly an operation holds its operands."""

    ANY = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    BIT_OR = 5
    BIT_XOR = 6
    BIT_AND = 7
    SHIFT = 8
    SUM = 9
    PRODUCT = 10
    SIGN = 11
    POWER = 12
    ATOM = 13
    NAME = 14


class Node:
    """Each `$` of the pattern stands for an operand, in brackets if it binds less than `needs`."""

    __slots__ = (
        "binding", "built_in", "is_event", "needs", "operands",
        "owner", "pattern", "reads", "size", "time",
    )  # fmt: skip

    def __init__(
        self,
        pattern: str,
        operands: Iterable["Node"] = (),
        binding: Binding = Binding.ATOM,
        needs: tuple[int, ...] = (),
        *,
        owner: Names | None = None,
        built_in: str = "",
        reads: "Node | None" = None,
        is_event: bool = False,
    ) -> None:
        self.pattern, self.binding, self.needs = pattern, binding, needs
        self.operands: tuple[Node, ...] = tuple(operands)
        self.built_in = built_in  # which no declaration may hide
        self.reads = reads  # the name of a place
        self.is_event = is_event  # it matters where, and how often, it is computed
        self.time = now()
        self.size: int = min(_HUGE, 1 + sum(each.size for each in self.operands))
        self.owner: Names | None = owner
        for each in self.operands:
            if self.owner is None:
                self.owner = each.owner
            elif each.owner not in (None, self.owner):
                raise BadInputError("what one builder hands out cannot be used with another")

    @property
    def is_local(self) -> bool:
        """A `var` or its like, which gets its name when it is printed."""
        return not self.pattern


def local(owner: Names) -> Node:
    return Node("", binding=Binding.NAME, owner=owner)


@dataclass(frozen=True)
class Statement:
    line: Node
    stores: Node | None = None
    declares: Node | None = None

    @property
    def opens(self) -> bool:
        return self.line.pattern.endswith("{")

    @property
    def closes(self) -> bool:
        return self.line.pattern.startswith("}")


def slots(number: int) -> str:
    return ", ".join("$" * number)
