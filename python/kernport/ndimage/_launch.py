"""Runs one generated kernel on views, whatever their rank and overlap."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from ..errors import UnsupportedError
from ._views import MOST_AXES, View, groups_of

# For each generator. The compiled code of a kernel that is dropped stays in the cache on disk.
MOST_KERNELS = 128

# For each axis of a kernel, the views' axis that it is, or None if it is made of idle ones.
Layout = tuple[int | None, ...]


def launch(
    kernel_for: Callable[[Layout], Callable[..., Any]],
    target: View,
    sources: Mapping[str, View],
    busy: Collection[int],
    values: Mapping[str, Any],
) -> Any:
    """`target` is the field `result`. Along axes that are not `busy`, cells do not interact."""
    written = target.scratch() if any(map(target.may_overlap, sources.values())) else target
    views = {"result": written, **sources}
    groups = groups_of(list(views.values()), busy)
    if len(groups) > MOST_AXES:
        views = {name: _dense(view, name in sources) for name, view in views.items()}
        groups = groups_of(list(views.values()), busy)
    if len(groups) > MOST_AXES:
        raise UnsupportedError(
            f"'input' has {len(groups)} axes when neighbours that are left alone count as one, "
            f"and a kernel has at most {MOST_AXES}"
        )
    layout = tuple(group[0] if group and group[0] in busy else None for group in groups)
    arrays = {name: view.merged(groups) for name, view in views.items()}
    reductions = kernel_for(layout)(**arrays, **values)
    if views["result"] is not target:
        target.copy_from(views["result"])
    return reductions


def _dense(view: View, is_read: bool) -> View:
    if view.is_dense:
        return view
    copy = view.scratch()
    if is_read:
        copy.copy_from(view)
    return copy
