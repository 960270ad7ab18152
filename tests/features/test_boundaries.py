"""Rules that depend on place and time, the odd mirror, and masks."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image


def whole_numbers(*shape):
    return np.random.default_rng(1).integers(-99, 99, shape).astype(np.float32)


@pytest.mark.parametrize("extent", [1, 2, 3, 37])
def test_an_odd_mirror_turns_about_the_edge_cell(run, extent):
    u = whole_numbers(extent)
    got = run(
        """
        field u, v : f32[1]
        field out : f32[1](4)
        boundary u = odd_mirror
        boundary v = odd_mirror(5)
        kernel k { out = [u[-3], u[1], v[3], at(v, index(0) - 4)] }
        """,
        u=u,
        v=u,
        out="out",
    )

    def read(at, value):
        if 0 <= at < extent:
            return u[at]
        image = -at if at < 0 else 2 * (extent - 1) - at
        if extent == 1:
            image -= np.sign(image)
        return 2 * value - read(image, value)

    reads = [(-3, 0), (1, 0), (3, 5), (-4, 5)]
    assert_array_equal(got["out"], [[read(i + d, v) for d, v in reads] for i in range(extent)])


VARYING = """
field u, next, wall : f32[2]
array profile : f32[extent(0)]
boundary u axis 0 low = dirichlet(index(1) + iteration())
boundary u axis 0 high = constant(100 * index(0) + 3 * index(1))
boundary u axis 1 low = neumann(%s)
boundary u axis 1 high = dirichlet(%s)
kernel k { next = (u[-1,-1] + u[-1,1] + u[1,-1] + u[1,1] + u[0,-1] + u[1,0]) / 8 }
step { k; swap u, next }
"""


def varying_steps(u, steps, slope, face):
    rows, columns = u.shape
    x = np.arange(columns, dtype=np.float32)
    landing = np.arange(-1, rows + 1).clip(0, rows - 1)
    for step in range(steps):
        e = np.vstack([2 * (x + step) - u[0], u, 100 * (rows - 1) + 3 * x])
        e = np.column_stack([e[:, 0] + slope(u)[landing], e, 2 * face[landing] - e[:, -1]])
        u = (e[:-2, :-2] + e[:-2, 2:] + e[2:, :-2] + e[2:, 2:] + e[1:-1, :-2] + e[2:, 1:-1]) / 8
    return u


@pytest.mark.parametrize("fuse", [1, 2])
def test_values_follow_the_place_and_the_step(run, fusing, fuse):
    u = whole_numbers(19, 43)
    y = np.arange(19, dtype=np.float32)
    text = VARYING % ("index(0) - 4", "2 * index(0) + index(1)")
    got = run(text, fusing(fuse), steps=5, u=u, out="u")
    assert_array_equal(got["u"], varying_steps(u, 5, lambda u: y - 4, 2 * y + 42))


def test_values_come_from_fields_and_arrays(run):
    u, profile = whole_numbers(19, 43), whole_numbers(19)
    wall = u[::-1].copy()
    text = VARYING % ("(wall - u) / 4", "profile[index(0)]")
    got = run(text, steps=5, u=u, wall=wall, profile=profile, out="u")
    expected = varying_steps(u, 5, lambda u: (wall - u)[:, 0] / 4, profile)
    assert_array_equal(got["u"], expected)


def test_a_function_in_a_rule_sees_what_the_rule_does(run_on_cpu):
    text = """
    field u, wall, out : f64[2]
    array gain : f64[2]
    state t = 100
    function is_wall() = wall > 0
    function inflow(k) { if is_wall() { return gain[k] * wall }; return t + index(1) }
    boundary u = constant(inflow(0))
    boundary u where is_wall() = constant(inflow(1))
    kernel k { out = u[1, 0] }"""
    wall = np.array([[0, 0, 0], [0, 5, 0]])
    got = run_on_cpu(text, u=np.ones((2, 3)), wall=wall, gain=np.array([2, 3]), out="out")
    assert_array_equal(got["out"], [[1, 15, 1], [100, 15, 102]])


@pytest.mark.parametrize("value", ["entry()", "row()"])
def test_a_rule_has_no_entry(mistake, value):
    text = f"field u : f32[1]; function row() = entry(); boundary u = constant({value})"
    assert "'entry' needs a kernel over an index list" in mistake(text)


def test_a_value_follows_a_state_and_may_be_a_vector(run):
    got = run(
        """
        field f, out : f64[1](2)
        state t = 1
        boundary f = constant([t, -t])
        kernel k { out = f[1] }
        step { t *= 3; k }
        """,
        shape=3,
        steps=2,
        out="out",
    )
    assert_array_equal(got["out"], [[0, 0], [0, 0], [9, -9]])


def test_a_mask_is_an_edge_wherever_a_read_first_meets_it(run):
    u = 2.0 ** np.arange(8)
    got = run(
        """
        field u : f64[1](5)
        field solid : bool[1]
        field out : f64[1](5)
        boundary u = periodic
        boundary u(0) where solid = constant(index(0))
        boundary u(1) where solid = nearest
        boundary u(2) where solid = reflect
        boundary u(3) where solid = dirichlet(100)
        boundary u(4) where solid = neumann(1000)
        kernel k { out = u[2] }
        """,
        u=np.repeat(u[:, None], 5, axis=1),
        solid=np.arange(8) % 4 == 0,
        out="out",
    )["out"]
    assert_array_equal(got[1], [8] * 5)
    assert_array_equal(got[2], [4, 8, 8, 192, 1008])
    assert_array_equal(got[3], [32, 8, 4, 196, 3004])
    assert_array_equal(got[6], [0, 128, 128, 72, 1128])


def test_a_kernel_over_a_list_meets_masks_and_rules_as_any_other(run):
    statement = """= [(u * index(1))[0, 2](0), u[-1, 1](1), u[2, 0](2),
                      at(u, index(0), index(1) + 2)(0), any([marked, u(0) > 90]), all(u > 20)]"""
    text = f"""
    field u : f64[2](3); field marked : bool[2]; field wall : f64[2]
    field swept, listed : f64[2](6)
    array cells : i32[?, 2]
    boundary * = dirichlet(3)
    boundary u axis 1 = periodic
    boundary u(0) where wall > 0.7 = neumann(index(1) + extent(0))
    boundary u(1) where wall > 0.7 = constant(wall)
    boundary u(2) where wall > 0.7 = reflect
    kernel sweep {{ swept {statement} }}
    kernel follow over cells {{ listed {statement} }}"""
    rng = np.random.default_rng(3)
    u, wall = rng.integers(0, 99, (5, 7, 3)), rng.random((5, 7))
    cells = np.argwhere(np.ones((5, 7)))
    got = run(text, u=u, wall=wall, marked=wall < 0.2, cells=cells, out="swept listed")
    assert_array_equal(got["listed"], got["swept"])
    assert_array_equal(got["listed"][..., 3], np.roll(u[..., 0], -2, 1))
    assert_array_equal(got["listed"][..., 4], (wall < 0.2) | (u[..., 0] > 90))
    assert_array_equal(got["listed"][..., 5], (u > 20).all(-1))


@pytest.mark.parametrize("fuse", [1, 3])
def test_heat_flows_round_shapes_from_a_picture(run, fusing, fuse):
    y, x = np.mgrid[:21, :37]
    wall = (np.hypot(y - 9, x - 12) < 4) | ((y == 0) & (x > 30))
    hot = (x == 25) & (y < 10)
    Image.fromarray(wall).save("wall.png")
    u = whole_numbers(21, 37)
    got = run(
        """
        field u, next : f32[2]
        field wall : bool[2]
        boundary u axis 0 = periodic
        boundary u axis 1 = constant(7)
        boundary u where wall = neumann(0)
        boundary u where index(1) == 25 and index(0) < 10 = dirichlet(50)
        kernel k { next = (u[-1,0] + u[1,0] + u[0,-1] + u[0,1]) / 4 }
        step { k; swap u, next }
        """,
        "--in=wall=wall.png",
        fusing(fuse),
        steps=7,
        u=u,
        out="u",
    )

    def neighbour(u, dy, dx):
        def moved(cells, **rule):
            return np.pad(np.roll(cells, -dy, 0), ((0, 0), (1, 1)), **rule)[:, 1 + dx : 38 + dx]

        read = np.where(moved(wall, mode="edge"), u, moved(u, constant_values=7))
        return np.where(moved(hot, mode="edge"), 100 - u, read)

    for _ in range(7):
        u = sum(neighbour(u, *d) for d in [(-1, 0), (1, 0), (0, -1), (0, 1)]) / 4
    assert_array_equal(got["u"], u)


def test_a_halo_needs_an_array_that_has_one(run_on_cpu):
    text = "field u, v : f32[2]; boundary u = halo; kernel k { v = u[-1,2] }"
    refused = run_on_cpu(text, shape=(4, 4), status=2).stderr
    assert "reads the halo of 'u'" in refused
    assert "5x6 in all" in refused


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("boundary u = halo(1)", "'halo' takes no value"),
        ("boundary m = odd_mirror", "'odd_mirror' needs numbers, but 'm' is bool"),
        ("boundary u where m = periodic", "'periodic' is a rule for edges"),
        ("boundary u where [m, m] = nearest", "one truth for each cell"),
        ("boundary * where mm = nearest", "unknown name 'mm'"),
        ("boundary u where m[1,0] = nearest", "so it takes no offsets"),
        ("boundary u = constant((v + 1)[1,0])", "takes no offsets"),
        ("boundary u = constant(uniform(1))", "takes no random numbers"),
        ("boundary u = constant([1, 2])", "a vector of 2, but a cell of 'u' is a scalar"),
        ("boundary u = constant(s); kernel r { reduce s = sum(u) }", "assign it to a 'state'"),
        ("boundary a where m = nearest", "only fields take a mask"),
        ("boundary a = constant(index(0))", "cannot depend on the place"),
        ("boundary a axis 1 = nearest", "an axis must be 0, not 1"),
        ("boundary u where m = reflect; kernel k { v = u[2,1] }", "neither along an axis nor"),
        ("boundary u where v > 0 = nearest; kernel k { v = u[1,0] }", "stores 'v' and reads it"),
        ("boundary u = constant(v); kernel k { v = u[2,0] }", "stores 'v'"),
    ],
)
def test_mistakes(mistake, text, message):
    assert message in mistake("field u, v : f32[2]; field m : bool[2]; array a : f32[4]\n" + text)


def test_the_acoustic_shot_arrives_as_theory_says(run):
    """In even rock the pressure at a distance r is the wavelet, r / c later, over 4 pi r."""
    steps, speed = 420, 2000
    rock = np.full((64, 64, 112), speed, np.float32)
    traces = run(Path("examples/acoustic.kern"), steps=steps, velocity=rock, out="traces")["traces"]
    r = 10.0 * np.arange(4, 36, 4)
    t = 0.001 * np.arange(1, steps + 1)[:, None]
    a = (np.pi * (15 * (t - r / speed) - 1.2)) ** 2
    exact = (1 - 2 * a) * np.exp(-a) / (4 * np.pi * r)
    assert_array_equal(traces.argmax(axis=0), exact.argmax(axis=0))
    error = abs(traces - exact)
    # The sponge begins 160 m to each side, and the wavelet takes 20 ms to set in.
    before_any_echo = t < np.hypot(r, 2 * 160) / speed + 0.02
    assert ((error * before_any_echo).max(axis=0) < 0.015 * exact.max(axis=0)).all()
    echo_of_four_bare_walls = 4 / (4 * np.pi * np.hypot(r, 2 * 320))
    assert (error < echo_of_four_bare_walls / 10).all()
