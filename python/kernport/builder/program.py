"""Records the declarations and blocks of a program, and prints it."""

from collections.abc import Iterable, Mapping, Sequence
from math import nan
from typing import Any, Literal, TypeAlias

import numpy as np

from ..errors import BadInputError
from ..program import Program
from .actions import Actions, Runnable, lines_of
from .expressions import Expr, Value, indices_of, node_of, nodes_of
from .kernel import KernelBuilder
from .lets import walk
from .literals import plain
from .names import Names, checked
from .nodes import Binding, Node, slots
from .places import Place, as_place, name_of
from .printer import Printer
from .rules import Rule, as_rule
from .types import Shaped, TypeLike, as_shaped, type_of

Over: TypeAlias = Expr | slice | int | Sequence[Expr | slice | int]


class Builder:
    """Collects a program. Core checks it, as any other text, when `program` is called."""

    def __init__(self) -> None:
        self._names = Names()
        self._declarations: list[Node] = []
        self._kernels: list[KernelBuilder] = []
        self._blocks: dict[str, list[Node]] = {}
        self._end: Node | None = None
        self._required: list[Node] = []
        self._reductions: set[str] = set()

    # Declarations

    def field(self, name: str, type: Shaped) -> Place:
        return self._stored("field", [name], type)[0]

    def fields(self, names: str, type: Shaped) -> list[Place]:
        """Several of one type, as in `u, v = b.fields("u, v", f32[2])`."""
        return self._stored("field", names.replace(",", " ").split(), type)

    def array(self, name: str, type: Shaped) -> Place:
        return self._stored("array", [name], type)[0]

    def arrays(self, names: str, type: Shaped) -> list[Place]:
        """Several that share their shape, and so can swap."""
        return self._stored("array", names.replace(",", " ").split(), type)

    def grid(self, name: str, extents: Sequence[Value]) -> Expr:
        return Expr(self._declare("grid", name, "", indices_of(extents)))

    def constant(self, name: str, value: Value) -> Expr:
        return Expr(self._declare("const", name, "", value))

    def param(
        self, name: str, default: "Value | None" = None, type: "TypeLike | None" = None
    ) -> Expr:
        """With no default, a kernel's caller must give it. In a simulation it is then NaN or 0."""
        if default is not None:
            return Expr(self._scalar("param", name, default, type))
        is_float = type is None or "f" in type_of(type).name
        self._required.append(self._scalar("param", name, nan if is_float else 0, type))
        return Expr(self._required[-1])

    def state(self, name: str, first: Value = 0, type: "TypeLike | None" = None) -> Place:
        state = Place(self._scalar("state", name, first, type), "state")
        self._names.values[name] = state
        return state

    def boundary(
        self,
        of: Expr | Iterable[Expr] | Literal["*"],
        rule: Rule | str,
        *,
        axis: int | None = None,
        side: Literal["low", "high"] | None = None,
        where: "Value | None" = None,
    ) -> None:
        """For a field, a component, several of those, or "*" for all fields. The last one wins."""
        if side not in (None, "low", "high") or (side and axis is None):
            raise BadInputError("a side is 'low' or 'high', and needs an axis")
        if isinstance(of, str) and of == "*":
            operands = [Node("*")]
        else:
            operands = [as_place(each)._read() for each in ([of] if isinstance(of, Expr) else of)]
        pattern = f"boundary {slots(len(operands))}"
        for words, value in ((f"axis $ {side or ''}", plain(axis)), ("where $", where)):
            if value is not None:
                pattern += f" {words.strip()}"
                operands.append(node_of(value, self._names))
        given = as_rule(rule)._node(self._names)
        self._add(f"{pattern} = {given.pattern}", [*operands, *given.operands])

    def kernel(
        self,
        name: str,
        over: "Over | None" = None,
        *,
        on: Expr | None = None,
        group: Sequence[Value] | None = None,
        fast: bool = False,
    ) -> KernelBuilder:
        """`over` is an index list, or slices such as `numpy.s_[1:-1, ::2]`."""
        pattern, operands = f"{'fast ' if fast else ''}kernel {checked(name)}", []
        if on is not None:
            pattern += " on $"
            operands.append(node_of(on))
        if over is not None:
            pattern += " over $"
            operands.append(name_of(over) if isinstance(over, Place) else _slices(over))
        if group is not None:
            pattern += " group $"
            operands.append(node_of(indices_of(group)))
        head = Node(pattern + " {", operands, owner=self._names)
        self._kernels.append(KernelBuilder(self, name, head))
        return self._kernels[-1]

    def expr(self, value: Value, symbols: Mapping[Any, Value] | None = None) -> Expr:
        """A SymPy expression as a value. Symbols not in `symbols` are declarations, by name."""
        if not hasattr(value, "free_symbols"):
            return Expr(node_of(value, self._names))
        from ..symbolic.in_builder import translate

        return Expr(translate(value, self._names, symbols)._read())

    # Blocks. Each call adds to its block.

    def init(self, *actions: Actions) -> None:
        self._extend("init", actions)

    def step(self, *actions: Actions, until: "Value | None" = None) -> None:
        self._extend("step", actions)
        if until is not None:
            self._end = Node("step until $ {", nodes_of([until], self._names), owner=self._names)

    def finish(self, *actions: Actions) -> None:
        self._extend("finish", actions)

    def block(self, name: str, *actions: Actions) -> Runnable:
        block = Runnable(name, self._names)
        self._extend(f"block {name}", actions)
        return block

    # Results

    def text(self) -> str:
        printer = Printer(self._names)
        lines = [printer.line(each) for each in self._declarations]
        for kernel in self._kernels:
            if kernel._depth:
                raise BadInputError(f"kernel {kernel.name!r} is still inside a `with` block")
            lines += ["", printer.line(kernel._head), *printer.body(kernel._statements), "}"]
        for title, actions in self._blocks.items():
            head = self._end if title == "step" and self._end else Node(title + " {")
            lines.append("")
            depth = 0
            for line in (head, *actions, Node("}")):
                depth -= line.pattern == "}"
                lines.append("  " * depth + printer.line(line))
                depth += line.pattern.endswith("{")
        return "\n".join([*lines, *printer.functions, ""])

    def program(self) -> Program:
        return Program(self.text(), "<builder>")

    def _required_by(self, kernel: KernelBuilder) -> list[str]:
        used = set(walk([*self._declarations, *(each.line for each in kernel._statements)]))
        return [each.pattern for each in self._required if each in used]

    def _extend(self, title: str, actions: Actions) -> None:
        lines = list(lines_of(actions))
        Node("", lines, owner=self._names)  # refuses those of another builder
        self._blocks.setdefault(title, []).extend(lines)

    def _add(self, pattern: str, operands: Iterable[Node]) -> None:
        self._declarations.append(Node(pattern, operands, owner=self._names))

    def _named(self, name: str) -> Node:
        node = Node(self._names.check_free(name), binding=Binding.NAME, owner=self._names)
        self._names.values[name] = Expr(node)
        return node

    def _declare(self, word: str, name: str, typed: str, value: Value) -> Node:
        line = f"{word} {self._names.check_free(name)}{typed} = $"
        self._add(line, nodes_of([value], self._names))
        return self._named(name)

    def _scalar(self, word: str, name: str, value: Value, type: "TypeLike | None") -> Node:
        if type is None and isinstance(value, np.generic):
            type = value.dtype
        typed = "" if type is None else f" : {type_of(type).name}"
        return self._declare(word, name, typed, plain(value))

    def _stored(
        self, kind: Literal["field", "array"], names: list[str], type: Shaped
    ) -> list[Place]:
        shape = as_shaped(type)._node()
        places = [Place(self._named(name), kind) for name in names]
        self._names.values.update(zip(names, places, strict=True))
        self._names.ranks.update(dict.fromkeys(names, _rank_of(kind, type)))
        self._add(f"{kind} {', '.join(names)} : {shape.pattern}", shape.operands)
        return places

    def _reduction(self, name: str) -> Expr:
        if name not in self._reductions:
            self._named(name)
            self._reductions.add(name)
        return self._names.values[name]


def _slices(over: Over) -> Node:
    patterns: list[str] = []
    bounds: list[Value] = []
    for each in over if isinstance(over, Sequence) else [over]:
        parts = [each.start, each.stop, each.step] if isinstance(each, slice) else [each]
        pattern = ":".join("" if part is None else "$" for part in parts)
        patterns.append(pattern.removesuffix(":"))
        bounds += [plain(part) for part in parts if part is not None]
    return Node(f"[{', '.join(patterns)}]", nodes_of(bounds))


def _rank_of(kind: str, type: Shaped) -> int:
    if kind == "array":
        return len(type.axes)
    return type.axes[0] if isinstance(type.axes[0], int) else 0
