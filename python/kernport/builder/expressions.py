"""Values and their operators."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NoReturn, Protocol, TypeAlias

import numpy as np

from .literals import literal, plain
from .names import Names
from .nodes import Binding, Node, slots


class Symbolic(Protocol):
    """A SymPy expression or matrix."""

    @property
    def free_symbols(self) -> Any: ...


Number: TypeAlias = float | Fraction | np.generic
Value: TypeAlias = "Expr | Number | Symbolic | Sequence[Value] | np.ndarray[Any, Any]"
Operator: TypeAlias = "Callable[[Expr, Value], Expr]"


def infix(sign: str, binding: Binding) -> Callable[[Value, Value], "Expr"]:
    # The brackets keep the order of every operation: a + (b + c) is not a + b + c.
    chains = binding not in (Binding.COMPARISON, Binding.POWER)
    needs = (binding + (not chains), binding + 1)
    return lambda left, right: Expr(Node(f"$ {sign} $", nodes_of([left, right]), binding, needs))


def _both_ways(sign: str, binding: Binding) -> tuple[Operator, Operator]:
    join = infix(sign, binding)
    return join, lambda right, left: join(left, right)


class Expr:
    """A value, like a `let` at the line of Python that made it."""

    __array_ufunc__ = None  # NumPy then leaves `numpy.float32(2) * u` to us

    def __init__(self, node: Node) -> None:
        self._node = node

    def _read(self) -> Node:
        return self._node

    __add__, __radd__ = _both_ways("+", Binding.SUM)
    __sub__, __rsub__ = _both_ways("-", Binding.SUM)
    __mul__, __rmul__ = _both_ways("*", Binding.PRODUCT)
    __truediv__, __rtruediv__ = _both_ways("/", Binding.PRODUCT)
    __floordiv__, __rfloordiv__ = _both_ways("//", Binding.PRODUCT)
    __mod__, __rmod__ = _both_ways("%", Binding.PRODUCT)
    __matmul__, __rmatmul__ = _both_ways("@", Binding.PRODUCT)
    __pow__, __rpow__ = _both_ways("**", Binding.POWER)
    __lshift__, __rlshift__ = _both_ways("<<", Binding.SHIFT)
    __rshift__, __rrshift__ = _both_ways(">>", Binding.SHIFT)
    __and__, __rand__ = _both_ways("&", Binding.BIT_AND)
    __rxor__ = _both_ways("^", Binding.BIT_XOR)[1]
    __or__, __ror__ = _both_ways("|", Binding.BIT_OR)
    __lt__ = _both_ways("<", Binding.COMPARISON)[0]
    __le__ = _both_ways("<=", Binding.COMPARISON)[0]
    __gt__ = _both_ways(">", Binding.COMPARISON)[0]
    __ge__ = _both_ways(">=", Binding.COMPARISON)[0]

    def __xor__(self, other: Value) -> "Expr":
        # In text, `x ^ 2` gets a warning that it is no power. Python's users know.
        left, right = nodes_of([self, other])
        if right.pattern.isdecimal():
            right = Node(hex(int(right.pattern)))
        return infix("^", Binding.BIT_XOR)(Expr(left), Expr(right))

    def __eq__(self, other: Value) -> "Expr":  # type: ignore[override]
        return infix("==", Binding.COMPARISON)(self, other)

    def __ne__(self, other: Value) -> "Expr":  # type: ignore[override]
        return infix("!=", Binding.COMPARISON)(self, other)

    def __hash__(self) -> int:
        return id(self)

    def __neg__(self) -> "Expr":
        return Expr(Node("-$", [self._read()], Binding.SIGN, (Binding.POWER,)))

    def __pos__(self) -> "Expr":
        return Expr(Node("+$", [self._read()], Binding.SIGN, (Binding.POWER,)))

    def __invert__(self) -> "Expr":
        return Expr(Node("~$", [self._read()], Binding.SIGN, (Binding.POWER,)))

    def __abs__(self) -> "Expr":
        return Expr(Node("abs($)", [self._read()], built_in="abs"))

    def __getitem__(self, offsets: Value) -> "Expr":
        """The value as the cell at these offsets computes it."""
        return self._followed_by("[]", indices_of(offsets))

    def __call__(self, *component: Value) -> "Expr":
        """A component of a vector, or a row or an entry of a matrix."""
        return self._followed_by("()", indices_of(component))

    def _followed_by(self, brackets: str, indices: list[Value]) -> "Expr":
        pattern = f"${brackets[0]}{slots(len(indices))}{brackets[1]}"
        return Expr(Node(pattern, nodes_of([self, *indices]), needs=(Binding.NAME,)))

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "an expression has no truth value until its kernel runs: use select(c, a, b) or "
            "`with k.if_(c)` for `if`, & | ~ for `and` `or` `not`, (a < x) & (x < b) for "
            "a < x < b, and the builder's min and max for Python's"
        )

    def __iter__(self) -> NoReturn:
        # Python would otherwise try the offsets 0, 1, 2... for ever.
        raise TypeError("an expression cannot be iterated: take its components as v(0), v(1)...")

    def __repr__(self) -> str:
        from .printer import sketch

        return f"<kernport.builder.{type(self).__name__} {sketch(self._read())}>"


def indices_of(key: Any) -> list[Value]:
    key = plain(key)
    return [plain(each) for each in key] if isinstance(key, tuple | list) else [key]


def nodes_of(values: Iterable[Value], owner: Names | None = None) -> list[Node]:
    """SymPy's symbols are looked up in `owner`, or else in the builder of the other values."""
    values = list(values)
    for each in values:
        if owner is None and isinstance(each, Expr):
            owner = each._node.owner
    return [node_of(each, owner) for each in values]


def node_of(value: Value, owner: Names | None = None) -> Node:
    if isinstance(value, Expr):
        return value._read()
    if isinstance(value, np.ndarray):
        value = value.tolist() if value.ndim else value[()]
    if isinstance(value, list | tuple | range):
        return Node(f"[{slots(len(value))}]", nodes_of(value, owner))
    if number := literal(value):
        return number
    if hasattr(value, "free_symbols"):
        from ..symbolic.in_builder import translate

        return translate(value, owner)._read()
    raise TypeError(f"{value!r} cannot be part of an expression")


def expr(value: Value) -> Expr:
    """A number, a list, or what a place holds now, as a value."""
    return Expr(node_of(value))
