"""Stencil and array kernels that run on any CPU or GPU, with NumPy's bits on each."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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

if TYPE_CHECKING:
    from . import builder, ndimage
    from .builder import Builder
    from .symbolic.from_pystencils import from_pystencils
    from .symbolic.from_sympy import from_sympy

__version__ = _core.version()

__all__ = [
    "Array",
    "Backend",
    "BadInputError",
    "Builder",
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
    "builder",
    "device",
    "empty",
    "from_pystencils",
    "from_sympy",
    "full",
    "ndimage",
    "ones",
    "wrap_stream",
    "zeros",
]

# These load on first use, which keeps `import kernport` short.
_MODULES = ("builder", "ndimage")
_HOMES = {
    "Builder": "builder",
    "from_pystencils": "symbolic.from_pystencils",
    "from_sympy": "symbolic.from_sympy",
}

if not TYPE_CHECKING:  # which would take any misspelt name for one of these

    def __getattr__(name: str) -> Any:
        if name in _MODULES:
            return import_module(f".{name}", __name__)
        if name in _HOMES:
            return getattr(import_module(f".{_HOMES[name]}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
