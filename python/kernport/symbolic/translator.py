"""Turns SymPy's expressions into the builder's."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from importlib import import_module
from math import inf, nan
from typing import Any

from .. import builder as kb
from ..builder import Expr
from ..errors import UnsupportedError

Leaf = Callable[[Any], Expr | None]


def _folded(join: Callable[[Expr, Expr], Expr]) -> Callable[..., Expr]:
    return lambda *values: reduce(join, values)


_SAME_NAME = (
    "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp erf erfc floor sign "
    "exp2 expm1 log2 log10 log1p fma hypot isnan isinf"
)

# By the name of SymPy's class, with its arguments translated.
_FUNCTIONS: dict[str, Callable[..., Expr]] = {
    **{name: getattr(kb, name) for name in _SAME_NAME.split()},
    "Abs": kb.abs,
    "Min": kb.min,
    "Max": kb.max,
    "Mod": operator.mod,
    "Sqrt": kb.sqrt,
    "Cbrt": kb.cbrt,
    "ceiling": kb.ceil,
    "frac": kb.fract,
    "gamma": kb.tgamma,
    "loggamma": kb.lgamma,
    "factorial": lambda x: kb.tgamma(x + 1),
    "log": lambda x, base=None: kb.log(x) if base is None else kb.log(x) / kb.log(base),
    "sec": lambda x: 1 / kb.cos(x),
    "csc": lambda x: 1 / kb.sin(x),
    "cot": lambda x: 1 / kb.tan(x),
    "sech": lambda x: 1 / kb.cosh(x),
    "csch": lambda x: 1 / kb.sinh(x),
    "coth": lambda x: 1 / kb.tanh(x),
    "asec": lambda x: kb.acos(1 / x),
    "acsc": lambda x: kb.asin(1 / x),
    "acot": lambda x: kb.atan(1 / x),
    "acoth": lambda x: kb.atanh(1 / x),
    "sinc": lambda x: kb.select(x == 0, 1, kb.sin(x) / x),
    "Heaviside": lambda x, middle=0.5: kb.select(x == 0, middle, kb.select(x > 0, 1, 0)),
    "KroneckerDelta": lambda i, j: kb.select(i == j, 1, 0),
    "UnevaluatedExpr": lambda x: x,
    "Equality": operator.eq,
    "Unequality": operator.ne,
    "StrictLessThan": operator.lt,
    "LessThan": operator.le,
    "StrictGreaterThan": operator.gt,
    "GreaterThan": operator.ge,
    "And": _folded(kb.logical_and),
    "Or": _folded(kb.logical_or),
    "Xor": _folded(lambda a, b: kb.boolean(a) != kb.boolean(b)),
    "Not": kb.logical_not,
    "Implies": lambda a, b: kb.logical_or(kb.logical_not(a), b),
    "ITE": kb.select,
}

_CONSTANTS: dict[str, kb.Value] = {
    "BooleanTrue": True,
    "BooleanFalse": False,
    "Infinity": inf,
    "NegativeInfinity": -inf,
    "NaN": nan,
    "Pi": kb.pi,
}


def untranslatable(what: Any, why: str = "") -> UnsupportedError:
    text = str(what)
    text = text if len(text) <= 200 else text[:200] + "..."
    return UnsupportedError(
        f"cannot translate {type(what).__name__} '{text}'" + (f": {why}" if why else "")
    )


class Translator:
    """`leaf` is asked first about each part, and knows what symbols and accesses stand for."""

    def __init__(self, leaf: Leaf) -> None:
        self._sympy: Any = import_module("sympy")
        self._leaf = leaf
        self._known: dict[Any, Expr] = {}

    def forget(self) -> None:
        """After an assignment, the same expression may have another value."""
        self._known.clear()

    def __call__(self, expression: Any) -> Expr:
        if isinstance(expression, self._sympy.MatrixBase):
            rows = [[self(each) for each in row] for row in expression.tolist()]
            return kb.expr([row[0] for row in rows] if expression.cols == 1 else rows)
        if not isinstance(expression, self._sympy.Basic):
            return kb.expr(expression)
        if expression not in self._known:
            found = self._leaf(expression)
            self._known[expression] = self._translated(expression) if found is None else found
        return self._known[expression]

    def _translated(self, e: Any) -> Expr:
        sympy = self._sympy
        # A user's Function("sin") is not the sine.
        name = type(e).__name__ if (type(e).__module__ or "").startswith("sympy.") else ""
        if name in _CONSTANTS:
            return kb.expr(_CONSTANTS[name])
        if isinstance(e, sympy.Number | sympy.NumberSymbol):
            return kb.expr(self._number(e))
        if isinstance(e, sympy.Add):
            return self._sum(e.args)
        if isinstance(e, sympy.Mul):
            return self._product(e.args)
        if isinstance(e, sympy.Pow):
            return self._power(*e.args)
        if isinstance(e, sympy.Piecewise):
            result = kb.expr(nan)
            for value, condition in reversed(e.args):
                is_last = condition is sympy.true
                result = self(value) if is_last else kb.select(self(condition), self(value), result)
            return result
        if name in _FUNCTIONS and not isinstance(e, sympy.core.function.AppliedUndef):
            return _FUNCTIONS[name](*map(self, e.args))
        raise untranslatable(e)

    def _number(self, e: Any) -> float | Fraction:
        if e.is_Integer:
            return int(e)
        exact = self._sympy.Rational(e.evalf(40) if e.is_NumberSymbol else e)
        fraction = Fraction(int(exact.p), int(exact.q))
        return float(e) if e.is_Float and float(e) == fraction else fraction

    def _sum(self, terms: tuple[Any, ...]) -> Expr:
        total = self(terms[0])
        for term in terms[1:]:
            if term.is_Mul and term.args[0] is self._sympy.S.NegativeOne:
                total = total - self._product(term.args[1:])
            else:
                total = total + self(term)
        return total

    def _product(self, factors: tuple[Any, ...]) -> Expr:
        if len(factors) > 1 and factors[0] is self._sympy.S.NegativeOne:
            return -self._product(factors[1:])
        above, below = [], []
        for factor in factors:
            if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                below.append(self._power(factor.base, -factor.exp))
            else:
                above.append(self(factor))
        # One divisor at a time: the product of several integers could wrap.
        return reduce(operator.truediv, below, reduce(operator.mul, above or [kb.expr(1)]))

    def _power(self, base: Any, exponent: Any) -> Expr:
        if exponent.is_Rational and exponent < 0 and exponent.q == 2:
            return 1 / self._power(base, -exponent)
        if exponent.is_Rational and exponent.q == 2:
            root = kb.sqrt(self(base))
            return root if exponent.p == 1 else root ** int(exponent.p)
        if exponent.is_Integer:
            return self(base) if exponent == 1 else self(base) ** int(exponent)
        # Between integers, ** would give 0 for a negative exponent.
        if exponent.is_integer and exponent.is_nonnegative:
            return self(base) ** self(exponent)
        return kb.pow(self(base), self(exponent))
