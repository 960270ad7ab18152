"""Makes results in the input's own library. None is imported here: the caller has done that."""

import sys
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core, _exchange, _types
from .._core import Strided
from ..arrays import Array
from ..errors import UnsupportedError


def library_of(array: object) -> str:
    if not isinstance(array, np.ndarray | Strided):
        for name in ("cupy", "torch"):
            if name in sys.modules and _exchange._comes_from(array, name):
                return name
        if "jax" in sys.modules and isinstance(array, sys.modules["jax"].Array):
            return "jax"
    return ""


def type_named(name: str, dtype: Any) -> int:
    """The code of NumPy's, JAX's or PyTorch's dtype."""
    if type(dtype).__module__ == "torch":
        dtype = str(dtype).removeprefix("torch.")
    try:
        return _types.code_of(dtype)
    except UnsupportedError as error:
        raise UnsupportedError(f"'{name}': {error}") from None


def check_type(name: str, array: Any) -> None:
    """So that a refusal names the argument. A dtype that NumPy cannot read is left to DLPack."""
    if not isinstance(array, Strided):
        with suppress(TypeError):
            type_named(name, getattr(array, "dtype", None))


def on_host(name: str, values: Any) -> NDArray[Any]:
    """Waits for an array that is on a device."""
    if isinstance(values, np.ndarray) or not _exchange.is_array(values):
        return np.asarray(values)
    check_type(name, values)
    found = _exchange.describe(values)
    host = Array(found)._on_host() if isinstance(found, Strided) else found
    if host.type == _types.BF16:
        return (host.cells.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    return host.cells


def empty_beside(model: Any, found: object, shape: tuple[int, ...], code: int) -> Any:
    """An array that can be written, where `model` lies. `found` is its description."""
    library = library_of(model)
    if library == "cupy":
        with model.device:
            return sys.modules["cupy"].empty(shape, _types.dtype_of(code))
    if library == "torch":
        name = "bfloat16" if code == _types.BF16 else _types.dtype_of(code).name
        return model.new_empty(shape, dtype=getattr(sys.modules["torch"], name))
    if library == "jax":
        dtype = _types.dtype_of(code)
        if sys.modules["jax"].dtypes.canonicalize_dtype(dtype) != dtype:
            raise UnsupportedError(f"'output' can be {dtype} only with JAX's jax_enable_x64")
    if isinstance(found, Strided):
        return Array(_core.allocate(_core.current_queue() or found.queue, code, shape))
    return np.empty(shape, _types.dtype_of(code))


def handed_over(model: Any, result: Any) -> Any:
    """JAX's arrays cannot be written, so it gets a result only when that is made."""
    if library_of(model) != "jax":
        return result
    jax = sys.modules["jax"]
    if isinstance(result, Array) and result.size:
        return jax.numpy.from_dlpack(result)
    return jax.device_put(np.asarray(result), model.device)
