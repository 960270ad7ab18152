"""The builder: what it prints means what the Python says, with NumPy's bits."""

import operator
import re
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kernport as kp
from kernport import builder as kb


def random(shape, dtype=np.float32, seed=0):
    return np.random.default_rng(seed).uniform(0.5, 2, shape).astype(dtype)


def one_kernel(names="u v", type=kb.f32[1]):
    b = kb.Builder()
    return b, b.kernel("k"), *b.fields(names, type)


def printed(make):
    b, k, u, v = one_kernel()
    k[v] = make(u)
    b.program()
    return re.search(r"  v = (.*)", b.text())[1]


def test_importing_kernport_loads_nothing_optional():
    code = (
        "import sys, kernport as kp\n"
        "assert 'kernport.ndimage' not in sys.modules\n"
        "kp.Builder, kp.from_sympy, kp.from_pystencils\n"
        "assert not {'sympy', 'pystencils', 'lbmpy'} & set(sys.modules)\n"
        "assert not hasattr(kp, 'from_nowhere')"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_program_reads_as_one_would_write_it():
    b = kb.Builder()
    u, following = b.fields("u, next", kb.f32[2])
    b.boundary([u, following], kb.dirichlet(0), axis=1, side="low")
    k = b.kernel("carry", np.s_[1:-1, ::2])
    flux = b.param("speed", 0.5) * u
    k[following] = u - (flux - flux[-1, 0])
    b.step(k, kb.swap(u, following))
    assert b.program().text == (
        "field u, next : f32[2]\n"
        "boundary u, next axis 1 low = dirichlet(0)\n"
        "param speed = 0.5\n\n"
        "kernel carry over [1:-1, ::2] {\n"
        "  let t1 = speed * u\n"
        "  next = u - (t1 - t1[-1, 0])\n"
        "}\n\n"
        "step {\n  carry\n  swap u, next\n}\n"
    )


@pytest.mark.parametrize(
    ("make", "text"),
    [
        (lambda u: u + (u + 1) - (2 - u), "u + (u + 1) - (2 - u)"),
        (lambda u: (-u) ** 2 + -(u**2) + (-2) ** u, "(-u) ** 2 + -u ** 2 + (-2) ** u"),
        (lambda u: (u**2) ** 3, "(u ** 2) ** 3"),
        (lambda u: (u < 1) == (u > 2), "(u < 1) == (u > 2)"),
        (lambda u: (u < 1) & ~(u > 2), "(u < 1) & ~(u > 2)"),
        (lambda u: kb.logical_not(kb.logical_or(u, 0)), "not (u or 0)"),
        (lambda u: kb.i32(u) ^ 2, "i32(u) ^ 0x2"),
        (lambda u: u * Fraction(-205, 72), "u * (-205/72)"),
        (lambda u: np.float32(0.5) * u + np.int8(-3), "f32(0.5) * u + i8(-3)"),
        (lambda u: kb.select(True, -np.inf, -0.0), "select(true, -inf, -0.0)"),
        (lambda u: u[np.int64(0)] + 0.1, "u[0] + 0.1"),
        (lambda u: np.array([1, 2]) @ kb.expr([u, 3]), "[1, 2] @ [u, 3]"),
        (lambda u: kb.extent(u, 0) - kb.index(np.int32(0)), "extent(u, 0) - index(0)"),
    ],
)
def test_brackets_and_literals(make, text):
    assert printed(make) == text


def test_every_function_is_one_of_the_language():
    functions = [each for each in vars(kb).values() if type(each).__name__ == "Function"]
    assert len(functions) > 150
    for function in functions:
        try:
            kp.Program(f"field u : f32[1]\nkernel k {{ u = {function.name}() }}")
        except kp.BadInputError as error:
            assert "unknown" not in str(error)  # noqa: PT017


def grow(rng, leaves, operators, constants):
    """The same random expressions of the builder's values and of NumPy's, with shared parts."""
    pairs = list(leaves)
    for _ in range(40):
        join = operators[rng.integers(len(operators))]
        sides = [pairs[rng.integers(len(pairs))] for _ in range(2)]
        if rng.random() < 0.3:
            sides[rng.integers(2)] = (constants[rng.integers(len(constants))],) * 2
        with np.errstate(all="ignore"):
            pairs.append(tuple(join(left, right) for left, right in zip(*sides, strict=True)))
    return zip(*pairs[len(leaves) :], strict=True)


@pytest.mark.parametrize(
    ("dtype", "names", "constants"),
    [
        (np.float32, "add sub mul truediv", [0.1, -3, 1 + 2**-24, np.float32(0.7), 1e-3]),
        (np.float64, "add sub mul truediv", [0.1, -1 / 3, 7, np.float32(0.7), 2**-30]),
        (np.int32, "add sub mul floordiv mod and_ or_ xor", [-3, 1000, np.int32(7)]),
    ],
)
def test_random_expressions_have_numpys_bits(dtype, names, constants):
    cells = (random(33, np.float64) * 50 - 60).astype(dtype)
    b, k, u = one_kernel("u", kb.type_of(dtype)[1])
    b.boundary(u, kb.periodic)
    leaves = [(u[at], np.roll(cells, -at)) for at in (-1, 0, 2)]
    operators = [getattr(operator, name) for name in names.split()]
    ours, theirs = grow(np.random.default_rng(1), leaves, operators, constants)
    k[b.field("out", kb.type_of(dtype)[1](len(ours)))] = ours
    out = np.empty((33, len(ours)), dtype)
    k.build()(u=cells, out=out)
    assert_array_equal(out, np.stack(theirs, axis=-1))


def test_a_float_halfway_between_two_narrower_ones_is_printed_in_full():
    assert printed(lambda u: 1 + 2**-24) == "0x1.000001p+0"


def test_depth_and_sharing_have_no_limit():
    b, k, u, v = one_kernel()
    deep = doubled = kb.expr(u)
    for _ in range(3000):
        deep = 1 - deep
    t = b.state("t")
    later = kb.expr(t)
    for _ in range(100):
        doubled, later = doubled * doubled, later + later
    k[v] = deep + doubled
    b.step(k, kb.assign(t, later))
    assert len(b.program().text) < 40_000


def test_a_value_keeps_what_it_read_and_a_place_is_read_anew():
    _, k, u, v, w, x = one_kernel("u v w x")
    old, doubled = kb.expr(u), 2 * u
    k[u] = v
    k[v] = old
    k[w] = u + doubled
    with k.if_(v > 1):
        made_inside = kb.index(0) * 3
        k[x] = made_inside
    k[x] += made_inside
    first, second = random(9), random(9, seed=1)
    arrays = [first.copy(), second.copy(), np.zeros(9, "f4"), np.zeros(9, "f4")]
    k.build()(*arrays)
    assert_array_equal(
        arrays, [second, first, second + 2 * first, np.arange(9) * 3 * (1 + (first > 1))]
    )


def test_conditions_loops_and_variables():
    _, k, steps, total = one_kernel("steps total", kb.i32[1])
    x = k.var(kb.index(0) + 1)
    with k.while_(lambda: x != 1):
        with k.if_(x % 2 == 0):
            k[x] //= 2
        with k.else_():
            k[x] = 3 * x + 1
        k[steps] += 1
    before = kb.expr(total)
    with k.for_(1, 100) as n:
        with k.if_(n > steps):
            k.break_()
        with k.if_(n == 2):
            k.continue_()
        k[total] += kb.i32(n) + before
    found, totals = np.zeros(7, np.int32), np.ones(7, np.int32)
    k.build()(found, totals)
    assert found.tolist() == [0, 1, 7, 2, 5, 8, 16]
    assert totals.tolist() == [1 + sum(n + 1 for n in range(1, s + 1) if n != 2) for s in found]


def test_components_arrays_atomics_differences_and_reductions():
    b, k, u, v = one_kernel(type=kb.f64[2])
    f, bins = b.field("f", kb.f64[2](3)), b.array("bins", kb.i32[None])
    weights = b.constant("weights", [Fraction(1, 2), 2, 4])
    b.boundary("*", "periodic")
    k[v] = kb.laplacian(u, h=b.param("h")) + kb.at(u, 0, kb.index(1)) + f(1)[0, 1] * weights(2)
    k.atomic_add(bins[kb.i32(2 * u)], 1)
    k.reduce("peak", kb.max(kb.dot(f, weights)))
    cells, parts = random((5, 6), np.float64), random((5, 6, 3), np.float64)
    out, counts = np.empty_like(cells), np.zeros(4, np.int32)
    kernel = k.build()
    totals = kernel(u=cells, v=out, f=parts, bins=counts, h=0.5)
    around = sum(np.roll(cells, by, axis) for by in (-1, 1) for axis in (0, 1))
    assert_allclose(out, 4 * (around - 4 * cells) + cells[0] + np.roll(parts[..., 1], -1, 1) * 4)
    assert_array_equal(counts, np.bincount((2 * cells).astype(int).ravel(), minlength=4))
    assert totals == {"peak": pytest.approx((parts @ [0.5, 2, 4]).max())}
    with pytest.raises(TypeError, match="needs 'h'"):
        kernel(u=cells, v=out, f=parts, bins=counts)


def test_a_shared_random_number_is_one_draw():
    _, k, u, v = one_kernel()
    draw = kb.uniform(1)
    with k.for_(2):
        k[u] += draw
    k[v] = 2 * draw - u + (kb.uniform(1) == kb.uniform(1))
    twice, rest = np.zeros(64, "f4"), np.ones(64, "f4")
    k.build()(twice, rest)
    assert 0.7 < twice.mean() < 1.3
    assert not rest.any()


def test_blocks():
    b, halve, u, v = one_kernel(type=kb.f64[1])
    factor, t = b.constant("factor", 0.5), b.state("t")
    halve[v] = factor * u
    peak = halve.reduce("peak", kb.max(v))
    fill = b.kernel("fill")
    fill[u] = 64
    once = b.block("once", halve, kb.swap(u, v))
    b.init(fill, kb.until(peak < 10, once, at_most=9))
    b.step(kb.repeat(2, once(factor=3)), kb.assign(t, t + 0.5), until=t >= 1)
    b.step(kb.record(t), kb.record("probe", kb.at(u, 1)))
    b.finish(halve(factor=-1))
    simulation = kp.Simulation(b.program(), (3,))
    simulation.run(10)
    assert simulation["t"].tolist() == [0.5, 1]
    assert simulation["probe"].tolist() == [72, 648]
    assert simulation["v"].tolist() == [-648] * 3


def test_the_rarer_forms_are_valid_text():
    b, k, u, v = one_kernel(type=kb.f32[2])
    coarse = b.grid("coarse", [kb.extent(0) // 2, kb.extent(1) // 2])
    e, sources = b.field("e", kb.f32[coarse]), b.array("sources", kb.i32[None, 2])
    b.boundary(u, kb.neumann(0), where=v > 1)
    k[v] = kb.prolong(e) + kb.sample_linear(u, 0.5, 1.5)
    b.kernel("down", on=coarse, fast=True)[e] = kb.restrict(u, factor=2)
    b.kernel("inject", sources)[u] += kb.entry()
    tiled = b.kernel("tiled", group=[4, 8])
    tile = tiled.shared(kb.f32[4, 8])
    tiled[tile[kb.local_index(0), kb.local_index(1)]] = u
    tiled.barrier()
    tiled[v] = kb.subgroup_sum(tile[0, 0])
    assert b.program().kernels == ("k", "down", "inject", "tiled")
    assert "  u += entry()" in b.text()


@pytest.mark.parametrize("name", ["step", "a b", "u\nparam x = 1", "1st", "", "$", 3, "u"])
def test_what_cannot_be_a_name_is_refused(name):
    b, *_ = one_kernel()
    with pytest.raises(kp.BadInputError, match=re.escape(repr(name))):
        b.param(name, 1)


@pytest.mark.parametrize("name", ["t1", "ρ", "if", "else", "var", "for", "break", "atomic", "sin"])
def test_other_names_stay_names(name):
    b, k, u = one_kernel("u")
    named = b.field(name, kb.f32[1](2))
    shared = u + 1
    with k.if_(u > 0):
        k[named] = shared * shared
    k[named] = -named
    k[named(0)] += 1
    assert list(b.program().fields) == ["u", name]


def test_mistakes_are_explained():
    b, k, u, v = one_kernel()
    with pytest.raises(TypeError, match=r"no truth value.*select"):
        max(u, v)
    with pytest.raises(TypeError, match="cannot be iterated"):
        list(u)
    with pytest.raises(TypeError, match="'v' cannot be part"):
        u + "v"
    with pytest.raises(TypeError, match=r"u \+ 1> is a value"):
        k[u + 1] = 0
    with pytest.raises(TypeError, match="takes a function"), k.while_(u < 1):
        pass
    with pytest.raises(kp.BadInputError, match="right after"):
        k.else_()
    with pytest.raises(kp.BadInputError, match="another"):
        k[u] = one_kernel()[2]
    with pytest.raises(kp.BadInputError, match="a reduction is"):
        k.reduce("total", u)
    k[v] = kb.sin(u)
    b.param("sin", 1)
    with pytest.raises(kp.BadInputError, match="'sin' is hidden"):
        b.text()


def test_what_belongs_to_a_block_stays_in_it():
    b, k, u, v = one_kernel()
    with k.for_(3):
        k[u] += 1
        inside = 2 * u
    k[v] = inside
    with pytest.raises(kp.BadInputError, match="used after it"):
        b.text()
    b, k, u, v = one_kernel()
    with k.for_(3) as n:
        k[u] += 1
    k[v] = n
    with pytest.raises(kp.BadInputError, match="outside its block"):
        b.text()


def test_a_var_is_not_updated_behind_its_kernels_back():
    b = kb.Builder()
    u = b.field("u", kb.f32[1])
    s = b.kernel("k").var(0)
    with pytest.raises(TypeError, match=r"write k\[s\] \+= x"):
        s += u
    total = u
    total += 1
    assert "u + 1" in repr(total)
