"""One call of a public function: brings its arrays to a device, and gives its result back."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import _core, _exchange
from .._core import Strided
from .._exchange import HostArray
from .._staging import staged
from ..arrays import Array, lend
from ..errors import BadInputError, UnsupportedError
from ._casts import convert
from ._libraries import check_type, empty_beside, handed_over, type_named
from ._views import View

_MOST_ARRAY_AXES = 5

# Reads the first view and writes the second.
Pass = Callable[[View, View], object]


class Operand:
    """An array of the caller's. `cells` is the same array in a form that `staged` takes."""

    def __init__(self, name: str, array: Any) -> None:
        if isinstance(array, np.generic | memoryview) or not _exchange.is_array(array):
            array = np.asarray(array)
        check_type(name, array)
        self.name, self.array = name, array
        # An Array has five axes at most, so one with more travels flat.
        is_flat = len(getattr(array, "shape", ())) > _MOST_ARRAY_AXES
        self.flat: Any = array.reshape(-1) if is_flat else None
        cells = self.flat if is_flat else array
        self.found = found = _exchange.describe(cells)
        self.cells = found if isinstance(found, Strided) else cells
        self.type = found._type if isinstance(found, Strided) else found.type
        shape = found.shape if isinstance(found, Strided) else found.cells.shape
        self.shape: tuple[int, ...] = tuple(array.shape) if is_flat else shape
        self.rank = len(self.shape)


def is_given(output: Any) -> bool:
    """Whether `output` is an array, and not a dtype."""
    return not isinstance(output, type) and _exchange.is_array(output)


def run(
    work: Callable[..., object],
    input: Operand,
    output: Any,
    *others: Operand,
    shape: tuple[int, ...] | None = None,
) -> Any:
    """Calls `work` with views of the input, the result and the others, if the result has cells."""
    shape = input.shape if shape is None else shape
    if is_given(output):
        result = Operand("output", output)
        if result.shape != shape:
            raise BadInputError(f"'output' must have the shape {shape}, but has {result.shape}")
    else:
        code = input.type if output is None else type_named("output", output)
        is_flat = len(shape) > _MOST_ARRAY_AXES
        if is_flat and isinstance(input.array, Strided):
            raise UnsupportedError(f"'output' would have {len(shape)} axes, and an Array has 5")
        extents = (math.prod(shape),) if is_flat else shape
        result = Operand("output", empty_beside(input.array, input.found, extents, code))

    if 0 not in shape:
        _compute(work, [input, *others], result, shape, is_new=not is_given(output))
    if not is_given(output):
        made = handed_over(input.array, result.array)
        return made if result.shape == shape else made.reshape(shape)
    if result.flat is not None and 0 not in shape:  # flattening may have made a copy
        output[...] = result.flat.reshape(shape)
    return output


def run_passes(passes: Sequence[Pass], input: Operand, output: Any) -> Any:
    """Each pass reads the one before it, in the result's type, as SciPy's do."""

    def work(source: View, target: View) -> None:
        if not passes:
            convert(source, target)
        # SciPy's booleans hold whole bytes between passes.
        between = "u8" if target.type == "bool" else target.type
        can_alternate = target.is_private and between == target.type
        for done, one in enumerate(passes, 1):
            left = len(passes) - done
            is_direct = left == 0 or (can_alternate and left % 2 == 0)
            written = target if is_direct else target.scratch(between)
            one(source, written)
            source = written

    return run(work, input, output)


def _compute(
    work: Callable[..., object],
    read: list[Operand],
    result: Operand,
    shape: tuple[int, ...],
    is_new: bool,
) -> None:
    arrays = {each.name: each.cells for each in read}
    # Staging would upload a new array, though nothing is in it.
    host = result.found if is_new and isinstance(result.found, HostArray) else None
    if host is None:
        arrays["output"] = result.cells
    with staged(arrays, {"output"} & arrays.keys()) as ours:
        queue = _core.current_queue()
        assert queue is not None
        lent = ours["output"] if host is None else lend(host, queue)
        cells = Array(_core.allocate(queue, result.type, result.shape)) if lent is None else lent
        source, *others = (View.of(ours[each.name], each.shape) for each in read)
        work(source, View.of(cells, shape, is_new), *others)
        if host is not None and lent is None:
            cells._download(host.address)
