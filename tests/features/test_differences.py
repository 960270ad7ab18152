"""Finite differences: their weights, their order, and equations with known solutions."""

from fractions import Fraction
from itertools import pairwise
from math import factorial
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


def taylor_weights(n, cells, place=0):
    """Solves for the weights under which each power up to len(cells) - 1 comes out exactly."""
    powers = range(len(cells))
    rows = [[Fraction(c - place) ** p for c in cells] + [factorial(n) * (p == n)] for p in powers]
    for k in powers:
        rows[k] = [x / rows[k][k] for x in rows[k]]
        for i in set(powers) - {k}:
            rows[i] = [x - rows[i][k] * y for x, y in zip(rows[i], rows[k], strict=True)]
    return dict(zip(cells, (row[-1] for row in rows), strict=True))


def span(first, last):
    return range(first, last + 1)


def evaluate(run, declarations, rank, expressions, real="f64", **inputs):
    """What each scalar expression gives, with every field periodic."""
    stores = "\n".join(f"out({k}) = {text}" for k, text in enumerate(expressions))
    program = f"""
        {declarations}; field out : {real}[{rank}]({len(expressions)}); boundary * = periodic
        kernel k {{ {stores} }}
    """
    return np.moveaxis(run(program, out="out", **inputs)["out"], -1, 0)


def test_each_weight_is_the_exact_fraction_rounded_once(run_on_cpu):
    eighth = ["-1/560", "8/315", "-1/5", "8/5", "-205/72", "8/5", "-1/5", "8/315", "-1/560"]
    half = Fraction(1, 2)
    cases = {
        "laplacian(u, order = 8)": dict(zip(span(-4, 4), map(Fraction, eighth), strict=True)),
        "diff(u, 0)": {-1: -half, 1: half},
        "diff(u, 0, 4)": {-2: 1, -1: -4, 0: 6, 1: -4, 2: 1},
        "diff(u, 0, order = 16)": taylor_weights(1, span(-8, 8)),
        "diff(u, order = 6, n = 3, axis = 0)": taylor_weights(3, span(-4, 4)),
        "diff(u, 0, 6, 4)": taylor_weights(6, span(-4, 4)),
        "forward_diff(u, 0)": {0: -1, 1: 1},
        "forward_diff(u, 0, 2, 3)": taylor_weights(2, span(0, 4)),
        "backward_diff(u, 0, order = 4)": taylor_weights(1, span(-4, 0)),
        "upwind_diff(u, 0, 1)": {-1: -1, 0: 1},
        "upwind_diff(u, 0, -1, 2)": taylor_weights(1, span(0, 2)),
        "upwind_diff(u, 0, 1, 5)": taylor_weights(1, span(-3, 2)),
        "face_grad(u, 4)(0)": taylor_weights(1, span(-2, 1), -half),
        "face_mean(u, 6)(0)": taylor_weights(0, span(-3, 2), -half),
        "flux_div([u], 8)": taylor_weights(1, span(-3, 4), half),
        "cell_mean([u])(0)": {0: half, 1: half},
        "backward_diff(u32(u), 0)": {-1: -1, 0: 1},
    }
    impulse = np.eye(21)[10]
    responses = evaluate(run_on_cpu, "field u : f64[1]", 1, cases, u=impulse)
    for response, (text, weights) in zip(responses, cases.items(), strict=True):
        assert_array_equal(response[::-1], [float(weights.get(k, 0)) for k in span(-10, 10)], text)


