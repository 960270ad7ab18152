"""Records the statements of one kernel."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from ..devices import DeviceLike
from ..errors import BadInputError
from ..kernels import Kernel
from .actions import Runnable
from .expressions import Expr, Value, node_of, nodes_of
from .functions import logical_not
from .nodes import Binding, Node, Statement, local, slots
from .places import Place, as_place
from .types import Shaped, TypeLike, as_shaped, type_of

if TYPE_CHECKING:
    from .program import Builder


class _Update(Expr):
    """What `k[u] += x` hands back to `k`. Over an index list, only `+=` and `-=` are atomic."""

    def __init__(self, target: "_Target", sign: str, change: Value) -> None:
        self.place, self.sign = target.place, sign
        self.change = Expr(node_of(change, target._node.owner))
        super().__init__((target + self.change if sign == "+=" else target - self.change)._node)


class _Target(Expr):
    def __init__(self, place: Place) -> None:
        super().__init__(place._read())
        self.place = place

    def __iadd__(self, change: Value) -> Expr:
        return _Update(self, "+=", change)

    def __isub__(self, change: Value) -> Expr:
        return _Update(self, "-=", change)


class KernelBuilder(Runnable):
    """From `Builder.kernel`. `k[u] = value` stores, and `k[u] += value` and its like work too."""

    def __init__(self, builder: "Builder", name: str, head: Node) -> None:
        super().__init__(name, builder._names)
        self._builder, self._head = builder, head
        self._statements: list[Statement] = []
        self._depth = 0
        self._end_of_if: Statement | None = None

    def build(self, *, device: DeviceLike = None, schedule: str = "") -> Kernel:
        """This kernel as a function of arrays."""
        program, required = self._builder.program(), self._builder._required_by(self)
        return Kernel(program, self.name, device=device, schedule=schedule, required=required)

    def __getitem__(self, place: Expr) -> Expr:
        return _Target(as_place(place))

    def __setitem__(self, place: Expr, value: Value) -> None:
        if isinstance(value, _Update) and value.place is place:
            self._store("", place, value.sign, value.change)
        else:
            self._store("", place, "=", value)

    def var(self, value: Value, type: "TypeLike | None" = None) -> Place:
        """A variable of this cell, with its first value."""
        name = local(self._names)
        typed = "" if type is None else f" : {type_of(type).name}"
        self._add(f"var ${typed} = $", Expr(name), value, declares=name)
        return Place(name, "var")

    def reduce(self, name: str, total: Expr) -> Expr:
        """Combines `sum(x)`, `product(x)`, `min(x)` or `max(x)` over all cells."""
        node = node_of(total, self._names)
        if node.pattern not in ("sum($)", "product($)", "min($)", "max($)"):
            raise BadInputError(f"a reduction is a sum, product, min or max, and not {total!r}")
        result = self._builder._reduction(name)
        self._add(f"reduce $ = {node.pattern}", result, Expr(node.operands[0]))
        return result

    # Conditions and loops, each for a `with`

    @contextmanager
    def if_(self, condition: Value) -> Iterator[None]:
        with self._block("if $ {", condition):
            yield
        self._end_of_if = self._statements[-1]

    def else_(self) -> AbstractContextManager[None]:
        if not self._statements or self._statements[-1] is not self._end_of_if:
            raise BadInputError("else_() must come right after the block of an if_()")
        self._statements.pop()
        return self._block("} else {")

    @contextmanager
    def for_(self, *bounds: Value) -> Iterator[Expr]:
        """A loop on the device, with the arguments of `range`. Gives its counter."""
        counter = local(self._names)
        head = f"for $ in loop({slots(len(bounds))}) {{"
        with self._block(head, Expr(counter), *bounds, declares=counter):
            yield Expr(counter)

    @contextmanager
    def while_(self, condition: Callable[[], Value]) -> Iterator[None]:
        """The condition comes as a function, since a value would never change."""
        if isinstance(condition, Expr):
            raise TypeError("while_() takes a function, as in while_(lambda: x < 1)")
        with self._block("while $ {", True):
            with self._block("if $ {", logical_not(Expr(node_of(condition(), self._names)))):
                self.break_()
            yield

    def break_(self) -> None:
        self._add("break")

    def continue_(self) -> None:
        self._add("continue")

    # Atomics give what was there before.

    def atomic_add(self, place: Expr, value: Value) -> Expr:
        return self._atomic("", place, "+=", value)

    def atomic_min(self, place: Expr, value: Value) -> Expr:
        return self._atomic("min ", place, "=", value)

    def atomic_max(self, place: Expr, value: Value) -> Expr:
        return self._atomic("max ", place, "=", value)

    def shared(self, type: Shaped) -> Place:
        """An array for each group."""
        name = local(self._names)
        self._add("shared $ : $", Expr(name), Expr(as_shaped(type)._node()), declares=name)
        return Place(name, "array")

    def barrier(self) -> None:
        self._add("barrier")

    def _atomic(self, which: str, place: Expr, sign: str, value: Value) -> Expr:
        old = local(self._names)
        self._store(f"let $ = atomic {which}", place, sign, value, old)
        return Expr(old)

    def _store(
        self, head: str, place: Expr, sign: str, value: Value, declares: Node | None = None
    ) -> None:
        target = as_place(place)._read()
        operands = [*([declares] if declares else []), *target.operands]
        line = Node(
            f"{head}{target.pattern} {sign} $",
            [*operands, node_of(value, self._names)],
            owner=self._names,
            built_in=target.built_in,
        )
        self._statements.append(Statement(line, target.reads, declares))

    def _add(self, pattern: str, *values: Value, declares: Node | None = None) -> None:
        line = Node(pattern, nodes_of(values, self._names), Binding.ANY, owner=self._names)
        self._statements.append(Statement(line, declares=declares))

    @contextmanager
    def _block(self, head: str, *values: Value, declares: Node | None = None) -> Iterator[None]:
        self._add(head, *values, declares=declares)
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
            self._add("}")
