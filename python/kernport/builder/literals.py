"""Numbers as text that means exactly the same."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from .. import _types
from .nodes import Binding, Node


def plain(value: Any) -> Any:
    """Without NumPy's type, for where the language wants a literal."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def literal(value: object) -> Node | None:
    """None if it is not a number."""
    if isinstance(value, bool | np.bool_):
        word = "true" if value else "false"
        return Node(word, built_in=word)
    if isinstance(value, np.generic):
        cast = _types.name_of(_types.code_of(value.dtype))
        inner = literal(value.item())
        assert inner is not None
        return Node(f"{cast}($)", [inner], built_in=cast)
    if isinstance(value, Fraction):
        return Node(f"{value.numerator}/{value.denominator}", binding=Binding.PRODUCT)
    if not isinstance(value, int | float):
        return None
    text = str(int(value)) if isinstance(value, int) else _digits(float(value))
    word = text.lstrip("-")
    binding = Binding.ATOM if word == text else Binding.SIGN
    return Node(text, binding=binding, built_in=word if word in ("inf", "nan") else "")


def _digits(value: float) -> str:
    shortest = repr(value)
    if not math.isfinite(value) or Fraction(shortest) == value:
        return shortest
    # Halfway between two narrower floats, digits that are only near would decide the rounding.
    if (math.frexp(value)[0] * 2**25).is_integer():
        mantissa, exponent = value.hex().split("p")
        return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}"
    return shortest
