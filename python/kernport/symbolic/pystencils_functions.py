"""The functions that pystencils adds to SymPy, by the names of their classes."""

import operator
from collections.abc import Callable

from .. import builder as kb
from ..builder import Expr


def _quotient(a: Expr, b: Expr) -> Expr:
    """C's, which rounds toward zero."""
    floor = a // b
    return kb.select((floor < 0) & (a % b != 0), floor + 1, floor)


def _if_bit(position: Expr, bits: Expr, then: Expr, otherwise: kb.Value = 0) -> Expr:
    return kb.select((bits >> position) & 1, then, otherwise)


FUNCTIONS: dict[str, Callable[..., Expr]] = {
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
    "bit_shift_left": operator.lshift,
    "bit_shift_right": operator.rshift,
    "bit_conditional": _if_bit,
    "int_power_of_2": lambda exponent, *_: 1 << exponent,
    "int_div": _quotient,
    "int_rem": lambda a, b: a - _quotient(a, b) * b,
    "div_ceil": lambda a, b: _quotient(a + b - 1, b),
    "ceil_to_multiple": lambda a, b: _quotient(a + b - 1, b) * b,
    "round_to_multiple_towards_zero": lambda a, b: _quotient(a, b) * b,
    "fast_division": kb.fast_div,
    "fast_sqrt": kb.fast_sqrt,
    "fast_inv_sqrt": kb.fast_rsqrt,
    "AutoCast": lambda value: value,
    "ConditionalFieldAccess": lambda read, is_outside, other=0: kb.select(is_outside, other, read),
}

# By the name of a reduction's operation: over cells, of two values, and of two numbers.
REDUCTIONS: dict[str, tuple[Callable[..., Expr], Callable[..., Expr], Callable[..., object]]] = {
    "Add": (kb.sum, operator.add, operator.add),
    "Mul": (kb.product, operator.mul, operator.mul),
    "Min": (kb.min, kb.min, min),
    "Max": (kb.max, kb.max, max),
}
