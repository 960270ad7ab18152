"""Boundary rules."""

from dataclasses import dataclass

from .expressions import Value, node_of
from .names import Names
from .nodes import Node

__all__ = [
    "Rule",
    "constant",
    "dirichlet",
    "halo",
    "mirror",
    "nearest",
    "neumann",
    "odd_mirror",
    "periodic",
    "reflect",
]


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    value: "Value | None" = None

    def _node(self, owner: Names) -> Node:
        if self.value is None:
            return Node(self.name)
        return Node(f"{self.name}($)", [node_of(self.value, owner)])


periodic, nearest, reflect, mirror, halo = map(
    Rule, ["periodic", "nearest", "reflect", "mirror", "halo"]
)


def constant(value: Value) -> Rule:
    """A read beyond the edge gives this."""
    return Rule("constant", value)


def dirichlet(value: Value) -> Rule:
    """The field has this value on the face."""
    return Rule("dirichlet", value)


def neumann(rise: Value) -> Rule:
    """The field rises outward by this much per cell."""
    return Rule("neumann", rise)


def odd_mirror(about: "Value | None" = None) -> Rule:
    """As `mirror`, but turned about this value, or about 0."""
    return Rule("odd_mirror", about)


def as_rule(rule: Rule | str) -> Rule:
    for each in (periodic, nearest, reflect, mirror, halo, odd_mirror()):
        if rule == each.name:
            return each
    if not isinstance(rule, Rule):
        raise TypeError(f"{rule!r} is not a boundary rule, such as periodic or dirichlet(0)")
    return rule
