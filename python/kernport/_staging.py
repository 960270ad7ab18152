"""Brings any arrays to one device for the length of a call, and their changes back."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from . import _core, _exchange
from ._core import Strided
from ._exchange import HostArray
from .arrays import Array, lend, upload
from .devices import DeviceLike, queue_on
from .errors import BadInputError


@contextmanager
def staged(
    arrays: Mapping[str, Any], written: set[str], device: DeviceLike = None, is_raw: bool = False
) -> Iterator[dict[str, Array]]:
    """Gives the arrays as ours, inside `with` of their queue. Names are for messages.

    A raw kernel is not told of strides, so a copy must not change them.
    """
    found: dict[int, HostArray | Strided] = {}  # an array that has two names is staged once
    for name, array in arrays.items():
        if not isinstance(array, Strided) and not _exchange.is_array(array):
            raise TypeError(f"'{name}' must be an array, but is {type(array).__name__}")
        if id(array) not in found:
            found[id(array)] = _exchange.describe(array)
        if name in written and _is_read_only(found[id(array)]):
            raise BadInputError(f"the kernel writes '{name}', but its array is read-only")

    queues = (each.queue for each in found.values() if isinstance(each, Strided))
    queue = _core.current_queue() or next(queues, None) or queue_on(device)
    ours: dict[int, Array] = {}
    copied: list[tuple[HostArray, Array]] = []
    changed = {id(arrays[name]) for name in written}
    for key, each in found.items():
        reached = Array(each) if isinstance(each, Strided) else lend(each, queue)
        if reached is None and isinstance(each, HostArray):
            if is_raw and not each.cells.flags.c_contiguous:
                name = next(name for name, array in arrays.items() if id(array) == key)
                raise BadInputError(
                    f"'{name}' must be copied to the device, which would move its cells: "
                    "make it contiguous in C order"
                )
            reached = upload(each, queue)
            if key in changed:
                copied.append((each, reached))
        assert reached is not None
        ours[key] = reached

    with queue:
        yield {name: ours[id(array)] for name, array in arrays.items()}
    for host, copy in copied:
        if host.cells.flags.c_contiguous and host.can_be_lent:
            copy._download(host.address)
        else:
            np.copyto(host.cells, copy._on_host().cells.view(host.cells.dtype.newbyteorder("=")))


def _is_read_only(array: HostArray | Strided) -> bool:
    return array.is_read_only if isinstance(array, Strided) else not array.cells.flags.writeable
