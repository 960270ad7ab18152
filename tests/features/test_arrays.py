"""Arrays and grids with shapes of their own, and reads at absolute indices."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

rng = np.random.default_rng(1)

PADDING = {
    "periodic": {"mode": "wrap"},
    "nearest": {"mode": "edge"},
    "reflect": {"mode": "symmetric"},
    "mirror": {"mode": "reflect"},
    "constant(7)": {"mode": "constant", "constant_values": 7},
}


def test_arrays_of_any_rank_are_read_at_indices_that_are_held_to_their_shape(run):
    text = """
    field i, j : i32[2]
    field line, cube, other, lengths : f32[2]
    field pair : f32[2](2)
    array wavelet : f16[?]
    array table : i8[2, ?, extent(wavelet, 0) - 1]
    array vectors : f32[extent(1)](2)
    kernel look_up {
      line = wavelet[i]
      cube = table[index(0), i, j]
      pair = vectors[j]
      other = at(i, [j, 2]) + at(j, u8(i), -5)
      lengths = 100 * extent(table, 1) + 10 * extent(table, 2) + extent(i, 0)
    }
    """
    i, j = rng.integers(-3, 9, (2, 3, 37), dtype="i4")
    wavelet = rng.random(6).astype("f2")
    table = np.asfortranarray(rng.integers(-99, 99, (2, 4, 5), dtype="i1"))
    vectors = rng.random((37, 2), "f4")
    got = run(text, wavelet=wavelet, table=table, vectors=vectors, i=i, j=j,
              out="line cube pair other lengths table")  # fmt: skip

    assert_array_equal(got["line"], wavelet[i.clip(0, 5)])
    assert_array_equal(got["cube"], table[np.c_[[0, 1, 1]], i.clip(0, 3), j.clip(0, 4)])
    assert_array_equal(got["pair"], vectors[j.clip(0)])
    assert_array_equal(got["other"], i[j.clip(0, 2), 2] + j[i.astype("u1").clip(0, 2), 0])
    assert_array_equal(got["lengths"], 453)
    assert_array_equal(got["table"], table)


@pytest.mark.parametrize("shape", [(3, 4), (1, 2)])
def test_rules_hold_at_any_distance(run, shape):
    text = f"field out : f64[2]({len(PADDING)})\n"
    for n, rule in enumerate(PADDING):
        text += f"array a{n} : f64[?, ?]\nboundary a{n} = {rule}\n"
    reads = ", ".join(f"a{n}[index(0) - 20, index(1) - 20]" for n in range(len(PADDING)))
    text += f"kernel pad {{ out = [{reads}] }}"
    a = rng.random(shape)
    got = run(text, shape=np.add(shape, 40), out="out", **{f"a{n}": a for n in range(len(PADDING))})
    for n, padding in enumerate(PADDING.values()):
        assert_array_equal(got["out"][..., n], np.pad(a, 20, **padding))


def test_an_index_meets_the_same_rules_as_an_offset(run):
    text = """
    field u : f64[2](3)
    field by_index, by_offset : f64[2](4, 3)
    boundary u(0) = dirichlet(3 + index(1))
    boundary u(1) = neumann(2)
    boundary u(2) = odd_mirror(1)
    boundary u axis 1 high = periodic
    const far = [[-1, 1], [2, -3], [-9, -14], [13, 0]]
    kernel read {
      by_index = [at(u, [index(0), index(1)] + far(k)) for k in range(4)]
      by_offset = [u[far(k)] for k in range(4)]
    }
    """
    got = run(text, u=rng.random((4, 5, 3)), out="by_index by_offset")
    assert_array_equal(got["by_index"], got["by_offset"])


def test_the_ends_of_i64_are_safe_indices(run):
    text = """
    field i : i64[1]
    field out : f64[1](5)
    array a, b, c, d, e : f64[5]
    boundary b = periodic
    boundary c = reflect
    boundary d = mirror
    boundary e = neumann(1)
    kernel read { out = [a[i], b[i], c[i], d[i], e[i]] }
    """
    indices = [-(2**63), 1 - 2**63, -(2**40), 2**32 + 1, 2**63 - 1]
    cells = np.arange(5.0)
    out = run(text, i=np.array(indices), out="out", **dict.fromkeys("abcde", cells))["out"]
    assert_array_equal(out[:, 0], [0, 0, 0, 4, 4])
    assert_array_equal(out[:, 1], [i % 5 for i in indices])
    assert_array_equal(out[1:, 2], [min(i % 10, 9 - i % 10) for i in indices[1:]])
    assert_array_equal(out[1:, 3], [min(i % 8, 8 - i % 8) for i in indices[1:]])
    assert (out[:, 4] > 2**50).all()


def test_kernels_run_on_the_grid_of_their_fields(run):
    text = """
    field e, next : f32[coarser]
    grid coarser = [max(extent(coarse, 0) // 4, 1), extent(coarse, 1) - 1]
    grid coarse = [extent(0) // 2, (extent(1) + 1) >> 1]
    field u : f32[2]
    array counts, spare : i32[3 * extent(0) % 5]
    boundary e = periodic
    kernel seed { e = at(u, index(0), index(1)) + 100 * extent(1) }
    kernel shift { next = e[0, 1]; reduce cells = sum(1) }
    kernel count { spare = counts + i32(index(0)) }
    init { seed }
    step { shift; swap e, next; count; swap counts, spare }
    """
    u = rng.random((6, 75), "f4")
    got = run(text, "--tune=0.1", u=u, steps=3, out="e counts")
    assert_array_equal(got["e"], np.roll(u[:1, :37] + np.float32(3700), -3, 1))
    assert_array_equal(got["counts"], [0, 3, 6])
    assert got["cells"] == 37


def test_a_matrix_loads_from_one_axis_or_two(run_on_cpu):
    text = "field a, b : f64[1](2, 3)\nkernel add { a += b }"
    a = rng.random((4, 2, 3))
    got = run_on_cpu(text, a=np.asfortranarray(a), b=a.reshape(4, 6), out="a")
    assert_array_equal(got["a"], 2 * a.reshape(4, 6))


@pytest.mark.parametrize(
    ("declaration", "inputs", "message"),
    [
        ("a : f32[extent(0) // 9]", {}, "'a' has no cells: its extent along axis 0 comes to 0"),
        ("a : f32[2, 3 - extent(0)]", {}, "'a' has no cells: its extent along axis 1 comes to -5"),
        ("a : f32[extent(0) << 61]", {}, "'a' is too large: its extent along axis 0 overflows"),
        (
            "a : f32[1 << 40, 1 << 40]",
            {},
            "'a': the shape 1099511627776x1099511627776 is too large",
        ),
        ("a : f32[?]", {}, "'a' has no shape yet"),
        ("a : f32[?]", {"a": np.ones(0)}, "its shape (0,) has no cells"),
        ("a : f32[?]", {"a": np.ones((2, 2))}, "its shape is (2, 2), but field 'a' has 1 axis"),
        ("a : f32[?, 3]", {"a": np.ones((2, 2))}, "shape 2x2: its declaration makes that 2x3"),
        ("a : f32[3]", {"a": np.ones(2)}, "its shape is (2,), but field 'a' has the shape (3,)"),
        ("a, b : f32[?]", {"a": np.ones(2), "b": np.ones(3)}, "field 'b' has the shape (2,)"),
    ],
)
def test_a_bad_shape_is_refused_before_the_run(run_on_cpu, declaration, inputs, message):
    text = f"field u : f32[1]\narray {declaration}\nkernel k {{ u = extent(a, 0) }}"
    assert message in run_on_cpu(text, shape=8, status=2, **inputs).stderr


def test_an_array_does_not_give_the_simulation_its_shape(run_on_cpu):
    refused = run_on_cpu("field u : f32[1]\narray a : f32[?]", a=np.ones(3), status=2)
    assert "give --shape, or an input with --in that has no shape of its own" in refused.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("array b : f32[0]", "an extent must be 1 or more"),
        ("array b : f32[extent(0) / 2]", "an extent must be an integer; divide with '//'"),
        ("param n : i64 = 2\narray b : f32[n]", "an extent is made of integers, extent(),"),
        ("array b : f32[1, 1, 1, 1, 1]", "a shape has at most 4 axes, not 5"),
        ("grid g = [extent(g, 0)]", "the shape of 'g' depends on itself"),
        ("grid g = [extent(b, 0)]\narray b : f32[extent(g, 0)]", "depends on itself"),
        ("grid g = [4]\nfield e : f32[g]", "all fields have 2 axes, and 'g' has 1"),
        ("field s : f32[2](2, 2, 2)", "components form a vector, as in (3), or a matrix"),
        ("field s : f32[2](256, 257)", "the number of components must be from 1 to 256"),
        pytest.param(
            "".join(f"grid g{n} = [1]\n" for n in range(1024)),
            "at most 1024 grids and shapes of arrays",
            id="many grids",
        ),
        ("kernel k { u = a[1, 2] }", "'a' has 1 axis, so it takes 1 index, not 2"),
        ("kernel k { u = a[0.5] }", "an index must be an integer"),
        ("kernel k { u = at(2 * u, 0, 0) }", "'at' takes the bare name of a field or an array"),
        ("kernel k { u = extent(a, 1) }", "an axis of this shape must be 0, not 1"),
    ],
)
def test_mistakes(mistake, text, message):
    assert message in mistake(f"field u : f32[2]\narray a : f32[4]\n{text}")
