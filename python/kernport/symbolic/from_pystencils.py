"""A kernel from the assignments of pystencils or lbmpy, read through their public API."""

from collections.abc import Sequence
from functools import partial, reduce
from importlib import import_module
from numbers import Integral
from typing import Any, TypeAlias

from .. import builder as kb
from ..builder import Expr, Place
from ..builder.names import made_safe
from ..builder.types import TypeLike
from ..devices import DeviceLike
from ..errors import BadInputError
from ..kernels import Kernel
from .adapter import PystencilsKernel
from .assembly import Assembly, Boundary, Sides, sides_by_field
from .pystencils_functions import FUNCTIONS, REDUCTIONS
from .translator import untranslatable

GhostLayers: TypeAlias = int | Sequence[int | tuple[int, int]]
Slices: TypeAlias = Sequence[slice | int]


def from_pystencils(
    assignments: Any,
    *,
    ghost_layers: GhostLayers | None = None,
    iteration_slice: Slices | slice | int | None = None,
    default_dtype: TypeLike = "f64",
    boundary: Boundary = None,
    name: str = "stencil",
    device: DeviceLike = None,
    schedule: str = "",
) -> Kernel:
    """Takes an assignment, a list or a collection, and is called as `kernel(src=a, omega=1.8)`.

    It updates the cells that pystencils' kernel does. With `boundary`, fields that have a rule
    need no ghost layers.
    """
    source = _Source(assignments, kb.type_of(default_dtype))
    rules = sides_by_field(boundary, source.fields, source.rank)
    if ghost_layers is not None and iteration_slice is not None:
        raise BadInputError("give ghost_layers or iteration_slice, but not both")
    if iteration_slice is None:
        over = _inside(source.ghost_layers(rules) if ghost_layers is None else ghost_layers, source)
    else:
        over = _checked_slices(iteration_slice, source.rank)

    def make(is_reversed: bool) -> Kernel:
        made = _Translation(source, made_safe(name, ()), rules, over, is_reversed)
        can_reverse = not is_reversed and all(map(_is_alike_on_all_axes, rules.values()))
        twin = partial(make, True) if can_reverse else None
        renamed = made.assembly.renamed
        return PystencilsKernel(
            made.kernel, renamed, device, schedule, made.views, made.folds, twin
        )

    return make(False)


class _Source:
    """The assignments, and what they access."""

    def __init__(self, assignments: Any, default: kb.Type) -> None:
        self.ps: Any = import_module("pystencils")
        self.sympy: Any = import_module("sympy")
        self.default = default
        steps = getattr(assignments, "all_assignments", assignments)
        self.steps = list(steps) if isinstance(steps, list | tuple) else [steps]
        for step in self.steps:
            if not isinstance(step, import_module("sympy.codegen.ast").AssignmentBase):
                raise untranslatable(step, "it is not an assignment")
            for part in self.sympy.preorder_traversal(step):
                if hasattr(part, "field") and not isinstance(part, self.ps.Field.Access):
                    raise untranslatable(part, "only a pystencils.Field can be accessed")

        self.symbols: set[Any] = set()
        self.accesses: dict[str, list[Any]] = {}
        pending = list(self.steps)
        while pending:
            for symbol in pending.pop().atoms(self.sympy.Symbol) - self.symbols:
                self.symbols.add(symbol)
                if isinstance(symbol, self.ps.Field.Access):
                    self.accesses.setdefault(symbol.field.name, []).append(symbol)
                    pending += map(self.sympy.sympify, (*symbol.offsets, *symbol.index))

        every = {name: self.accesses[name][0].field for name in sorted(self.accesses)}
        for field in every.values():
            if field.field_type.name in ("INDEXED", "BUFFER"):
                raise untranslatable(field, f"it is of the type {field.field_type.name}")
        self.tables = {
            name: field
            for name, field in every.items()
            if all(each.is_absolute_access for each in self.accesses[name])
        }
        self.fields = {name: field for name, field in every.items() if name not in self.tables}
        ranks = {field.spatial_dimensions for field in self.fields.values()}
        if len(ranks) != 1:
            raise BadInputError("a kernel needs fields, which all have the same number of axes")
        self.rank: int = ranks.pop()

    def type_of(self, typed: Any) -> kb.Type:
        """Of a field, a typed symbol or a cast."""
        dtype = typed.dtype
        if isinstance(dtype, self.ps.DynamicType):
            return kb.i64 if dtype is self.ps.DynamicType.INDEX_TYPE else self.default
        numpy_dtype = getattr(dtype, "numpy_dtype", None)
        if numpy_dtype is None or numpy_dtype.kind not in "biuf" or numpy_dtype.shape:
            raise untranslatable(typed, f"{dtype} is not the type of a number")
        return kb.type_of(numpy_dtype)

    def ghost_layers(self, rules: dict[str, Sides]) -> GhostLayers:
        """As deep on each side as the longest offset along any axis, but for fields with a rule."""
        depths = dict.fromkeys(self.fields, 0)
        for name in self.fields:
            for access in self.accesses[name]:
                if access.is_absolute_access:
                    continue
                if not _are_whole(access.offsets):
                    raise BadInputError(f"'{access}' has no fixed offset, so give ghost_layers")
                depths[name] = max(depths[name], *(abs(int(each)) for each in access.offsets))

        def depth(axis: int, side: int) -> int:
            return max((depths[name] for name in depths if not rules[name][axis][side]), default=0)

        return [(depth(axis, 0), depth(axis, 1)) for axis in range(self.rank)]

    def guarded_fields(self) -> set[str]:
        """Those that are read beyond the edge under a condition that drops the value."""
        guard = self.ps.sympyextensions.ConditionalFieldAccess
        return {each.args[0].field.name for step in self.steps for each in step.atoms(guard)}


