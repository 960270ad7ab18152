"""Scatter, updates in place and index lists."""

import numpy as np
import pytest
from conftest import RANDOM, noise
from numpy.testing import assert_array_equal as same


def test_stores_at_any_index_and_atomics(run):
    k = RANDOM.integers(-2, 10, (7, 33), dtype=np.int32)
    u = RANDOM.integers(-99, 99, k.shape).astype(np.float32)
    got = run(
        """
        field k : i32[2]
        field u, flipped : f32[2]
        array bins, debts : i32[8]
        array lowest, highest : f32[8]
        array moments : f32[8](2)
        array count : u32[1]
        array positive : f32[extent(0) * extent(1)]
        array turned : f16[extent(1), extent(0)]
        kernel clear on lowest { lowest = inf; highest = -inf }
        kernel scatter {
          atomic bins[k] += 1
          atomic debts[k] -= k
          atomic min lowest[k] = u
          atomic max highest[k] = u
          atomic moments[k] += [u, u * u]
          if u > 0 {
            let slot = atomic count[0] += 1
            positive[slot] = u
          }
          turned[index(1), index(0)] = u
          at(flipped, index(0), 29 - index(1)) = u
        }""",
        k=k,
        u=u,
        out="bins debts lowest highest moments count positive turned flipped",
    )
    groups = [u[k == at] for at in range(8)]
    same(got["bins"], [len(group) for group in groups])
    same(got["debts"], [-at * len(group) for at, group in enumerate(groups)])
    same(got["lowest"], [group.min() for group in groups])
    same(got["highest"], [group.max() for group in groups])
    same(got["moments"], [[group.sum(), (group * group).sum()] for group in groups])
    same(got["count"], [(u > 0).sum()])
    same(np.sort(got["positive"], None), np.sort(np.maximum(u, 0), None))
    same(got["turned"], u.T)
    same(got["flipped"], np.pad(u[:, 29::-1], [(0, 0), (0, 3)]))


def test_a_cell_may_read_and_store_a_line_of_its_own(run):
    u = noise(5, 9)
    got = run(
        """
        field u : f64[2]
        array cells : i32[?, 2]
        array weight : f64[extent(cells, 0)](2)
        array last : f64[extent(0) + 2]
        kernel accumulate on last {
          for j in range(1, extent(u, 1)) { at(u, index(0), j) += at(u, index(0), j - 1) }
          last = at(u, index(0), 99)
        }
        kernel weigh over cells { weight[entry()] += [u, 1] }
        step { accumulate; weigh; weigh }""",
        u=u,
        cells=np.array([[1, 2], [4, 8]], np.int32),
        out="u last weight",
    )
    sums = u.cumsum(1)
    same(got["u"], sums)
    same(got["last"], [*sums[:, -1], 0, 0])
    same(got["weight"], [[2 * sums[1, 2], 2], [2 * sums[4, 8], 2]])


@pytest.mark.parametrize("is_fused", [False, True])
def test_updates_in_place_under_other_schedules(run, fusing, is_fused):
    option = fusing(2) if is_fused else "--schedule=lanes=4,tile=3"
    u = noise(12, 23, dtype=np.float32)
    text = """
        field u, next : f32[2]
        boundary u = nearest
        kernel smooth { next = (u[-1,0] + u[0,1]) / 2 }
        kernel rows over [::2] { u += u[-1,0] + u[1,1] }
        kernel columns over [:, 1:3] { u -= u[1,2] }
        step { smooth; swap u, next; rows; columns }"""
    got = run(text, option, u=u, steps=4, out="u")

    def moved(down, right):
        return np.pad(u, 2, "edge")[2 + down :, 2 + right :][:12, :23]

    for _ in range(4):
        u = (moved(-1, 0) + moved(0, 1)) / np.float32(2)
        u[::2] += (moved(-1, 0) + moved(1, 1))[::2]
        u[:, 1:3] -= moved(1, 2)[:, 1:3]
    same(got["u"], u)


def red_black(rank, rule):
    """A kernel for each choice of even and odd cells along the axes, the red ones first."""
    starts = sorted(np.ndindex((2,) * rank), key=lambda start: sum(start) % 2)
    offsets = [sign * unit for unit in np.eye(rank, dtype=int) for sign in (-1, 1)]
    mean = "(" + " + ".join(f"u{offset.tolist()}" for offset in offsets) + f") / {2 * rank}"
    text = f"field u : f64[{rank}]; boundary u = {rule}"
    for number, start in enumerate(starts):
        text += (
            f"\nkernel k{number} over [{', '.join(f'{at}::2' for at in start)}] {{ u = {mean} }}"
        )
    return text


