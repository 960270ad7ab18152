"""The names that a program declares. Only what passes here is printed as a name."""

import re
from collections.abc import Container
from typing import TYPE_CHECKING

from ..errors import BadInputError

if TYPE_CHECKING:
    from .expressions import Expr

RESERVED = frozenset(
    {"and", "boundary", "field", "finish", "init", "kernel", "let"}
    | {"not", "or", "over", "param", "reduce", "step", "swap"}
)

# Filled by the modules that spell them.
BUILT_IN = {"at", "false", "inf", "loop", "nan", "true"}


def checked(name: str) -> str:
    if not isinstance(name, str) or not name.isidentifier():
        raise BadInputError(f"{name!r} cannot be a name: it is not an identifier")
    if name in RESERVED:
        raise BadInputError(f"{name!r} cannot be a name: it is a reserved word")
    return name


def made_safe(name: str, taken: Container[str]) -> str:
    """The name itself if it is free, hides nothing and may be declared, or else one like it."""
    if not name.isidentifier():
        name = re.sub("[^0-9A-Za-z]+", "_", name).strip("_")
        name = name if name.isidentifier() else f"_{name}"
    while name in RESERVED or name in BUILT_IN or name in taken:
        name += "_"
    return name


class Names:
    def __init__(self) -> None:
        self.values: dict[str, Expr] = {}
        self.ranks: dict[str, int] = {}  # of fields and arrays; 0 where only core knows
        self.runnable: set[str] = set()  # kernels and blocks are named apart

    def check_free(self, name: str) -> str:
        if checked(name) in self.values:
            raise BadInputError(f"{name!r} is declared twice")
        return name

    def add_runnable(self, name: str) -> str:
        if checked(name) in self.runnable:
            raise BadInputError(f"there is a kernel or a block named {name!r} already")
        self.runnable.add(name)
        return name
