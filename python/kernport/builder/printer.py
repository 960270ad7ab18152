"""Prints nodes and statements as kernel text."""

from collections.abc import Sequence
from itertools import count, zip_longest

from ..errors import BadInputError
from .lets import place_lets
from .names import Names
from .nodes import Binding, Node, Statement

# Outside kernels there is no `let`, so a value of more nodes than this goes into a function.
_LARGEST_INLINE = 100


class Printer:
    def __init__(self, names: Names) -> None:
        self.functions: list[str] = []
        self._names = names
        self._fresh = (name for n in count(1) if (name := f"t{n}") not in names.values)
        self._in_sight: dict[Node, str] = {}

    def body(self, statements: Sequence[Statement]) -> list[str]:
        """The lines of a kernel or a function."""
        lines: list[str] = []
        scopes: list[list[Node]] = [[]]
        for statement, lets in zip(statements, place_lets(statements), strict=True):
            for node in lets:
                value = self.text(node)
                lines.append(f"{'  ' * len(scopes)}let {self._name(node, scopes[-1])} = {value}")
            if statement.closes:
                self._forget(scopes.pop())
            indent = "  " * len(scopes)
            if statement.opens:
                scopes.append([])
            if statement.declares:
                self._name(statement.declares, scopes[-1])
            lines.append(indent + self.text(statement.line))
        self._forget(scopes.pop())
        return lines

    def line(self, node: Node) -> str:
        """One that stands outside kernels."""
        return self._filled(node, [self._small(each) for each in node.operands])

    def text(self, node: Node) -> str:
        if node in self._in_sight:
            return self._in_sight[node]
        if node.is_local:
            raise BadInputError("a var or a loop's counter is used outside its block or its kernel")
        return self._filled(node, node.operands)

    def _filled(self, node: Node, operands: Sequence[Node]) -> str:
        if node.built_in in self._names.values:
            raise BadInputError(
                f"the built-in {node.built_in!r} is hidden by a declaration of that name: rename it"
            )
        first, *pieces = node.pattern.split("$")
        parts = [first]
        for operand, needs, piece in zip_longest(operands, node.needs, pieces, fillvalue=None):
            assert operand is not None
            is_loose = operand.binding < (needs or 0) and operand not in self._in_sight
            parts += [f"({self.text(operand)})" if is_loose else self.text(operand), piece or ""]
        return "".join(parts)

    def _small(self, node: Node) -> Node:
        if node.size <= _LARGEST_INLINE:
            return node
        lines = self.body([Statement(Node("return $", [node]))])
        if len(lines) == 1:
            return node
        name = next(self._fresh)
        self.functions += [f"function {name}() {{", *lines, "}"]
        return Node(f"{name}()")

    def _name(self, node: Node, scope: list[Node]) -> str:
        scope.append(node)
        self._in_sight[node] = next(self._fresh)
        return self._in_sight[node]

    def _forget(self, scope: list[Node]) -> None:
        for node in scope:
            del self._in_sight[node]


def sketch(node: Node, depth: int = 5) -> str:
    """The top of an expression, for people."""
    if node.is_local or (depth <= 0 and node.operands and node.binding != Binding.NAME):
        return "var" if node.is_local else "..."
    text, *pieces = node.pattern.split("$")
    for at, (operand, piece) in enumerate(zip(node.operands, pieces, strict=True)):
        inner = sketch(operand, depth - 1)
        text += f"({inner})" if at < len(node.needs) and operand.binding < node.needs[at] else inner
        text += piece
    return text
