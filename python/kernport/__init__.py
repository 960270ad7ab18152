"""Stencil and array kernels that run on any CPU or GPU, with NumPy's bits on each."""

from . import _core
from ._core import Device, Event, Graph, Queue
from .arrays import Array, array, asarray, empty, full, ones, zeros
from .devices import Backend, backends, device, wrap_stream
from .errors import (
    BadInputError,
    CompileError,
    DeviceLostError,
    Error,
    KernelWarning,
    NotANumberError,
    NotFoundError,
    OutOfMemoryError,
    UnsupportedError,
    WriteError,
)
from .kernels import Kernel, RawKernel
from .program import Program
from .simulation import Simulation

__version__ = _core.version()

__all__ = [
    "Array",
    "Backend",
    "BadInputError",
    "CompileError",
    "Device",
    "DeviceLostError",
    "Error",
    "Event",
    "Graph",
    "Kernel",
    "KernelWarning",
    "NotANumberError",
    "NotFoundError",
    "OutOfMemoryError",
    "Program",
    "Queue",
    "RawKernel",
    "Simulation",
    "UnsupportedError",
    "WriteError",
    "array",
    "asarray",
    "backends",
    "device",
    "empty",
    "full",
    "ones",
    "wrap_stream",
    "zeros",
]