class _Translation:
    """The kernel for arrays as they are, or for views of them with the axes reversed."""

    def __init__(
        self, source: _Source, name: str, rules: dict[str, Sides], over: Slices, is_reversed: bool
    ) -> None:
        self._source = source
        self._order = slice(None, None, -1 if is_reversed else 1)
        self._counters = list(source.ps.DEFAULTS.spatial_counters[: source.rank])[self._order]
        self._places: dict[tuple[str, tuple[int, ...]], Place] = {}
        self.views: dict[str, dict[str, tuple[int | slice, ...]]] = {}
        self.folds: dict[str, Any] = {}
        names = {*source.accesses, *(each.name for each in source.symbols)}
        self.assembly = Assembly(self._leaf, names)

        for field in (*source.fields.values(), *source.tables.values()):
            self._declare(field)
        guarded = source.guarded_fields()
        for (field, _), place in self._places.items():
            if field in source.fields:
                if field in guarded:
                    self.assembly.builder.boundary(place, kb.nearest)
                self.assembly.add_rules(place, rules[field][self._order])
        self.kernel = self.assembly.builder.kernel(name, over[self._order])
        self._add_statements()

    def _declare(self, field: Any) -> None:
        """Our fields have one axis of components, so each row of theirs becomes one of ours."""
        source, builder = self._source, self.assembly.builder
        name, type = self.assembly.name_for(field.name), source.type_of(field)
        is_table = field.name in source.tables
        declare = builder.array if is_table else builder.field
        shaped = type[(None,) * field.spatial_dimensions] if is_table else type[source.rank]
        if not field.index_dimensions:
            self._places[field.name, ()] = declare(name, shaped)
            return
        accesses = source.accesses[field.name]
        for each in accesses:
            if not _are_whole(each.index[:-1] if field.has_fixed_index_shape else each.index):
                raise untranslatable(each, "these indices must be whole numbers")
        if field.has_fixed_index_shape:
            length, last = int(field.index_shape[-1]), slice(None)
        else:
            length = 1 + max(int(each.index[-1]) for each in accesses)
            last = slice(length)
        for row in sorted({tuple(map(int, each.index[:-1])) for each in accesses}):
            part = self.assembly.new_name("_".join(map(str, (name, *row)))) if row else name
            self._places[field.name, row] = declare(part, shaped(length))
            if row or not field.has_fixed_index_shape:
                self.views.setdefault(field.name, {})[part] = (*row, last)

    def _add_statements(self) -> None:
        source, assembly = self._source, self.assembly
        totals: dict[str, tuple[str, list[Expr]]] = {}
        for step in source.steps:
            if hasattr(step, "reduction_op"):
                operation, terms = totals.setdefault(step.lhs.name, (step.reduction_op.name, []))
                if operation != step.reduction_op.name or operation not in REDUCTIONS:
                    raise untranslatable(step, "a name takes one of +, *, min and max")
                terms.append(source.type_of(step.lhs)(assembly.translate(step.rhs)))
            elif isinstance(step.lhs, source.ps.Field.Access):
                assembly.store(self.kernel, step.lhs, assembly.right_side(step))
            elif isinstance(step.lhs, source.sympy.Symbol):
                cast = self._type_of_symbol(step.lhs) or kb.expr
                assembly.define(step.lhs, cast(assembly.right_side(step)))
            else:
                raise untranslatable(step.lhs, "nothing can be assigned to it")
        for name, (operation, terms) in totals.items():
            over_cells, join, self.folds[name] = REDUCTIONS[operation]
            self.kernel.reduce(assembly.name_for(name), over_cells(reduce(join, terms)))

    def _type_of_symbol(self, symbol: Any) -> kb.Type | None:
        """None for a plain symbol, which then follows its use."""
        is_typed = isinstance(symbol, self._source.ps.TypedSymbol)
        return self._source.type_of(symbol) if is_typed else None

    def _leaf(self, part: Any) -> Expr | None:
        source, translate = self._source, self.assembly.translate
        if isinstance(part, source.ps.Field.Access):
            return self._access(part)
        if isinstance(part, source.sympy.Symbol):
            if part in self._counters:
                return kb.index(self._counters.index(part))
            if part in source.ps.DEFAULTS.spatial_counters:
                raise untranslatable(part, f"the fields have only {source.rank} axes")
            length = self._length(part)
            if length is not None:
                return length
            return self.assembly.symbol(part, self._type_of_symbol(part))
        if (type(part).__module__ or "").startswith("pystencils"):
            if type(part).__name__ in FUNCTIONS:
                return FUNCTIONS[type(part).__name__](*map(translate, part.args))
            if isinstance(part, source.ps.tcast):
                return source.type_of(part)(translate(part.expr))
        return None

    def _length(self, symbol: Any) -> Expr | None:
        """If the symbol is part of a field's shape."""
        for (name, _), place in self._places.items():
            shape = list(self._source.accesses[name][0].field.spatial_shape)
            if symbol in shape:
                in_order = shape if name in self._source.tables else shape[self._order]
                return kb.extent(place, in_order.index(symbol))
        return None

    def _access(self, access: Any) -> Expr:
        translate, field = self.assembly.translate, access.field
        index = access.index if field.index_dimensions else ()
        place = self._places[field.name, tuple(map(int, index[:-1]))]
        offsets = list(access.offsets)
        if field.name in self._source.fields:
            offsets = offsets[self._order]
        cell: Expr
        if access.is_absolute_access:
            cell = kb.at(place, *map(translate, offsets))
        elif _are_whole(offsets):
            cell = place[[int(each) for each in offsets]] if any(offsets) else place
        else:
            cell = kb.at(place, *(kb.index(n) + translate(by) for n, by in enumerate(offsets)))
        return cell(translate(index[-1])) if index else cell


