"""Finding devices, and choosing the queue for some work."""

from dataclasses import dataclass
from typing import Any

from . import _core
from ._core import Device, Queue
from .errors import BadInputError

DeviceLike = Device | str | None


@dataclass(frozen=True)
class Backend:
    """A plugin that was found. `problem` says why it cannot be used, or is empty."""

    name: str
    description: str
    problem: str
    devices: tuple[str, ...]


def backends() -> list[Backend]:
    """Loads every plugin, and lists its devices by name."""
    listed = _core.list_backends()
    return [Backend(name, about, problem, tuple(all_)) for name, about, problem, all_ in listed]


def device(which: DeviceLike = None) -> Device:
    """Opens 'cuda', 'cuda:1' or 'opencl:NVIDIA'.

    With None it is the device of `with queue:`, or else that of KERNPORT_BACKEND and
    KERNPORT_DEVICE, or else the best.
    """
    if isinstance(which, Device):
        return which
    if which is None:
        current = _core.current_queue()
        return current.device if current else _core.open_device("")
    if not isinstance(which, str):
        raise TypeError(f"a device is a Device or a name such as 'cuda:0', but not {which!r}")
    return _core.open_device(which)


def queue_on(which: DeviceLike) -> Queue:
    """That of `with queue:` if it is on the device, and else the device's own."""
    chosen, current = device(which), _core.current_queue()
    return current if current and current.device == chosen else chosen.queue


def wrap_stream(stream: Any, device: DeviceLike = "cuda") -> Queue:
    """A queue whose work goes to a stream of CuPy or PyTorch, or to a vendor's own handle.

    The queue keeps the object alive. A bare handle must outlive it.
    """
    if hasattr(stream, "__cuda_stream__"):
        handle = stream.__cuda_stream__()[1]
    else:
        handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int) or handle < 0:
        raise BadInputError(f"{stream!r} is not a stream")
    return _core.wrap_stream(queue_on(device).device, handle, stream)
