"""A kernel that is called with its author's names and arrays, where the text has others."""

from collections.abc import Callable, Mapping
from typing import Any

from ..arrays import Array
from ..builder import KernelBuilder
from ..devices import DeviceLike
from ..kernels import Kernel

# For each of their arrays, the fields of ours that are views of it, and the last indices of each.
Views = Mapping[str, Mapping[str, tuple[int | slice, ...]]]


class RenamingKernel(Kernel):
    def __init__(
        self, kernel: KernelBuilder, renamed: Mapping[str, str], device: DeviceLike, schedule: str
    ) -> None:
        builder = kernel._builder
        required = builder._required_by(kernel)
        super().__init__(
            builder.program(), kernel.name, device=device, schedule=schedule, required=required
        )
        self._renamed = renamed

    def __call__(self, /, *arrays: object, **named: object) -> Any:
        if self._renamed:
            named = {self._renamed.get(name, name): value for name, value in named.items()}
        return super().__call__(*arrays, **named)


class PystencilsKernel(RenamingKernel):
    """Ignores arguments that it does not need, and folds reductions into the arrays given."""

    def __init__(
        self,
        kernel: KernelBuilder,
        renamed: Mapping[str, str],
        device: DeviceLike,
        schedule: str,
        views: Views,
        folds: Mapping[str, Callable[[Any, Any], Any]],
        make_reversed: Callable[[], Kernel] | None,
    ) -> None:
        super().__init__(kernel, renamed, device, schedule)
        self._views, self._folds = views, folds
        self._known = {*self.fields, *self.program.parameters}
        fields = self.program.fields
        self._shaped = [name for name in self.fields if not fields[name].has_own_shape]
        self._last_axis = fields[self._shaped[0]].rank - 1 if self._shaped else 0
        self._make_reversed = make_reversed if self._last_axis else None
        self._reversed: Kernel | None = None

    def __call__(self, /, *arrays: object, **named: Any) -> Any:
        # Kernel calls this again with the arrays that it has converted, under our names.
        ours = {}
        for name, value in named.items():
            if name in self._views:
                ours.update({part: value[(..., *key)] for part, key in self._views[name].items()})
            elif (own := self._renamed.get(name, name)) in self._known:
                ours[own] = value
            elif name in self._folds and tuple(getattr(value, "shape", ())) != (1,):
                raise TypeError(f"the reduction {name!r} is folded into an array of one element")
        totals = Kernel.__call__(self if arrays else self._suited_to(ours), *arrays, **ours)
        if totals is None:
            return None
        theirs = {own: name for name, own in self._renamed.items()}
        totals = {theirs.get(name, name): total for name, total in totals.items()}
        for name in totals.keys() & named.keys():
            named[name][0] = self._folds[name](_first_of(named[name]), totals[name])
        return totals

    def _suited_to(self, given: dict[str, Any]) -> Kernel:
        """Our last axis is the one to run along. In the layout 'fzyx', that is their first."""
        if self._make_reversed is None:
            return self
        arrays, last = [given.get(name) for name in self._shaped], self._last_axis
        if not all(_is_reversed(array, last) for array in arrays):
            return self
        if self._reversed is None:
            self._reversed = self._make_reversed()
        given.update(zip(self._shaped, (_reversed(each, last) for each in arrays), strict=True))
        return self._reversed


def _first_of(array: Any) -> Any:
    return array.numpy()[0] if isinstance(array, Array) else array[0].item()


def _is_reversed(array: Any, last: int) -> bool:
    strides: Any = array.stride() if hasattr(array, "stride") else getattr(array, "strides", ())
    can_turn = isinstance(array, Array) or hasattr(array, "swapaxes")
    return can_turn and len(strides) > last and abs(strides[0]) < abs(strides[last])


def _reversed(array: Any, last: int) -> Any:
    # pystencils has at most three axes, so one exchange reverses them.
    if isinstance(array, Array):
        return array.transpose(*range(last, -1, -1), *range(last + 1, array.ndim))
    return array.swapaxes(0, last)