def test_errors_fall_at_the_nominal_order(run_on_cpu):
    def wave(place, dy=0, dx=0):
        """A derivative of sin(y + 0.3) * sin(x + 0.7)."""
        return np.sin(place[0] + 0.3 + dy * np.pi / 2) * np.sin(place[1] + 0.7 + dx * np.pi / 2)

    def cases(at, h):
        low_face = at - np.reshape([0, h[1] / 2], (2, 1, 1))
        high_face = at + np.reshape([0, h[1] / 2], (2, 1, 1))
        for order in (2, 4, 6, 8):
            options = f"order = {order}, h = h"
            yield f"diff(u, 0, {options})", order, wave(at, 1)
            yield f"diff(u, 0, 3, {options})", order, wave(at, 3)
            yield f"laplacian(u, {options})", order, -2 * wave(at)
        for order in (2, 4):
            options = f"order = {order}, h = h"
            yield f"diff(diff(u, 0, {options}), 1, {options})", order, wave(at, 1, 1)
            yield f"laplacian(laplacian(u, {options}), {options})", order, 4 * wave(at)
            yield f"grad([u, 2 * u], {options})(0, 1)", order, 2 * wave(at, 1)
            yield f"div([u, 2 * u], {options})", order, wave(at, 1) + 2 * wave(at, 0, 1)
            yield f"curl([u, 2 * u], {options})", order, 2 * wave(at, 1) - wave(at, 0, 1)
            yield f"face_grad(u, {options})(1)", order, wave(low_face, 0, 1)
            yield f"face_mean(u, {order})(1)", order, wave(low_face)
            yield f"cell_mean([0, u], {order})(1)", order, wave(high_face)
            yield f"flux_div(face_grad(u, {options}), {options})", order, -2 * wave(at)
        for order in (1, 2, 3, 5):
            options = f"order = {order}, h = h"
            yield f"forward_diff(u, 1, {options})", order, wave(at, 0, 1)
            yield f"backward_diff(u, 0, 2, {options})", order, wave(at, 2)
            yield f"upwind_diff(u, 0, u, {options})", order, wave(at, 1)

    errors = []
    for shape in np.array([[20, 28], [40, 56]]):
        h = 2 * np.pi / shape
        at = np.indices(shape) * h[:, None, None]
        texts, orders, exact = zip(*cases(at, h), strict=True)
        declarations = "field u : f64[2]; param dy = 1; param dx = 1; const h = [dy, dx]"
        got = evaluate(run_on_cpu, declarations, 2, texts, u=wave(at), dy=h[0], dx=h[1])
        errors.append(np.sqrt(((got - exact) ** 2).mean((1, 2))))
    for text, order, measured in zip(texts, orders, np.log2(errors[0] / errors[1]), strict=True):
        assert measured == pytest.approx(order, abs=0.1), text


def test_differences_have_the_bits_of_their_documented_order(run):
    v = np.random.default_rng(1).uniform(-1, 1, (5, 6, 9, 3)).astype(np.float32)
    u, real = v[..., 0], np.float32

    def near(x, axis, offset):
        return np.roll(x, -offset, axis)

    def slope(component, axis):
        return real(0.5) * (near(v[..., component], axis, 1) - near(v[..., component], axis, -1))

    laplacian = real(-205 / 24) * u
    for k, weight in enumerate([8 / 5, -1 / 5, 8 / 315, -1 / 560], 1):
        laplacian += real(weight) * sum(near(u, axis, k) + near(u, axis, -k) for axis in range(3))
    h = real(0.3)
    cases = {
        "laplacian(v, 8, h)(0)": real(1) / (h * h) * laplacian,
        "div(v, h = 0.3)": real(1 / 0.3) * (slope(0, 0) + slope(1, 1) + slope(2, 2)),
        "curl(v)(0)": slope(2, 1) - slope(1, 2),
        "curl(v)(1)": slope(0, 2) - slope(2, 0),
        "grad(v, h = [1, 2, 4])(2, 1)": slope(1, 2) / 4,
        "upwind_diff(v(0), 1, v(1))": np.where(
            v[..., 1] > 0, u - near(u, 1, -1), near(u, 1, 1) - u
        ),
    }
    got = evaluate(run, "field v : f32[3](3); param h = 0.3", 3, cases, "f32", v=v)
    for result, (text, expected) in zip(got, cases.items(), strict=True):
        assert_array_equal(result, expected, text)


def test_fluxes_of_a_vector_conserve_each_sum_between_walls(run):
    program = """
        field q, next : f64[2](2); field k : f64[2]; boundary q, k = reflect
        kernel conduct {
          let flux = [face_mean(k * (1 + q(0)))(a) * face_grad(q)(a) for a in range(2)]
          next = q + flux_div(flux) / 10
        }
        step { conduct; swap q, next }
    """
    random = np.random.default_rng(2)
    q, k = random.uniform(0, 1, (9, 11, 2)), random.uniform(0.1, 1, (9, 11))
    got = run(program, steps=100, out="q", q=q, k=k)["q"]
    assert_allclose(got.sum((0, 1)), q.sum((0, 1)), rtol=1e-14)
    assert got.std() < q.std() / 5


