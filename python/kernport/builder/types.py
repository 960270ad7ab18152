"""Types: `f32(x)` casts, `f32[2]` has two axes, and `f32[2](9)` has components too."""

from dataclasses import dataclass, replace
from typing import TypeAlias

from numpy.typing import DTypeLike

from .. import _types
from .expressions import Expr, Value, indices_of, node_of
from .names import BUILT_IN
from .nodes import Node, slots

__all__ = [
    "Type", "bf16", "boolean", "f16", "f32", "f64", "i8", "i16", "i32", "i64",
    "type_of", "u8", "u16", "u32", "u64",
]  # fmt: skip


@dataclass(frozen=True)
class Type:
    name: str

    def __call__(self, value: Value) -> Expr:
        return Expr(Node(f"{self.name}($)", [node_of(value)], built_in=self.name))

    def __getitem__(self, axes: "Value | tuple[Value | None, ...] | None") -> "Shaped":
        """A field's number of axes, a grid, or an array's extents. Data fills in None."""
        return Shaped(self, tuple(indices_of(axes)))


@dataclass(frozen=True, eq=False)
class Shaped:
    type: Type
    axes: "tuple[Value | None, ...]"
    components: tuple[Value, ...] = ()

    def __call__(self, *components: Value) -> "Shaped":
        return replace(self, components=tuple(indices_of(components)))

    def _node(self) -> Node:
        pattern = f"{self.type.name}[{slots(len(self.axes))}]"
        if self.components:
            pattern += f"({slots(len(self.components))})"
        sizes = [*self.axes, *self.components]
        return Node(pattern, [Node("?") if each is None else node_of(each) for each in sizes])


TypeLike: TypeAlias = Type | DTypeLike

_NAMES = "f16 bf16 f32 f64 i8 i16 i32 i64 u8 u16 u32 u64 bool".split()  # noqa: SIM905
BUILT_IN.update(_NAMES)
f16, bf16, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64, boolean = map(Type, _NAMES)


def type_of(dtype: TypeLike) -> Type:
    """Of a NumPy dtype or a name. The language's names come first: 'i8' has 8 bits."""
    if isinstance(dtype, Type):
        return dtype
    if isinstance(dtype, str) and dtype in _NAMES:
        return Type(dtype)
    return Type(_types.name_of(_types.code_of(dtype)))


def as_shaped(type: object) -> Shaped:
    if not isinstance(type, Shaped):
        raise TypeError(f"a type with its axes is needed, such as f32[2], and not {type!r}")
    return type
