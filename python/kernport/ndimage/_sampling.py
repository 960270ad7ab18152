"""Kernels that read an array between its cells, with SciPy's modes and order of operations."""

import itertools
from functools import lru_cache

from ..kernels import Kernel
from ._casts import rounded
from ._launch import MOST_KERNELS

# For each mode, `inside` brings a place x beyond an axis of n cells back to within a cell of it,
# and `cell` does so for the index i, which is then at most one beyond. An index that is still off
# the array reads the nearest cell. Only the `grid-` modes and `reflect` give the cells a width.
_MIRRORED = "select(i < n, i, 2 * n - 2 - i)"
_MODES = {
    "constant": ("x", _MIRRORED),
    "grid-constant": ("x", "i"),
    "nearest": ("x", "i"),
    "mirror": ("mirrored(rest(x, 2 * n - 2), n)", _MIRRORED),
    "reflect": ("reflected(select(-2 * n <= x < 0, x, rest(x, 2 * n)), n, x < 0)", "i"),
    "wrap": ("rest(x, n - 1) + select(x < 0, n - 1, 0)", _MIRRORED),
    "grid-wrap": (
        "select(x < 0, x + n * (trunc((-1 - x) / n) + 1), rest(x, n))",
        "select(i < 0, n - 1, select(i < n, i, 0))",
    ),
}
_HELPERS = """\
function rest(x, period) = x - period * trunc(x / period)
function mirrored(x, n) {
  if x <= 1 - n { return x + (2 * n - 2) }
  return select(x < n, abs(x), 2 * n - 2 - x)
}
function reflected(x, n, is_before) {
  if is_before { return select(x < -n, x + 2 * n, max(-x, 1e-15) - 1) }
  return select(x < n, x, 2 * n - x - 1)
}"""


@lru_cache(MOST_KERNELS)
def sampler(
    source: str,
    result: str,
    rank: int,
    order: int,
    mode: str,
    places: tuple[str | None, ...],
    declarations: tuple[str, ...],
) -> Kernel:
    """`places` has an expression for each axis of `cells`, or None for the result's own index."""
    inside, cell = _MODES["reflect" if mode == "grid-mirror" else mode]
    if inside != "x":
        inside = f"select(0 <= x <= n - 1, x, select(n > 1, {inside}, 0))"
    lines = [
        f"field result : {result}[{rank}]",
        f"array cells : {source}[{', '.join('?' * len(places))}]",
        "param cval : f64 = 0",
        *declarations,
        _HELPERS,
        f"function inside(x, n) = {inside}",
        f"function cell(i, n) = {cell}",
        "kernel sample {",
    ]
    moved = [axis for axis, place in enumerate(places) if place]
    for a in moved:
        lines += [
            f"  let n{a} = extent(cells, {a})",
            f"  let x{a} = inside({places[a]}, f64(n{a}))",
            f"  let floor{a} = floor(x{a}{'' if order else ' + 0.5'})",
            f"  let first{a} = i64(clamp(floor{a}, -2, f64(n{a})))",
            f"  let i{a} = [cell(first{a} + k, n{a}) for k in range({order + 1})]",
            f"  let near{a} = 1 - (x{a} - floor{a})",
            f"  let w{a} = [near{a}, 1 - near{a}]",
        ]

    lines.append("  var total = f64(0)")
    for corner in itertools.product(range(order + 1), repeat=len(moved)):
        sides = dict(zip(moved, corner, strict=True))
        indices = [f"i{a}({sides[a]})" if a in sides else f"index({a})" for a in range(len(places))]
        term = f"f64(cells[{', '.join(indices)}])"
        if mode == "grid-constant" and moved:
            is_on = " and ".join(f"0 <= {indices[a]} < n{a}" for a in moved)
            term = f"select({is_on}, {term}, cval)"
        weights = [f"w{a}({side})" for a, side in sides.items() if order]
        lines.append(f"  total += {' * '.join([term, *weights])}")

    test = "0 <= x{0} <= n{0} - 1" if mode == "constant" else "isfinite(x{0})"
    lines.append(
        f"  total = select({' and '.join(map(test.format, moved)) or 'true'}, total, cval)"
    )
    return Kernel("\n".join([*lines, f"  result = {rounded('total', result)}", "}"]))