def test_a_difference_of_a_difference_covers_all_that_it_can(run_on_cpu):
    program = "field u, v : f64[1]\nkernel k { v = backward_diff(forward_diff(u, 0)[-1], 0)[1] }"
    assert_array_equal(run_on_cpu(program, out="v", u=np.arange(5.0) ** 2)["v"], [0, 2, 2, 2, 0])


def test_heat_decays_at_the_analytic_rate(run):
    """One mode, in place of the example's spiral."""
    text = (Path(__file__).parents[2] / "examples/heat.kern").read_text(encoding="utf-8")
    shape, alpha, steps = np.array([32, 40, 48]), 0.1, 100
    k = 2 * np.pi / shape
    u = np.sin(np.tensordot(k, np.indices(shape), 1))
    energy = run(text.replace("init   { seed }", ""), steps=steps, u=u, alpha=alpha)["energy"]
    assert np.log((u * u).sum() / energy) / (2 * steps) == pytest.approx(alpha * k @ k, rel=0.003)


CAHN_HILLIARD = Path("examples/cahn_hilliard.kern")


@pytest.mark.parametrize("gamma", [0.5, 200])
def test_a_small_mode_of_cahn_hilliard_grows_or_decays_at_the_analytic_rate(run, gamma):
    k, dt, steps = 2 * np.pi / 48, 0.0001, 1000
    c = 1e-6 * np.cos(k * np.indices((4, 48))[1])
    got = run(CAHN_HILLIARD, steps=steps, out="c", c=c, noise=0, gamma=gamma, dt=dt)["c"]
    rate = np.log(got[0, 0] / c[0, 0]) / (dt * steps)
    assert rate == pytest.approx(k**2 - gamma * k**4, rel=0.005)


def test_cahn_hilliard_keeps_its_mass_and_loses_energy_as_it_separates(run):
    runs = [run(CAHN_HILLIARD, shape=(24, 32), steps=n, out="c", mean=0.1) for n in (0, 500, 3000)]
    for earlier, later in pairwise(runs):
        assert later["mass"] == pytest.approx(earlier["mass"], rel=1e-13)
        assert later["energy"] < earlier["energy"]
    assert runs[-1]["c"].min() < -0.9
    assert runs[-1]["c"].max() > 0.9


MISTAKES = {
    "diff(u)": "'diff' takes 2 to 5 arguments, not 1",
    "diff(u, order = 4)": "'diff' needs its argument 'axis'",
    "diff(u, 0, oder = 4)": "'diff' has no argument named 'oder'; did you mean 'order'?",
    "diff(u, 2)": "an axis of these fields must be from 0 to 1, not 2",
    "diff(u, 0, n = 0)": "the number of derivatives must be from 1 to 32, not 0",
    "laplacian(u, order = 3)": "the order of 'laplacian' must be even, not 3",
    "laplacian(u, order = 66)": "the order must be from 2 to 64, not 66",
    "laplacian(u, h = 0)": "the spacing cannot be 0",
    "laplacian(u, h = [1, 2, 3])": "the spacing is a scalar or a vector of 2, not a vector of 3",
    "div(u)": "on 2 axes, 'div' takes a component or a row for each axis, not a scalar",
    "curl([u, u, u])": "on 2 axes, 'curl' takes a vector of 2, not a vector of 3",
    "grad([[u]])": "on 2 axes, 'grad' takes a scalar or a vector, not a 1 by 1 matrix",
    "upwind_diff(u, 0, [u, u])": "a scalar is needed here, but this is a vector of 2",
}


@pytest.mark.parametrize("call", MISTAKES)
def test_a_mistake_is_named(mistake, call):
    assert MISTAKES[call] in mistake(f"field u, next : f32[2]\nkernel k {{ next = {call} }}")


def test_curl_needs_a_plane_or_a_space(mistake):
    text = "field u, next : f32[1]\nkernel k { next = curl([u]) }"
    assert "'curl' needs 2 or 3 axes, not 1" in mistake(text)
