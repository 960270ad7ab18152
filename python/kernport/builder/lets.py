"""Decides which nodes of a kernel get a `let`, and before which statement it stands."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..errors import BadInputError
from .nodes import Node, Statement

# Well within both the language's depth of brackets and Python's depth of calls.
_DEEPEST = 48


@dataclass
class _Block:
    start: int  # of the `if`, for an `else`
    end: int


def walk(roots: Iterable[Node]) -> list[Node]:
    """Every node once, after its operands."""
    found = set(pending := list(roots))
    while pending:
        for operand in pending.pop().operands:
            if operand not in found:
                found.add(operand)
                pending.append(operand)
    return sorted(found, key=lambda node: node.time)


def place_lets(statements: Sequence[Statement]) -> list[list[Node]]:
    """The nodes to name before each statement, operands first.

    A `let` stands where Python made its node, or before the block that it outlives.
    """
    lines = {each.line: at for at, each in enumerate(statements)}
    times = [each.line.time for each in statements]
    stored = {each.stores for each in statements} - {None}
    blocks = _blocks_around(statements)
    nodes = walk(lines)

    uses = Counter(operand for node in nodes for operand in node.operands)
    named: set[Node] = set()
    timely: set[Node] = set()  # those whose value depends on where they stand
    depth: dict[Node, int] = {}
    for node in nodes:
        depth[node] = 1 + max((depth[x] for x in node.operands if x not in named), default=0)
        if depth[node] >= _DEEPEST or (uses[node] > 1 and _computes(node)):
            named.add(node)
        elif node.is_event or node.reads in stored or not timely.isdisjoint(node.operands):
            timely.add(node)

    lets: list[list[Node]] = [[] for _ in statements]
    spans = {line: (at, at) for line, at in lines.items()}  # the first use and the last
    for node in reversed(nodes):
        first, last = spans[node]
        if node not in lines:
            made = bisect_left(times, node.time)
            at = min(made, first)
            while (block := blocks[at]) and block.end < last:
                at = block.start
            if at < made and node.reads in stored:
                raise BadInputError("a value that was read in a block is used after it: use a var")
            if node in named or (node in timely and at < last):
                lets[at].append(node)
                first = last = at
        for operand in node.operands:
            known = spans.get(operand, (first, last))
            spans[operand] = (min(known[0], first), max(known[1], last))
    return [each[::-1] for each in lets]


def _computes(node: Node) -> bool:
    """Not a number, a name, a coordinate or a plain read."""
    if node.reads is not None or node.built_in in ("index", "extent"):
        return node.size > 1 + len(node.operands) or node.built_in.startswith("sample")
    return bool(node.operands)


def _blocks_around(statements: Sequence[Statement]) -> list[_Block | None]:
    """The innermost block of a `let` just before each statement."""
    around: list[_Block | None] = []
    unclosed: list[_Block] = []
    for at, statement in enumerate(statements):
        around.append(unclosed[-1] if unclosed else None)
        start = at
        if statement.closes:
            closed = unclosed.pop()
            start, closed.end = closed.start, at
        if statement.opens:
            unclosed.append(_Block(start, len(statements)))
    return around
