"""Constants, vectors, matrices, and offsets on any value."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

SHAPE = (5, 7)


def noise(seed, *components, dtype=np.float64):
    return np.random.default_rng(seed).uniform(-1, 1, SHAPE + components).astype(dtype)


def near(x, *offsets):
    return np.roll(x, [-offset for offset in offsets], (0, 1))


def check(run, declarations, cases, lets="", real="f64", rtol=0, **inputs):
    """Each case is a scalar expression, and what it gives."""
    stores = "\n".join(f"out({k}) = {text}" for k, text in enumerate(cases))
    program = (
        f"{declarations}\nfield out : {real}[2]({len(cases)})\nkernel k {{ {lets}\n{stores} }}"
    )
    out = run(program, shape=SHAPE, out="out", **inputs)["out"]
    for k, (text, expected) in enumerate(cases.items()):
        assert_allclose(out[..., k], np.broadcast_to(expected, SHAPE), rtol=rtol, err_msg=text)


def test_constants_and_tables_stay_exact(run):
    u = noise(1)
    declarations = """
        field u : f64[rank]; boundary u = periodic
        const tenths = [tenth * k for k in range(1, 4)]; const tenth = 0.1; const rank = len(c(0))
        const c = [[0, 1], [2, -1]]
        const hilbert = [[1 / (i + j + 1) for j in range(5)] for i in range(5)]
        param length = 3; const h = length / 4
    """
    cases = {
        "tenths(2)": 0.3,
        "tenths(0) + tenths(1) == tenths(2)": 1,
        "det(hilbert)": float(Fraction(1, 266716800000)),
        "inverse(hilbert)(3, 3)": 179200,
        "trace(hilbert @ inverse(hilbert))": 5,
        "sum(k * k for k in range(10, 0, -3))": 166,
        "product(range(1, 6)) + len(hilbert)": 125,
        "h": 1.25,
        "u[c(1)]": near(u, 2, -1),
        "u[-c(0)]": near(u, 0, -1),
        "u[c(1, 1), max(c)]": near(u, -1, 2),
        "sum(u[e] for e in c)": near(u, 0, 1) + near(u, 2, -1),
    }
    check(run, declarations, cases, u=u, length=5)


def test_a_chain_of_constants_is_not_nesting(run_on_cpu):
    chain = "\n".join(f"const c{k} = c{k + 1} + 1" for k in range(5000))
    check(run_on_cpu, f"{chain}\nconst c5000 = 0", {"c0": 5000})


def test_algebra_has_the_bits_of_its_documented_order(run):
    a, b, m = (noise(k, *size, dtype=np.float32) for k, size in enumerate([(3,), (3,), (3, 3)]))
    x, y, e = np.moveaxis(a, 2, 0), np.moveaxis(b, 2, 0), np.moveaxis(m, (2, 3), (0, 1))

    def dot(p, q):
        return p[0] * q[0] + p[1] * q[1] + p[2] * q[2]

    def minor(rows, columns):
        (i, j), (k, n) = rows, columns
        return e[i, k] * e[j, n] - e[i, n] * e[j, k]

    first, second, third = (minor((1, 2), columns) for columns in [(1, 2), (0, 2), (0, 1)])
    det = e[0, 0] * first - e[0, 1] * second + e[0, 2] * third
    cases = {
        "(2 * a + [1/3, 1, 2])(0)": 2 * x[0] + np.float32(1 / 3),
        "(-a / b)(2)": -x[2] / y[2],
        "select(a < b, a, 0)(1)": np.where(x[1] < y[1], x[1], 0),
        "clamp(m, -0.5, 0.25)(2)(1)": np.clip(e[2, 1], -0.5, 0.25),
        "sum(i32(0 < a < 0.5))": ((x > 0) & (x < 0.5)).sum(0),
        "max(a, b, 0)(1)": np.maximum(np.maximum(x[1], y[1]), 0),
        "min(a)": x.min(0),
        "sum(a)": x[0] + x[1] + x[2],
        "product(m(1))": e[1, 0] * e[1, 1] * e[1, 2],
        "dot(a, b)": dot(x, y),
        "a @ b": dot(x, y),
        "norm(a)": np.sqrt(dot(x, x)),
        "cross(a, b)(1)": x[2] * y[0] - x[0] * y[2],
        "cross([a(0), a(1)], [b(0), b(1)])": x[0] * y[1] - x[1] * y[0],
        "outer(a, [b(0), b(1)])(2, 1)": x[2] * y[1],
        "transpose([a, b])(2, 1)": y[2],
        "(m @ a)(1)": dot(e[1], x),
        "(a @ m)(1)": dot(x, e[:, 1]),
        "([a, b] @ m)(1, 2)": dot(y, e[:, 2]),
        "trace(m)": e[0, 0] + e[1, 1] + e[2, 2],
        "det(m)": det,
        "inverse(m)(1, 0)": -second / det,
        "inverse([[a(0)]])(0, 0)": 1 / x[0],
    }
    declarations = "field a, b : f32[2](3); field m : f32[2](3, 3)"
    check(run, declarations, cases, real="f32", a=a, b=b, m=m.reshape(*SHAPE, 9))


def test_whole_vectors_and_matrices_are_stored(run):
    f, m = noise(1, 3), noise(2, 3, 3) + 4 * np.eye(3)
    program = """
        field f, solved : f64[2](3); field m : f64[2](3, 3)
        kernel k { solved = inverse(m) @ f; f = 2 * f + [1, 2, 3]; f /= 3; m = transpose(m) }
    """
    got = run(program, out="f m solved", f=f, m=m.reshape(*SHAPE, 9))
    assert_allclose(got["solved"], np.linalg.solve(m, f[..., None])[..., 0], atol=1e-15)
    assert_array_equal(got["f"], (2 * f + [1, 2, 3]) / 3)
    assert_array_equal(got["m"], m.swapaxes(2, 3).reshape(*SHAPE, 9))


def test_an_index_known_at_run_time_is_held_to_its_range(run):
    k = np.arange(-3, 32).reshape(SHAPE)
    k[0, 0], k[-1, -1] = -(2**40), 2**40
    f, square = noise(1, 3), np.clip(k, 0, 20) ** 2 / 10

    def of_f(f, index):
        return np.take_along_axis(f, np.clip(index, 0, 2)[..., None], 2)[..., 0]

    cases = {
        "squares(k)": square,
        "squares(u64(k))": np.where(k < 0, 20, np.minimum(k, 20)) ** 2 / 10,
        "squares(k > 4)": (k > 4) / 10,
        "squares(k)[0,1] + squares(k)": near(square, 0, 1) + square,
        "f32(squares(k))": square.astype(np.float32),
        "i32(1) * [-i for i in range(17)](k)": -np.clip(k, 0, 16),
        "[1 / i for i in range(17)](k)": np.where(k <= 0, np.inf, 1 / np.clip(k, 1, 16)),
        "products(k, 9 - k)": np.clip(k, 0, 19) * np.clip(9 - k, 0, 4),
        "products(k)(3)": 3 * np.clip(k, 0, 19),
        "c(k, 1)": np.choose(np.clip(k, 0, 2), [2, 4, 6]),
        "c(1, k % 2)": 3 + k % 2,
        "c(k // 2, k % 2)": 1 + 2 * np.clip(k // 2, 0, 2) + k % 2,
        "sum(c(k))": np.choose(np.clip(k, 0, 2), [3, 7, 11]),
        "[true, false](k)": k <= 0,
        "[5](k)": 5,
        "f(k - 4)": of_f(f, k - 4),
        "(2 * f)[1,0](k - 4)": of_f(2 * near(f, 1, 0), k - 4),
    }
    declarations = """
        field k : i64[2]; field f : f64[2](3); boundary * = periodic
        const products = outer(range(20), range(5))
        const squares = [i * i / 10 for i in range(21)]; const c = [[1, 2], [3, 4], [5, 6]]
    """
    check(run, declarations, cases, k=k, f=f)


def test_a_large_table_is_data_and_not_code(kernport):
    program = """
        field u : f32[1]; field k : i32[1]; const inverses = [1 / (i + 1) for i in range(4096)]
        kernel look { u = inverses(k) }
    """
    assert kernport("emit", program, "--backend=opencl").stdout.count("?") < 100


def test_offsets_stand_on_each_read_inside(run):
    u, v, f = noise(1, dtype=np.float32), noise(2, dtype=np.float32), noise(3, 2, dtype=np.float32)
    row, column = np.indices(SHAPE)
    flux = u * near(v, 0, 1)
    tenth = np.float32(0.1)
    cases = {
        "flux - flux[-1,0]": flux - near(flux, -1, 0),
        "(flux[1,2] + u)[-1,1]": near(near(flux, 1, 2) + u, -1, 1),
        "abs(f)[0,1](1)": abs(near(f, 0, 1)[..., 1]),
        "f(0)[2,0]": near(f, 2, 0)[..., 0],
        "(10 * index(0) + (index(1) + 1)[0,2])[-1,3]": 10 * (row - 1) + column + 6,
        "extent(0)[1,1]": SHAPE[0],
        "u * weak[0,1]": u * np.where(near(v, 0, 1) > 0, tenth * tenth, np.float32(3)),
        "(weak + weak[1,0])[-1,0] * u": sum(
            np.where(near(v, k, 0) > 0, tenth * tenth, np.float32(3)) for k in (-1, 0)
        )
        * u,
        "u[(1 + 1)[1,1], 0]": near(u, 2, 0),
    }
    declarations = """
        field u, v : f32[2]; field f : f32[2](2); boundary * = periodic; param alpha = 0.1
    """
    lets = "let flux = u * v[0,1]; let weak = select(v > 0, alpha * alpha, 3)"
    check(run, declarations, cases, lets, real="f32", u=u, v=v, f=f)


def test_an_offset_back_to_this_cell_reads_what_it_held_before(run_on_cpu):
    program = "field u, v : f64[1]\nkernel k { let ahead = u[1]; u = 5; v = ahead[-1] + u }"
    got = run_on_cpu(program, out="v", u=np.arange(4.0))
    assert_array_equal(got["v"], np.arange(4) + 5)
    assert "warning" not in got.stderr


def test_only_the_reads_that_offsets_lead_to_decide_the_cells(run_on_cpu):
    program = """
        field u, a, b, c, d : f64[1]; field f : f64[1](2)
        boundary f(0) = nearest
        kernel shifted { let rise = u[2] - u[1]; a = rise[-2] }
        kernel also_unshifted { let rise = u[2] - u[1]; b = rise[-2] * rise }
        kernel unused { let rise = u[2] - u[1]; c = 1 }
        kernel one_component { let ahead = f[1]; d = ahead(0) + 1 }
    """
    got = run_on_cpu(program, out="a b c d", u=np.arange(5.0))
    assert_array_equal(got["a"], [0, 1, 1, 1, 1])
    assert_array_equal(got["b"], [0, 1, 1, 0, 0])
    assert_array_equal(got["c"], [1, 1, 1, 0, 0])
    assert_array_equal(got["d"], [1, 1, 1, 1, 1])


@pytest.mark.parametrize("start", ["u * index(0)", "select(u > 0, alpha, 1)"])
def test_nested_offsets_share_their_work(kernport, start):
    """Written out, this would have 2 ** 40 terms."""
    levels = "\n".join(f"let x{k + 1} = x{k}[-1] + x{k}[1]" for k in range(40))
    program = f"""
        field u, next : f32[1]; param alpha = 1; boundary u = periodic
        kernel k {{ let x0 = {start}\n{levels}\nnext = x40 }}
    """
    assert kernport("emit", program, "--backend=opencl").stdout.count("\n") < 20_000


DECLARATIONS = """
field u, next : f32[2]; field f : f32[2](3); field m : f32[2](2, 3); param alpha = 1
const w = [1, 2, 3]; const g = 2; boundary * = periodic
"""

IN_A_KERNEL = {
    "u = []": "expected an expression, found ']'",
    "u = [1 2]": "expected ',' or ']', found '2'",
    "u = [x for x of w]": "expected 'in', found 'of'",
    "u = [x for x in 3]": "'for' goes over a vector or a matrix, such as range(3)",
    "u = [g for g in w]": "'g' is already a constant, declared on line 3",
    "u = [1, [2, 3]]": "this is a vector of 2, but the list began with a scalar",
    "u = [m, m]": "a list holds scalars or vectors, but this is a 2 by 3 matrix",
    "u = range(0)": "this range is empty, which a vector cannot be",
    "u = range(1, 2, 0)": "a range's step cannot be 0",
    "u = range(1, 2, 3, 4)": "'range' takes 1 to 3 arguments, not 4",
    "u = range(65537)": "this has more than 65536 components, which is the limit",
    "let big = [range(9999)]; u = [len(big(0)) for k in big(0)]": "more than 4 million operations",
    "f = f + [1, 2]": "a vector of 3 and a vector of 2 do not match element by element",
    "f = min(m, f)": "a 2 by 3 matrix and a vector of 3 do not match element by element",
    "reduce s = sum(f)": "a scalar is needed here, but this is a vector of 3",
    "u = w(3)": "a component of this value must be from 0 to 2, not 3",
    "u = m(2, 0)": "a row of this field must be from 0 to 1, not 2",
    "u = m(0, -1)": "a column of this field must be from 0 to 2, not -1",
    "u = m(0, 0, 0)": "'m' takes a row, or a row and a column, not 3",
    "u = w(u)": "a component must be an integer; cast it with i32(...)",
    "u = w(i = 1)": "only a function takes named arguments",
    "u = w[1]": "'w' is a constant, so it takes no offsets; components go in parentheses",
    "let v = 2 * f; u = v[1]": "'v' is a vector of 3; components go in parentheses",
    "u = (u + 1)(u - 1)": "this value is a scalar, so it has no components; a product needs its",
    "u = next[[w, w]]": "square brackets take scalars or a vector, but this is a 2 by 3 matrix",
    "u = index(w)": "an axis of these fields must be an integer, not a vector of 3",
    "u = m @ m": "'@' cannot multiply a 2 by 3 matrix by a 2 by 3 matrix",
    "u = dot(f, m)": "'dot' takes two values of one size, not a vector of 3 and a 2 by 3 matrix",
    "u = cross(f, [1, 2])": "'cross' takes two vectors of 2 or of 3",
    "u = outer(f, 1)": "'outer' takes two vectors, not a vector of 3 and a scalar",
    "u = transpose(f)": "'transpose' takes a matrix, not a vector of 3",
    "u = det(m)": "'det' takes a square matrix, not a 2 by 3 matrix",
    "u = det(outer(range(9), range(9)))": "'det' takes a matrix of at most 8 rows",
    "u = len(u)": "'len' takes a vector or a matrix, not a scalar",
    "u = dot(f)": "'dot' takes 2 arguments, not 1",
    "u = dot(f, a = f)": "the argument 'a' is given twice",
    "u = dot(a = f, f)": "after a named argument, the rest need names too",
    "u = sin(x = 1)": "'sin' has no argument named 'x'",
    "next = (2 * u)[1]": "this value has 2 axes, so it takes 2 offsets, not 1",
    "next = alpha[1,0]": "'alpha' is a parameter, so it takes no offsets",
    "next = u[1000,0][25,0]": "the offsets add up to 1025 here, but the limit is 1024",
    "let x = 2 * u; u = x[1,0]": "kernel 'k' stores 'u' and reads it from another cell",
    "u = 2 * f(0); let x = u + 1; next = x[1,0]": (
        "'x' cannot be taken from another cell, since it uses what this kernel has stored to 'u'"
    ),
    "next = (2 * normal(1))[1,0]": "since it uses a number drawn by 'normal'",
    "next = (u * uniform(1))[1,0]": "since it uses a number drawn by 'uniform'",
    "var s = u; while s < 9 { s += 1 }; next = s[1,0]": "'s', which changes as the kernel runs",
    "for i in loop(0, 3) { next += (u * i)[1,0] }": "the counter of a loop that is not unrolled",
}

ELSEWHERE = {
    "const a = b + 1; const b = 2 * a": "the constant 'a' is defined by itself",
    "const a = u": "'u' has a value only in the statements of a kernel",
    "const a = (1 + g)[1,0]": "offsets stand only in the statements of a kernel",
    "const a = nrom(w)": "unknown name 'nrom'; did you mean 'norm'?",
    "boundary m(0) = mirror": "'m' is a matrix; name a row and a column",
    "grid half = [4, 4]; const a = half": "'half' is a grid, which has no value",
}


@pytest.mark.parametrize("statements", IN_A_KERNEL)
def test_a_mistake_in_a_kernel_is_named(mistake, statements):
    assert IN_A_KERNEL[statements] in mistake(f"{DECLARATIONS}kernel k {{ {statements} }}")


@pytest.mark.parametrize("text", ELSEWHERE)
def test_a_mistake_in_a_declaration_is_named(mistake, text):
    assert ELSEWHERE[text] in mistake(DECLARATIONS + text)
