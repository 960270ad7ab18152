"""The types of cells: as the language names them, as C numbers them, and as NumPy's dtypes."""

from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .errors import UnsupportedError

# In the order of kernport_type, which counts from 1.
_NUMPY_NAMES = {
    "f16": "float16",
    "bf16": "bfloat16",
    **{f"f{bits}": f"float{bits}" for bits in (32, 64)},
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    "bool": "bool",
}
_NAMES = dict(enumerate(_NUMPY_NAMES, 1))
_CODES = {name: code for code, name in enumerate(_NUMPY_NAMES.values(), 1)}
BF16 = _CODES["bfloat16"]


def code_of(dtype: DTypeLike) -> int:
    name = "bfloat16" if isinstance(dtype, str) and dtype == "bfloat16" else np.dtype(dtype).name
    if name not in _CODES:
        raise UnsupportedError(f"cells cannot be {name}, but only {', '.join(_CODES)}")
    return _CODES[name]


def name_of(code: int) -> str:
    """Such as 'f32'."""
    return _NAMES[code]


@cache
def dtype_of(code: int) -> np.dtype[Any]:
    if code != BF16:
        return np.dtype(_NUMPY_NAMES[_NAMES[code]])
    try:
        bfloat16: np.dtype[Any] = np.dtype(import_module("ml_dtypes").bfloat16)
    except ImportError as error:
        raise UnsupportedError("NumPy has no bfloat16 of its own: install ml_dtypes") from error
    return bfloat16


def storage_of(code: int) -> np.dtype[Any]:
    """A dtype of the same size, which needs nothing beyond NumPy."""
    return np.dtype(np.uint16) if code == BF16 else dtype_of(code)
