"""What `init`, `step` and `finish` list."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from .expressions import Expr, Value, nodes_of
from .literals import plain
from .names import Names, checked
from .nodes import Node
from .places import name_of


class Action:
    """One or more lines of a block."""

    def __init__(self, *lines: Node) -> None:
        self._lines = lines


class Runnable(Action):
    """A kernel or a named block."""

    def __init__(self, name: str, names: Names) -> None:
        self.name, self._names = names.add_runnable(name), names
        super().__init__(Node(name, owner=names))

    def __call__(self, /, **others: Value) -> Action:
        """Runs it with other fields, arrays or constants in place of those named."""
        if not others:
            return self
        pattern = f"{self.name}({', '.join(f'{checked(name)} = $' for name in others)})"
        values = nodes_of(map(plain, others.values()), self._names)
        return Action(Node(pattern, values, owner=self._names))


Actions: TypeAlias = "Action | Iterable[Actions]"


def lines_of(actions: Actions) -> Iterator[Node]:
    if isinstance(actions, Action):
        yield from actions._lines
    elif isinstance(actions, Iterable) and not isinstance(actions, str | Expr):
        for each in actions:
            yield from lines_of(each)
    else:
        raise TypeError(f"a block lists kernels, swaps and their like, and not {actions!r}")


def swap(a: Expr, b: Expr) -> Action:
    return Action(Node("swap $, $", [name_of(a), name_of(b)]))


def assign(state: Expr, value: Value) -> Action:
    name = name_of(state)
    return Action(Node("$ = $", [name, *nodes_of([value], name.owner)]))


def record(what: Expr | str, value: "Value | None" = None) -> Action:
    """Adds a row: `record(t)` of a state or a reduction, or `record("probe", value)`."""
    if isinstance(what, str) and value is not None:
        return Action(Node(f"record {checked(what)} = $", nodes_of([value])))
    if isinstance(what, str) or value is not None or what._read().size > 2:
        raise TypeError("record() takes a state or a reduction, or else a name and a value")
    return Action(Node("record $", nodes_of([what])))


def repeat(times: Value, *actions: Actions) -> Action:
    return Action(Node("repeat $ {", nodes_of([plain(times)])), *lines_of(actions), Node("}"))


def until(condition: Value, *actions: Actions, at_most: "Value | None" = None) -> Action:
    """Runs the actions once, and again while the condition is false."""
    if at_most is None:
        head = Node("until $ {", nodes_of([condition]))
    else:
        head = Node("until $ at most $ {", nodes_of([condition, plain(at_most)]))
    return Action(head, *lines_of(actions), Node("}"))
