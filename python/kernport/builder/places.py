"""What can be stored to, and is read anew at each use."""

from collections.abc import Sequence
from typing import Literal

from .expressions import Expr, Value, indices_of, nodes_of
from .nodes import Binding, Node, slots

Kind = Literal["field", "array", "state", "var"]


class Place(Expr):
    """A field, an array, a state or a `var`, or a part of one."""

    def __init__(
        self,
        name: Node,
        kind: Kind,
        cell: Sequence[Node] = (),
        component: Sequence[Node] = (),
        is_absolute: bool = False,
    ) -> None:
        super().__init__(name)
        self._kind: Kind = kind
        self._cell, self._component, self._is_absolute = cell, component, is_absolute

    def _read(self) -> Node:
        pattern = "$"
        if self._cell:
            indices = slots(len(self._cell))
            pattern = f"at($, {indices})" if self._is_absolute else f"$[{indices}]"
        if self._component:
            pattern += f"({slots(len(self._component))})"
        operands = [self._node, *self._cell, *self._component]
        built_in = "at" if self._is_absolute else ""
        binding = Binding.NAME if pattern == "$" else Binding.ATOM
        return Node(pattern, operands, binding, reads=self._node, built_in=built_in)

    def __getitem__(self, key: Value) -> Expr:
        """A field's cell at these offsets, or an array's at these indices."""
        moves_component = any(each.operands for each in self._component)
        if self._cell or self._kind in ("state", "var") or moves_component:
            return super().__getitem__(key)
        return Place(self._node, self._kind, self._nodes(key), self._component)

    def __call__(self, *component: Value) -> Expr:
        if self._component:
            return super().__call__(*component)
        return Place(self._node, self._kind, self._cell, self._nodes(component), self._is_absolute)

    def _update(self, other: Value) -> Expr:
        # Python would give the name to a new value, and the var would never change.
        if self._kind == "var":
            raise TypeError("a var changes through its kernel: write k[s] += x, and not s += x")
        return NotImplemented  # type: ignore[no-any-return]

    __iadd__ = __isub__ = __imul__ = __itruediv__ = __ifloordiv__ = __imod__ = _update
    __ipow__ = __imatmul__ = __ilshift__ = __irshift__ = __iand__ = __ior__ = __ixor__ = _update

    def _nodes(self, key: Value) -> list[Node]:
        return nodes_of(indices_of(key), self._node.owner)


def as_place(place: object) -> Place:
    if not isinstance(place, Place):
        raise TypeError(f"{place!r} is a value, and not a field, an array, a state or a var")
    return place


def name_of(place: object) -> Node:
    """For where the language takes a name and no value."""
    whole = as_place(place)
    if whole._cell or whole._component:
        raise TypeError(f"a whole field or array is needed, and not {place!r}")
    return whole._node


def at(place: Expr, *indices: Value) -> Place:
    """The cell of a field or an array at these indices, counted from 0."""
    if not indices:
        raise TypeError("at() needs an index for each axis")
    whole = as_place(place)
    return Place(name_of(whole), whole._kind, whole._nodes(indices), is_absolute=True)
