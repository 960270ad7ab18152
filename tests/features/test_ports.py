"""Whole methods as users bring them, each of which leans on many features at once."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

rng = np.random.default_rng(9)


def test_a_staggered_projection_lets_taylor_green_vortices_decay_at_their_rate(run_on_cpu):
    text = """
    field v, trial : f64[2](2)
    field p, source : f64[2]
    const h = 2 * pi / extent(p, 0)
    const row = 0; const column = 0
    param nu = 0.1
    state t = 0; state dt = 0
    boundary * = periodic
    kernel limit { reduce fastest = max(max(abs(v))) }
    kernel predict {
      let corner = face_mean(v(0))(1) * face_mean(v(1))(0)
      let carried = [backward_diff(cell_mean(v)(a) ** 2, a) + forward_diff(corner, 1 - a)
                     for a in range(2)]
      trial = v + dt * (nu * laplacian(v, h = h) - carried / h)
    }
    kernel spill { source = flux_div(trial, h = h) }
    kernel relax over [row::2, column::2] { p += 1.6 / 4 * (laplacian(p) - h * h * source) }
    kernel project { v = trial - face_grad(p, h = h) }
    kernel check { reduce leak = max(abs(laplacian(p, h = h) - source)) }
    block pair { relax; relax(row = 1, column = 1 - column) }
    step until t >= 1 {
      limit; dt = min(0.05 * h / fastest, 1 - t); t += dt
      predict; spill
      until leak < 1e-10 { repeat 8 { pair; pair(column = 1) }; check }
      project
    }"""
    n = 24
    y, x = 2 * np.pi / n * np.indices((n, n))
    half = np.pi / n
    v = np.stack([np.sin(y) * np.cos(x + half), -np.cos(y + half) * np.sin(x)], -1)
    got = run_on_cpu(text, steps=1000, v=v, out="v")["v"]
    assert_allclose(got, v * np.exp(-0.2), atol=1.5e-3)
    assert abs(sum(np.roll(got[..., a], -1, a) - got[..., a] for a in range(2))).max() < 1e-10


def test_weno_advection_has_fifth_order(run_on_cpu):
    text = """
    field u, a, b, source, target : f64[1]
    param dt = 0.1
    const keep = 0
    boundary * = periodic
    const candidates = [[2, -7, 11, 0, 0], [0, -1, 5, 2, 0], [0, 0, 2, 5, -1]] / 6
    const slopes = [[1, -4, 3, 0, 0], [0, 1, 0, -1, 0], [0, 0, 3, -4, 1]]
    function weno(q) {
      let cells = [q[k] for k in range(-2, 3)]
      let rough = 13/12 * [diff(q, 0, n = 2)[k] for k in range(-1, 2)] ** 2
                + (slopes @ cells) ** 2 / 4
      let weights = [0.1, 0.6, 0.3] / (1e-6 + rough) ** 2
      return dot(weights, candidates @ cells) / sum(weights)
    }
    kernel stage { target = keep * u + (1 - keep) * (source - dt * backward_diff(weno(source), 0)) }
    step {
      stage(source = u, target = a)
      stage(source = a, target = b, keep = 3/4)
      stage(source = b, target = u, keep = 1/3)
    }"""
    errors = []
    for n in (32, 64):
        u = np.sin(2 * np.pi * np.arange(n) / n)
        errors.append(abs(run_on_cpu(text, steps=20 * n, dt=1 / 20, u=u, out="u")["u"] - u).mean())
    assert np.log2(errors[0] / errors[1]) == pytest.approx(5, abs=0.2)


def test_lattice_boltzmann_streams_in_place_in_f16_between_walls(run_on_cpu):
    c = np.array([e for e in itertools.product((-1, 0, 1), repeat=3) if np.abs(e).sum() < 3])
    text = f"""
    const c = {c.tolist()}
    const w = [[1/3, 1/18, 1/36](dot(e, e)) for e in c]
    field f : f16[3](19)
    field wall : bool[3]
    boundary * = periodic
    function collide(f) {{
      if wall {{ return [f(18 - i) for i in range(19)] }}
      return (f + w * sum(f)) / 2
    }}
    kernel even {{ let after = collide(f); for i in range(19) {{ f(18 - i) = after(i) }} }}
    kernel odd {{
      let after = collide([f[-c(i)](18 - i) for i in range(19)])
      for i in range(19) {{ f[c(i)](i) = after(i) }}
    }}"""
    f = rng.random((3, 4, 9, 19)).astype(np.float16)
    wall = rng.random(f.shape[:3]) < 0.2
    got = run_on_cpu(text, steps=2, f=f, wall=wall, out="f")["f"]
    w = np.float32([1 / 3, 1 / 18, 1 / 36])[np.abs(c).sum(1)]
    for _ in range(4):
        density = np.cumsum(f, -1, np.float32)[..., -1:]
        after = np.where(wall[..., None], f[..., ::-1], (f + w * density) / 2).astype(np.float16)
        f = np.stack([np.roll(after[..., i], e, (0, 1, 2)) for i, e in enumerate(c)], -1)
    assert_array_equal(got, f)


def test_particles_scatter_to_the_grid_as_the_transpose_of_sampling_it(run):
    text = """
    field density, potential : f64[2]
    array place : f64[?](2)
    boundary potential = periodic
    const size = [extent(density, a) for a in range(2)]
    kernel deposit on place {
      let below = floor(place)
      for corner in [[0, 0], [0, 1], [1, 0], [1, 1]] {
        let share = product(1 - abs(place - below - corner))
        atomic at(density, (i64(below) + corner) % size) += share
      }
    }
    kernel feel on place { reduce by_particles = sum(sample_linear(potential, place)) }
    kernel weigh { reduce by_cells = sum(density * potential); reduce mass = sum(density) }"""
    got = run(text, potential=rng.random((5, 7)), place=20 * rng.standard_normal((300, 2)))
    assert got["mass"] == pytest.approx(300, rel=1e-13)
    assert got["by_cells"] == pytest.approx(got["by_particles"], rel=1e-13)


def test_a_tiled_matrix_product(run):
    text = """
    field c : i32[2]
    array a : i8[extent(0), ?]
    array b : i8[extent(a, 1), extent(1)]
    const tile = 8
    boundary a, b = constant(0)
    kernel multiply group [tile, tile] {
      shared left, right : i8[tile, tile]
      let i = local_index(0); let j = local_index(1)
      for start in range(0, extent(a, 1), tile) {
        left[i, j] = a[index(0), start + j]
        right[i, j] = b[start + i, index(1)]
        barrier
        c += sum(left[i, k] * right[k, j] for k in range(tile))
        barrier
      }
    }"""
    a, b = rng.integers(-128, 128, (11, 21)), rng.integers(-128, 128, (21, 19))
    assert_array_equal(run(text, shape=(11, 19), a=a, b=b, out="c")["c"], a @ b)


def test_alternating_directions_solve_a_line_in_each_cell(run_on_cpu):
    text = """
    field u, ratio : f64[2]
    grid rows = [extent(0)]; grid columns = [extent(1)]
    param r = 0.7
    kernel across on rows {
      var last = [0.0, 0.0]
      for j in range(extent(u, 1)) {
        last = [r, at(u, index(0), j) + r * last(1)] / (1 + 2 * r - r * last(0))
        at(ratio, index(0), j) = last(0); at(u, index(0), j) = last(1)
      }
      for j in range(extent(u, 1) - 2, -1, -1) {
        at(u, index(0), j) += at(ratio, index(0), j) * at(u, index(0), j + 1)
      }
    }
    kernel down on columns {
      var last = [0.0, 0.0]
      for i in range(extent(u, 0)) {
        last = [r, at(u, i, index(0)) + r * last(1)] / (1 + 2 * r - r * last(0))
        at(ratio, i, index(0)) = last(0); at(u, i, index(0)) = last(1)
      }
      for i in range(extent(u, 0) - 2, -1, -1) {
        at(u, i, index(0)) += at(ratio, i, index(0)) * at(u, i + 1, index(0))
      }
    }"""
    u = rng.random((6, 19))
    down, across = (2.4 * np.eye(n) - 0.7 * (np.eye(n, k=1) + np.eye(n, k=-1)) for n in u.shape)
    exact = np.linalg.inv(down) @ u @ np.linalg.inv(across)
    assert_allclose(run_on_cpu(text, u=u, out="u")["u"], exact, rtol=1e-13)
