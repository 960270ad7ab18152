"""Kernels from SymPy, against NumPy."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kernport as kp
from kernport import builder as kb

sp = pytest.importorskip("sympy", reason="SymPy is not installed")
ast = pytest.importorskip("sympy.codegen.ast")

i, j = sp.symbols("i j", integer=True)
a, x = sp.symbols("a x")
u, v, w = map(sp.IndexedBase, "uvw")


def random(shape, dtype=np.float64):
    return np.random.default_rng(0).uniform(-1, 1, shape).astype(dtype)


def test_a_stencil_with_temporaries_tables_counters_and_rules():
    u, v = (sp.IndexedBase(name, shape=(5, 7)) for name in "uv")  # Assignment needs shapes
    kernel = kp.from_sympy(
        [
            sp.Eq(x, u[i - 1, j] + u[i, j + 2]),
            ast.Assignment(v[i, j], a * x + w[j] * i),
            ast.AddAugmentedAssignment(v[i, j], u[0, j]),
            (x, x + v[i, j]),
            (v[i, j], x / 3),
        ],
        boundary={u: ["periodic", (None, kb.constant(sp.Symbol("edge")))]},
    )
    cells, table, out = random((5, 7)), random(7), np.empty((5, 7))
    kernel(u=cells, v=out, w=table, a=0.3, edge=9)
    pair = np.roll(cells, 1, 0) + np.pad(cells, ((0, 0), (0, 2)), constant_values=9)[:, 2:]
    assert_allclose(out, (1.3 * pair + table * np.arange(5)[:, None] + cells[0]) / 3)
    with pytest.raises(TypeError, match="needs 'a'"):
        kernel(u=cells, v=out, w=table, edge=9)


def test_functions():
    half = sp.Rational(1, 2)
    cases = {
        sp.sin(x) * sp.cos(x) - sp.tan(x): lambda t: np.sin(t) * np.cos(t) - np.tan(t),
        sp.exp(-(x**2)) / (x + 2) ** 3: lambda t: np.exp(-t * t) / (t + 2) ** 3,
        (x + 2) ** (-3 * half) + 2**x: lambda t: (t + 2) ** -1.5 + 2**t,
        sp.cbrt(x + 1) + sp.sqrt(2) * sp.E: lambda t: np.cbrt(t + 1) + 2**0.5 * np.e,
        sp.log(x + 2, 3) + sp.atan2(x, sp.pi): lambda t: (
            np.emath.logn(3, t + 2) + np.arctan(t / np.pi)
        ),
        sp.Max(x, 0, x**3) - sp.Min(x, half): lambda t: np.maximum(t, 0) - np.minimum(t, 0.5),
        sp.Piecewise((1, (x > 0) & (x <= half)), (x, x < -half), (7, True)): lambda t: np.select(
            [(t > 0) & (t <= 0.5), t < -0.5], [1, t], 7
        ),
        sp.Piecewise((x, sp.Xor(x > 0, x > half))): lambda t: np.where(
            (t > 0) ^ (t > 0.5), t, np.nan
        ),
        sp.Mod(5 * x, 2) + sp.floor(3 * x): lambda t: 5 * t % 2 + np.floor(3 * t),
        sp.Abs(x) * sp.Heaviside(x) + sp.sign(x): lambda t: np.maximum(t, 0) + np.sign(t),
        sp.sinc(x) + sp.coth(x) + sp.acot(x): lambda t: (
            np.sin(t) / t + 1 / np.tanh(t) + np.arctan(1 / t)
        ),
        sp.erf(x) + sp.gamma(x): np.vectorize(lambda t: math.erf(t) + math.gamma(t)),
    }
    stores = [(v[i, n], each) for n, each in enumerate(cases)]
    cells, out = random(50), np.empty((50, len(cases)))
    kp.from_sympy([(x, u[i]), *stores])(u=cells, v=out)
    for n, (case, expected) in enumerate(cases.items()):
        assert_allclose(out[:, n], expected(cells), rtol=1e-12, err_msg=str(case))


def test_numbers_are_exact():
    value = sp.Rational(-205, 72) * u[i] + sp.Float(0.1) * w[i] + sp.Float("0.3", 30) * v[i]
    text = kp.from_sympy({v[i]: value}).program.text
    assert "-205/72 * u" in text
    assert "0.1 * w" in text
    exact = sp.Rational(sp.Float("0.3", 30))
    assert f"{exact.p}/{exact.q} * v" in text


def test_types_ranges_and_names_that_the_language_reserves():
    field, step, alpha = sp.IndexedBase("field"), sp.Symbol("step"), sp.Symbol(r"\alpha_{1}")
    n, hides = sp.Symbol("step_", integer=True), sp.Symbol("floor")
    k = sp.Idx("k")
    kernel = kp.from_sympy(
        sp.Eq(v[k], sp.floor(field[k + 1] * step) + n * alpha + hides + k),
        dtype={field: np.float32, "v": "i32"},
        over=np.s_[:-1],
    )
    cells, out = random(6, np.float32), np.zeros(6, np.int32)
    kernel(field=cells, v=out, step=8, step_=3, floor=1, **{r"\alpha_{1}": 2})
    assert_array_equal(out, [*(np.floor(cells[1:] * 8) + 7 + np.arange(5)), 0])


@pytest.mark.parametrize(
    ("assignment", "named"),
    [
        (sp.Eq(v[i], sp.besselj(0, u[i])), r"besselj\(0, u\[i\]\)"),
        (sp.Eq(v[i], sp.Function("sin")(x)), r"sin\(x\)"),
        (sp.Eq(v[i], sp.I * u[i]), "ImaginaryUnit"),
        (sp.Eq(v[i], sp.Derivative(x**2, x)), "Derivative"),
        (sp.Eq(v[i, i], 1), r"v\[i, i\]"),
        ([sp.Eq(v[i], 1), sp.Eq(2 * x, 1)], r"2\*x"),
        (v[i] + 1, "not an Eq"),
    ],
)
def test_what_cannot_be_translated_is_named(assignment, named):
    with pytest.raises(kp.UnsupportedError, match=named):
        kp.from_sympy(assignment)


@pytest.mark.parametrize(
    ("assignments", "options", "message"),
    [
        ([(v[i], x), (x, 1)], {}, "'x' is used before"),
        ([(x, 1)], {}, "nothing is assigned"),
        ([(v[i], sp.Symbol("v"))], {}, "two different things"),
        ([(v[i], u[i] + u[i, 0])], {}, "same number of indices"),
        ([(v[i], 1)], {"boundary": {"q": "periodic"}}, "rule for 'q'"),
        ([(v[i], 1)], {"dtype": {"q": "f32"}}, "dtype for 'q'"),
    ],
)
def test_mistakes_are_explained(assignments, options, message):
    with pytest.raises(kp.BadInputError, match=message):
        kp.from_sympy(assignments, **options)


def test_expressions_in_the_builder():
    b = kb.Builder()
    source, target = b.fields("u v", kb.f64[2])
    b.array("w", kb.f64[None])
    b.param("a", 3)
    b.boundary(source, kb.periodic)
    k = b.kernel("k")
    k[target] = a * u[i + 1, j] + w[j]
    k[target] += sp.sqrt(2) * source + b.expr(x**2, {x: source - 1})
    cells, table, out = random((4, 5)), random(5), np.empty((4, 5))
    k.build()(u=cells, v=out, w=table)
    assert_allclose(out, 3 * np.roll(cells, -1, 0) + table + 2**0.5 * cells + (cells - 1) ** 2)
    with pytest.raises(kp.UnsupportedError, match="'x': nothing of that name"):
        source + x
    with pytest.raises(kp.UnsupportedError, match="two different axes"):
        k[target] = u[i, j] + u[j, i]


def test_an_index_may_be_a_whole_quotient():
    at, coarse, fine = sp.Symbol("at", integer=True), sp.IndexedBase("c"), sp.IndexedBase("f")
    out = np.zeros(4)
    kp.from_sympy(sp.Eq(fine[at], coarse[at // 2]))(c=np.array([3.0, 5]), f=out)
    assert out.tolist() == [3, 3, 5, 5]
