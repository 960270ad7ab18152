"""Sampling between cells, transfers between grids, and the examples that rest on them."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from test_arrays import PADDING

rng = np.random.default_rng(2)
MARGIN = 16


def keys_kernel(distance):
    """Cubic convolution with a = -1/2."""
    d = np.abs(distance)
    return np.select([d < 1, d < 2], [1.5 * d**3 - 2.5 * d**2 + 1, -0.5 * (d - 1) * (d - 2) ** 2])


def hat_kernel(distance):
    return np.maximum(1 - np.abs(distance), 0)


def convolved(kernel, padded, y, x):
    down, across = (
        kernel(c[:, None] + MARGIN - np.arange(n))
        for c, n in zip((y, x), padded.shape, strict=True)
    )
    return np.einsum("pi,ij,pj->p", down, padded, across)


def test_each_filter_under_each_rule(run):
    text = """
    field y, x : f64[1]
    field out : f64[1](3, 5)
    array a : f64[5, 4](5)
    kernel sample {
      out = [sample_nearest(a, y, x), sample_linear(a, [y, x]), sample_cubic(a, y, x)]
    }
    """ + "".join(f"boundary a({n}) = {rule}\n" for n, rule in enumerate(PADDING))
    a = rng.random((5, 4, 5))
    y, x = rng.uniform(-12, 15, (2, 301))
    y[:60], x[:60] = np.round(2 * y[:60]) / 2, np.round(x[:60])
    out = run(text, y=y, x=x, a=a, out="out")["out"].reshape(-1, 3, 5)
    for n, padding in enumerate(PADDING.values()):
        padded = np.pad(a[..., n], MARGIN, **padding)
        nearest = tuple(np.floor(c + 0.5).astype(int) + MARGIN for c in (y, x))
        assert_array_equal(out[:, 0, n], padded[nearest])
        assert_allclose(out[:, 1, n], convolved(hat_kernel, padded, y, x), atol=1e-13)
        assert_allclose(out[:, 2, n], convolved(keys_kernel, padded, y, x), atol=1e-13)


def test_the_formulas_give_their_bits_in_f32(run):
    text = """
    field u, y, x, linear, cubic : f32[2]
    boundary u = periodic
    kernel sample { linear = sample_linear(u, y, x); cubic = sample_cubic(u, y, x) }
    """

    def line(cell, t):
        return cell(0) + t * (cell(1) - cell(0))

    def spline(cell, t):
        p, q, r = (cell(k) - cell(0) for k in (-1, 1, 2))
        return cell(0) + t / 2 * (q - p + t * (2 * p + 4 * q - r + t * (r - p - 3 * q)))

    def sampled(mix):
        i, j = np.floor(y).astype(int), np.floor(x).astype(int)
        return mix(
            lambda k: mix(lambda m: u[(i + k) % 7, (j + m) % 19], x - np.floor(x)), y - np.floor(y)
        )

    u, y, x = rng.uniform(-30, 30, (3, 7, 19)).astype("f4")
    got = run(text, u=u, y=y, x=x, out="linear cubic")
    assert_array_equal(got["linear"], sampled(line))
    assert_array_equal(got["cubic"], sampled(spline))


def test_odd_coordinates_and_rules_that_extend_a_line(run):
    text = """
    field x : f32[1]
    field out : f32[1](3, 2)
    array a : u8[4](2)
    boundary a(0) axis 0 high = constant(9)
    boundary a(1) axis 0 low = dirichlet(1)
    boundary a(1) axis 0 high = neumann(2)
    kernel sample { out = [sample_nearest(a, x), sample_linear(a, x), sample_cubic(a, x)] }
    """
    x = np.array(
        [np.nan, -np.inf, -3e38, np.inf, 1e19, np.nextafter(*np.float32([0.5, 0])), -1.25, 4.5],
        "f4",
    )
    a = np.c_[[2, 4, 6, 8], [2, 4, 6, 8]]
    out = run(text, x=x, a=a, out="out")["out"].reshape(-1, 3, 2)
    assert_array_equal(out[:5, :, 0], [[2, np.nan, np.nan], [2] * 3, [2] * 3, [9] * 3, [9] * 3])
    assert out[5, 0, 0] == 2
    assert_array_equal(out[6:, :, 1], [[0, -0.5, -0.5], [12, 11, 11]])


def along_both_axes(matrices, cells):
    return matrices[0] @ cells @ matrices[1].T


def interpolation(fine, coarse, factor, first):
    """From a periodic coarse axis, whose cell 0 lies at the fine coordinate `first`."""
    places = first + factor * np.arange(coarse)
    columns = [
        np.interp(np.arange(fine), places, unit, period=factor * coarse) for unit in np.eye(coarse)
    ]
    return np.transpose(columns)


@pytest.mark.parametrize(("factor", "vertex"), [([2, 2], False), ([1, 3], False), ([3, 2], True)])
def test_transfers_on_periodic_grids(run, factor, vertex):
    how = f"factor = {factor}, vertex = {str(vertex).lower()}" if factor != [2, 2] else "factor = 2"
    text = f"""
    grid coarse = [extent(0) // {factor[0]}, extent(1) // {factor[1]}]
    field u, up : f64[2]
    field e, down : f64[coarse]
    boundary u, e = periodic
    kernel to_coarse {{ down = restrict(u, {how}) }}
    kernel to_fine {{ up = prolong(e, {how}) }}
    """
    u, e = rng.random((4 * factor[0], 9 * factor[1])), rng.random((4, 9))
    got = run(text, u=u, e=e, out="up down")
    spreads = [
        interpolation(n * f, n, f, 0 if vertex else (f - 1) / 2)
        for n, f in zip(e.shape, factor, strict=True)
    ]
    assert_allclose(got["up"], along_both_axes(spreads, e), rtol=1e-13)
    means = u.reshape(4, factor[0], 9, factor[1]).mean((1, 3))
    weighted = along_both_axes([spread.T / f for spread, f in zip(spreads, factor, strict=True)], u)
    assert_allclose(got["down"], weighted if vertex else means, rtol=1e-13)


def test_the_shapes_say_whether_vertex_grids_have_their_ends(run):
    text = """
    grid coarse = [extent(0) // 2, extent(1) // 2 + 1]
    field u, up : f32[2](2)
    field down : f32[coarse](2)
    boundary u = neumann(0)
    boundary down = constant(0)
    kernel to_coarse { down = restrict(u, vertex = true) }
    kernel to_fine { up = prolong(down, vertex = true) }
    """
    rows = np.arange(1.0, 8)
    u = np.stack(np.meshgrid(rows, [0, 0, 4, 0, 0], indexing="ij"), -1)
    got = run(text, u=u, out="up down")
    assert_array_equal(got["down"][..., 0].T, [[2, 4, 6]] * 3)
    assert_array_equal(got["down"][..., 1], [[0, 2, 0]] * 3)
    assert_array_equal(got["up"][:, 0, 0], [1, 2, 3, 4, 5, 6, 3])
    assert_array_equal(got["up"][3, :, 1], [0, 1, 2, 1, 0])


def test_rotation_converges_to_the_exact_turn(run):
    errors = []
    for n in (48, 96):
        got = run(
            Path("examples/rotation.kern"), shape=(n, n), steps=n // 4, turn_steps=n, out="dye"
        )
        y, x = (2 * np.indices((n, n)) + 1) / n - 1
        # A quarter turn takes the spot from (x, y) = (1/2, 0) to (0, 1/2).
        errors.append(np.abs(got["dye"] - np.exp(-(x**2 + (y - 0.5) ** 2) / 0.03)).max())
    assert errors[1] < 0.005
    assert errors[0] > 3.5 * errors[1]


def test_multigrid_solves_poisson_at_a_rate_that_does_not_depend_on_the_size(run):
    for n in (63, 255):
        got = run(Path("examples/multigrid.kern"), shape=(n, n), steps=10, out="u residual")
        assert (got["residual"][1:] / got["residual"][:-1] < 0.16).all()
        # The stencil is exact for cubics.
        x = np.arange(1, n + 1) / (n + 1)
        assert_allclose(got["u"], np.outer(x - x**3, x - x**3), atol=1e-8)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("u = sample_linear(e, 1)", "'e' has 2 axes, so it takes 2 coordinates, not 1"),
        ("u = sample_cubic(coarse, 1, 1)", "'sample_cubic' takes the bare name of a field"),
        ("u = prolong(2 * v)", "'prolong' takes the bare name of a field"),
        ("u = restrict(v)", "'restrict' takes a field of another grid, but 'v' lies on this"),
        ("u = prolong(a)", "'a' has 1 axis, but this kernel's cells have 2"),
        ("u = prolong(e, factor = 17)", "a factor must be from 1 to 16, not 17"),
        ("u = prolong(e, factor = [2, 2, 2])", "a vector of 3"),
        ("u = prolong(e, vertex = v > 0)", "'vertex' must be true or false"),
    ],
)
def test_mistakes(mistake, statement, message):
    declarations = (
        "grid coarse = [2, 2]\nfield u, v : f32[2]\nfield e : f32[coarse]\narray a : f32[4]"
    )
    assert message in mistake(f"{declarations}\nkernel k {{ {statement} }}")