@pytest.mark.parametrize(
    ("shape", "rule", "padding"),
    [((6, 38), "periodic", "wrap"), ((5, 3, 7), "reflect", "symmetric")],
)
def test_red_black_gauss_seidel(run, shape, rule, padding):
    u = noise(*shape)
    got = run(red_black(u.ndim, rule), u=u, steps=2, out="u")
    for colour in (0, 1, 0, 1):
        padded = np.pad(u, 1, padding)
        around = [
            np.roll(padded, by, axis)[(slice(1, -1),) * u.ndim]
            for axis in range(u.ndim)
            for by in (1, -1)
        ]
        u = np.where(np.indices(shape).sum(0) % 2 == colour, sum(around) / len(around), u)
    same(got["u"], u)


def test_a_rule_that_folds_a_read_onto_another_stored_cell_is_refused(run_on_cpu):
    refused = run_on_cpu(red_black(2, "periodic"), shape=(6, 7), status=2).stderr
    assert (
        "kernel 'k0' stores 'u' in place, but on an axis of 7 cells its boundary rule folds"
        in refused
    )
    far = "field u : f32[1]; boundary u = reflect; kernel k over [::2] { u = u[-3] }"
    assert "folds the read at offset -3" in run_on_cpu(far, shape=8, status=2).stderr


def test_streaming_in_place_by_the_aa_pattern(run):
    f = noise(5, 34, 5, dtype=np.float32)
    got = run(
        """
        field f : f32[2](5)
        field u, ghosts, pairs, pushed : f32[2]
        const c = [[0, 0], [1, 0], [-1, 0], [1, 2], [-1, -2]]
        const opposite = [0, 2, 1, 4, 3]
        boundary f = periodic
        function collide(f) = f + (sum(f) / 5 - f) / 2
        kernel even {
          let after = collide(f)
          for i in range(5) { f(opposite(i)) = after(i) }
        }
        kernel odd {
          let after = collide([f[-c(i)](opposite(i)) for i in range(5)])
          for i in range(5) { f[c(i)](i) = after(i) }
        }
        kernel copy_ghosts over [:2] { ghosts = ghosts[2, 0] }
        kernel sort_pairs over [:, :-1:2] {
          let a = pairs; let b = pairs[0, 1]
          if a > b { pairs = b; pairs[0, 1] = a }
        }
        kernel push over [1:] { pushed[-1, 0] = u }""",
        f=f,
        **dict.fromkeys(["u", "ghosts", "pairs"], f[..., 0]),
        out="f ghosts pairs pushed",
    )
    u = f[..., 0]
    for _ in range(2):
        f = f + (sum(f[..., i : i + 1] for i in range(5)) / np.float32(5) - f) / np.float32(2)
        moves = [(0, 0), (1, 0), (-1, 0), (1, 2), (-1, -2)]
        f = np.stack([np.roll(f[..., i], move, (0, 1)) for i, move in enumerate(moves)], -1)
    same(got["f"], f)
    same(got["ghosts"], u[[2, 3, 2, 3, 4]])
    same(got["pairs"], np.sort(u.reshape(5, 17, 2)).reshape(5, 34))
    same(got["pushed"], np.pad(u[1:], [(0, 1), (0, 0)]))


def test_kernels_over_index_lists(run):
    u = RANDOM.integers(-9, 9, (4, 6)).astype(np.float64)
    cells = np.array([[0, 0], [3, 5], [4, 0], [1, 2], [2, -1]], np.int32)
    got = run(
        """
        field u, p, q, place, wrapped, dropped : f64[2]
        array cells : i32[?, 2]
        array twice : u8[?, 2]
        array seen : f64[extent(cells, 0)]
        boundary u, wrapped = periodic
        kernel inject over twice { p += entry() + 1; if u < 99 { p -= 1/2 } }
        kernel visit over cells {
          q *= 2
          seen[entry()] = (u * index(1))[0, 1] - u[-1, 0]
          place = index(0) * extent(1) + index(1)
          if entry() != 3 { wrapped[-1, 1] = wrapped[-1, 1] + 100 }
          dropped[-1, 1] = entry() + 1
          reduce rows = sum(1)
        }""",
        u=u,
        wrapped=u,
        q=u,
        cells=cells,
        twice=np.array([[1, 1], [2, 3], [1, 1], [9, 9]], np.uint8),
        out="p q seen place wrapped dropped",
    )
    p, listed, seen = np.zeros_like(u), np.full(u.shape, False), np.zeros(5)
    p[1, 1], p[2, 3] = 3, 1.5
    for row in (0, 1, 3):
        i, j = cells[row]
        listed[i, j] = True
        seen[row] = u[i, (j + 1) % 6] * (j + 1) - u[i - 1, j]
    same(got["p"], p)
    same(got["q"], np.where(listed, 2 * u, u))
    same(got["seen"], seen)
    same(got["place"], np.where(listed, np.arange(24).reshape(4, 6), 0))
    assert got["rows"] == 3
    wrapped, dropped = u.copy(), np.zeros_like(u)
    wrapped[[3, 2], [1, 0]] += 100
    dropped[0, 3] = 4
    same(got["wrapped"], wrapped)
    same(got["dropped"], dropped)
