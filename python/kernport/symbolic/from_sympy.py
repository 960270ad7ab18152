"""A kernel from SymPy's assignments or equations."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, NamedTuple

from .. import builder as kb
from ..builder import Expr, Place
from ..builder.names import made_safe
from ..builder.program import Over
from ..builder.types import TypeLike
from ..devices import DeviceLike
from ..errors import BadInputError
from ..kernels import Kernel
from .adapter import RenamingKernel
from .assembly import Assembly, Boundary, sides_by_field
from .indexed import cell_of, counter_of
from .translator import untranslatable


class _Pair(NamedTuple):
    lhs: Any
    rhs: Any


def from_sympy(
    assignments: Any,
    *,
    dtype: TypeLike | Mapping[Any, TypeLike] = "f64",
    boundary: Boundary = None,
    over: "Over | None" = None,
    name: str = "stencil",
    device: DeviceLike = None,
    schedule: str = "",
) -> Kernel:
    """Runs `Eq`s, `Assignment`s or pairs, such as `Eq(v[i, j], a * u[i - 1, j])`, in order.

    The first indexed left side names the counters. Each `IndexedBase` is an array to pass by name,
    of `dtype`, which may be a mapping by name. Free symbols are parameters with no default.
    """
    sympy: Any = import_module("sympy")
    steps = _listed(sympy, assignments)
    sides = [side for step in steps for side in (step.lhs, step.rhs)]
    accesses: dict[str, list[Any]] = {}
    for access in {each for side in sides for each in side.atoms(sympy.Indexed)}:
        accesses.setdefault(access.base.name, []).append(access)
    counters = _counters_of([step.lhs for step in steps if isinstance(step.lhs, sympy.Indexed)])
    places: dict[str, tuple[Place, int]] = {}

    def leaf(part: Any) -> Expr | None:
        if isinstance(part, sympy.Indexed) and part.base.name in places:
            return cell_of(*places[part.base.name], part.indices, counters, assembly.translate)
        if part in counters:
            return kb.index(counters.index(part))
        if isinstance(part, sympy.Symbol):
            return assembly.symbol(part, kb.i64 if part.is_integer else None)
        return None

    symbols = {each.name for side in sides for each in side.atoms(sympy.Symbol)}
    assembly = Assembly(leaf, symbols | set(accesses))
    types = _types_of(dtype, accesses)
    for base in sorted(accesses):
        places[base] = _declare(assembly, base, types[base], accesses[base], counters)
    fields = {base: place for base, (place, _) in places.items() if place._kind == "field"}
    for base, rules in sides_by_field(boundary, fields, len(counters)).items():
        assembly.add_rules(fields[base], rules)

    kernel = assembly.builder.kernel(made_safe(name, ()), over)
    for step in steps:
        value = assembly.right_side(step)
        if isinstance(step.lhs, sympy.Indexed):
            # SymPy has no casts, and floor(x) is a float here.
            stored = types[step.lhs.base.name]
            assembly.store(kernel, step.lhs, stored(value) if stored.name[0] in "iu" else value)
        elif isinstance(step.lhs, sympy.Symbol) and step.lhs not in counters:
            assembly.define(step.lhs, value)
        else:
            raise untranslatable(step.lhs, "nothing can be assigned to it")
    if assembly.renamed:
        return RenamingKernel(kernel, assembly.renamed, device, schedule)
    return kernel.build(device=device, schedule=schedule)


def _listed(sympy: Any, assignments: Any) -> list[Any]:
    ast: Any = import_module("sympy.codegen.ast")
    if isinstance(assignments, Mapping):
        assignments = assignments.items()
    elif isinstance(assignments, sympy.Basic) and not isinstance(assignments, ast.CodeBlock):
        assignments = [assignments]
    steps = []
    for each in assignments:
        if isinstance(each, tuple) and len(each) == 2:
            steps.append(_Pair(*(sympy.sympify(side, strict=True) for side in each)))
        elif isinstance(each, sympy.Equality | ast.AssignmentBase):
            steps.append(each)
        else:
            raise untranslatable(each, "it is not an Eq, an Assignment or a pair")
    return steps


def _counters_of(targets: list[Any]) -> list[Any]:
    if not targets:
        raise BadInputError("nothing is assigned to an indexed value, such as v[i, j]")
    indices = list(targets[0].indices)
    while indices and indices[-1].is_Integer:
        indices.pop()
    counters = [counter_of(each) for each in indices]
    if not counters or None in counters or len(set(counters)) < len(counters):
        raise untranslatable(targets[0], "each axis needs a counter of its own, as in v[i, j]")
    return counters


def _types_of(dtype: Any, bases: Mapping[str, Any]) -> dict[str, kb.Type]:
    if not isinstance(dtype, Mapping):
        return dict.fromkeys(bases, kb.type_of(dtype))
    given = {str(key): kb.type_of(value) for key, value in dtype.items()}
    if unknown := given.keys() - bases.keys():
        raise BadInputError(f"there is a dtype for {min(unknown)!r}, but no such array")
    return dict.fromkeys(bases, kb.f64) | given


def _declare(
    assembly: Assembly, base: str, type: kb.Type, accesses: list[Any], counters: list[Any]
) -> tuple[Place, int]:
    """A field if it is used near the cell, and otherwise an array of any shape. Also its rank."""
    name, rank, length = assembly.name_for(base), len(counters), len(accesses[0].indices)
    if any(len(each.indices) != length for each in accesses):
        raise BadInputError(f"{base!r} does not always have the same number of indices")
    is_near = any(list(map(counter_of, each.indices[:rank])) == counters for each in accesses)
    if not is_near:
        return assembly.builder.array(name, type[(None,) * length]), length
    if length == rank:
        return assembly.builder.field(name, type[rank]), rank
    shape, last = accesses[0].base.shape, [each.indices[-1] for each in accesses]
    if length == rank + 1 and shape is not None and shape[-1].is_Integer:
        return assembly.builder.field(name, type[rank](int(shape[-1]))), rank
    if length > rank + 1 or not all(each.is_Integer for each in last):
        raise untranslatable(min(accesses, key=str), "one whole number may follow the counters")
    return assembly.builder.field(name, type[rank](int(max(last)) + 1)), rank