def _are_whole(numbers: Sequence[Any]) -> bool:
    return all(isinstance(each, Integral) for each in numbers)


def _inside(layers: GhostLayers, source: _Source) -> Slices:
    axes = layers if isinstance(layers, Sequence) else [layers] * source.rank
    pairs = [each if isinstance(each, Sequence) else (each, each) for each in axes]
    depths = [depth for pair in pairs for depth in pair]
    if len(pairs) != source.rank or not _are_whole(depths) or min(depths) < 0:
        raise BadInputError(f"{layers!r} are not ghost layers for {source.rank} axes")
    return [slice(int(low) or None, -int(high) or None) for low, high in pairs]


def _checked_slices(given: Slices | slice | int, rank: int) -> Slices:
    slices = list(given) if isinstance(given, Sequence) else [given]
    if len(slices) != rank:
        raise BadInputError(f"the fields have {rank} axes, but there are {len(slices)} slices")
    for each in slices:
        parts = (each.start, each.stop, each.step) if isinstance(each, slice) else (each,)
        if not _are_whole([part for part in parts if part is not None]):
            raise untranslatable(each, "its bounds must be whole numbers")
    return slices


def _is_alike_on_all_axes(sides: Sides) -> bool:
    """Whether reversing the axes changes nothing, though corners are extended from axis 0 on."""
    rules = {rule for pair in sides for rule in pair}
    values = [rule.value for rule in rules if rule and rule.value is not None]
    return not values or (len(rules) == 1 and isinstance(values[0], int | float))
