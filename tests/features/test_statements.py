"""Variables, conditions, loops, functions, scatter, updates in place and index lists."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal as same

RANDOM = np.random.default_rng(6)


def noise(*shape, dtype=np.float64):
    return RANDOM.standard_normal(shape).astype(dtype)


def test_conditions_unrolled_loops_and_functions(run):
    u = noise(5, 37)
    got = run(
        """
        field u, sign_of, kept, poly, slope, first, moved : f64[2]
        field f : f64[2](3)
        field small : u8[2]
        boundary u = periodic
        function square(u) = u * u
        function minmod(a, b) {
          if a * b <= 0 { return 0 }
          if abs(a) < abs(b) { return a }
          return b
        }
        function powers(x) { let y = square(x); return [x, y, x * y] }
        function first_above(x) {
          for i in range(3) {
            for j in range(2) { if (2 * i + j) / 4 > x { return 10 * i + j } }
          }
          return -1
        }
        const third = square(1/3) * 3
        kernel k {
          if u < -0.5 { sign_of = -1 } else if u <= 0.5 { sign_of = 0 }
          else { sign_of = 1 }
          if u > 0 {
            kept = u; kept /= third
            small = 200; small += 100
            reduce least = min(u)
            moved = minmod(u[0,1] - u, u - u[0,-1])[1,0]
          }
          if u > 1 { reduce tails = sum(1) } else if u < -1 { reduce tails = sum(1000) }
          var s = 0
          for i in range(4, 0, -1) {
            if s > 5 { break }
            s = s * u + i
          }
          poly = s
          slope = minmod(u[0,1] - u, u - u[0,-1])
          first = first_above(u)
          var v = powers(u)
          v(i64(u > 0)) = 7
          f = v; f(2) += 1; f *= 2
        }""",
        u=u,
        kept=np.full_like(u, 9),
        out="sign_of kept poly slope first moved f small",
    )
    same(got["sign_of"], np.where(u < -0.5, -1, np.where(u <= 0.5, 0, 1)))
    same(got["kept"], np.where(u > 0, u / (1 / 3), 9))
    same(got["small"], np.where(u > 0, 44, 0))
    assert got["least"] == u[u > 0].min()
    assert got["tails"] == (u > 1).sum() + 1000 * (u < -1).sum()

    s, going = np.zeros_like(u), np.full(u.shape, True)
    for i in range(4, 0, -1):
        going &= ~(s > 5)
        s = np.where(going, s * u + i, s)
    same(got["poly"], s)

    a, b = np.roll(u, -1, 1) - u, u - np.roll(u, 1, 1)
    slope = np.where(a * b <= 0, 0, np.where(abs(a) < abs(b), a, b))
    same(got["slope"], slope)
    same(got["moved"], np.where(u > 0, np.roll(slope, -1, 0), 0))
    pairs = [(i, j) for i in range(3) for j in range(2)]
    same(
        got["first"],
        np.select([(2 * i + j) / 4 > u for i, j in pairs], [10 * i + j for i, j in pairs], -1),
    )
    same(
        got["f"],
        2 * np.stack([np.where(u > 0, u, 7), np.where(u > 0, 7, u * u), u * (u * u) + 1], -1),
    )


def test_conditions_and_unrolled_loops_leave_no_trace_in_the_code(kernport):
    def code(statements):
        text = (
            "field u, v : f32[2]; function twice(x) { return 2 * x }; kernel k { "
            + statements
            + " }"
        )
        return kernport("emit", text, "--backend=cpu").stdout

    branches = """var s = u; for i in range(3) { if i != 1 { s += i } }
    if u < 0 { v = s } else { v = twice(u) }"""
    assert code(branches) == code("v = select(u < 0, u + 0 + 2, 2 * u)")


def test_the_new_keywords_are_still_names(run_on_cpu):
    got = run_on_cpu(
        """
        field if, else, var, return, atomic, break : i32[1]
        field for : i32[1](2)
        kernel k {
          if = 1; for(1) = 2; var = 3; return += 4; break = 5
          if if == 1 { atomic = 6 }
          else = if + for(1) + var + return + break + atomic
          else <<= 1
        }""",
        shape=3,
        out="else",
    )
    same(got["else"], [42] * 3)


def collatz(n):
    steps = 0
    while n != 1:
        n, steps = n // 2 if n % 2 == 0 else 3 * n + 1, steps + 1
    return steps


def test_run_time_loops(run):
    n = np.arange(1, 71, dtype=np.int32)
    u = noise(70, dtype=np.float32)
    got = run(
        """
        field n, steps, factor, fibonacci, nested, down : i32[1]
        field u, series, added : f32[1]
        field counts : i32[1](3)
        function least_factor(n) {
          for d in range(2, n) {
            if d * d > n { break }
            for twice in range(2) { if n % d == 0 { return d } }
          }
          return n
        }
        kernel k {
          var x = n
          while x != 1 {
            if x % 2 == 0 { x //= 2 } else { x = 3 * x + 1 }
            steps += 1
          }
          factor = least_factor(n)

          var a = 0; var b : u8 = 1
          for i in range(n) { let next = a + b; a = b; b = next }
          fibonacci = a

          var s = 0   # an integer at first, and f32 in the loop
          for i in loop(1, 6) { s = s * u + i }
          series = s
          if u > 0 { for i in range(n % 4) { added += u } }

          var v = [0, 0, 0]
          for i in range(n) {
            v(i % 4) += 1
            for j in range(i) { if j == 3 { break }; nested += 1 }
          }
          counts = v
          for i in range(n, 0, -(n % 3)) { down += i }
        }""",
        n=n,
        u=u,
        out="steps factor fibonacci series added counts nested down",
    )

    def fibonacci(count):
        a, b = 0, 1
        for _ in range(count):
            a, b = b, (a + b) % 256
        return a

    numbers = n.tolist()
    same(got["steps"], [collatz(k) for k in numbers])
    same(got["factor"], [next((d for d in range(2, k) if k % d == 0), k) for k in numbers])
    same(got["fibonacci"], [fibonacci(k) for k in numbers])
    series, added = np.zeros_like(u), np.zeros_like(u)
    for i in range(1, 6):
        series = series * u + np.float32(i)
        added += np.where((u > 0) & (i <= n % 4), u, np.float32(0))
    same(got["series"], series)
    same(got["added"], added)
    same(got["counts"], [np.bincount(np.arange(k) % 4, minlength=4)[:3] for k in numbers])
    same(got["nested"], [sum(min(i, 3) for i in range(k)) for k in numbers])
    same(got["down"], [sum(range(k, 0, -(k % 3))) if k % 3 else 0 for k in numbers])


def test_each_call_and_each_round_is_a_draw_of_its_own(run_on_cpu):
    got = run_on_cpu(
        """
        field r : f64[1](8)
        function draw() = uniform(1)
        kernel k {
          r(0) = draw(); r(1) = draw()
          for i in range(2, 4) { r(i) = uniform(1) }
          var v = [0, 0, 0]
          for i in loop(3) { v(i) = uniform(1) }
          for i in range(3) { r(4 + i) = v(i) }
          r(7) = uniform(1)
        }""",
        shape=2000,
        out="r",
    )["r"]
    assert len(np.unique(got)) == got.size
    assert abs(np.corrcoef(got.T) - np.eye(8)).max() < 0.1

    plain = (
        "field r : f64[1](3); kernel k { r(0) = uniform(1); r(1) = uniform(1); r(2) = uniform(1) }"
    )
    same(got[:, [2, 7]], run_on_cpu(plain, shape=2000, out="r")["r"][:, [0, 2]])


def test_kernels_read_reductions_in_any_order_of_the_text(run_on_cpu):
    u = noise(9, dtype=np.float32)
    got = run_on_cpu(
        """
        field u : f32[1]
        field bits : u64[1]
        kernel scale { u /= twice; bits |= highest }
        kernel double { reduce twice = max(2 * peak) }
        kernel measure { reduce peak = max(u); reduce highest = max(u64(index(0))) }
        step { measure; double; scale }""",
        u=u,
        out="u bits",
    )
    same(got["u"], u / (2 * u.max()))
    same(got["bits"], [8] * 9)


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


DECLARATIONS = """
field u, v : f32[2]; field f : f32[2](3); field n : i32[2]; field half : f16[2]; state t = 0
grid coarse = [4, 4]; field e : f32[coarse]; array a : f32[8]; array cube : f32[2, 2, 2]
array cells : i32[?, 2]; boundary f = reflect
"""

MISTAKES = [
    ("kernel k { fresh = 1 }", "a new name needs 'let' or 'var'"),
    ("kernel k { var total = 0; totl = 1 }", "did you mean 'total'?"),
    ("kernel k { let x : f64 = u }", "a 'let' has its value's type"),
    ("kernel k { if u > 0 { return } }", "to end a kernel early"),
    ("kernel k { v = 1 if u > 0 else 2 }", "write select(condition, a, b)"),
    ("kernel k { v = u[n, 0] }", "write at(u, index(0) + i, ...)"),
    ("kernel k { f(0)[1, 0] = u }", "the brackets come first"),
    ("kernel k { v = sum(x for x in f if x > 0) }", "a list takes one 'for' and no 'if'"),
    ("kernel k { f(t) = 1 }", "must be made of literal integers"),
    ("kernel k { continue }", "this 'continue' is in no loop"),
    ("kernel k { for x in u { v += x } }", "a vector or a matrix, not a scalar"),
    ("kernel k { else { u = 1 } }", "this 'else' follows no 'if'"),
    ("kernel k { if u = 1 { } }", "expected '{', found '='; to compare, write '=='"),
    ("kernel k { if u > 0 { }; elif u < 0 { } }", "write 'else if'"),
    ("kernel k { if f { } }", "a vector of 3"),
    ("kernel k { whle u > 0 { } }", "did you mean 'while'?"),
    ("kernel k { for i in range(1, 2, 3, 4) { } }", "at most a start, a stop and a step"),
    ("kernel k { for i in range(u) { } }", "the bounds of a loop must be integers"),
    ("kernel k { for i in range(0, 3, 0) { } }", "a loop's step cannot be 0"),
    ("kernel k { for i in range(3) { i = 1 } }", "'i' is a loop's counter, which never changes"),
    (
        "kernel k { for i in range(10 ** 30) { } }",
        "too many rounds to be unrolled; write loop(...)",
    ),
    ("kernel k { " + "if u > 0 { " * 257 + "}" * 258, "blocks are nested more than 256 deep"),
    ("kernel k { break }", "this 'break' is in no loop"),
    ("kernel k { return 1 }", "only a function returns"),
    ("kernel k { if u > 0 { let x = 1 }; u = x }", "unknown name 'x'"),
    ("kernel k { var x = 1; if u > 0 { var x = 2 } }", "'x' is already a 'var'"),
    ("kernel k { var x : float = 1 }", "unknown type 'float'"),
    ("kernel k { var x : i32 = 0; x += u }", "'x' is i32, but this value is a float"),
    ("kernel k { var x = 0; x = f }", "a vector of 3"),
    ("kernel k { var x = 0; x[1, 0] = 1 }", "a 'var' is assigned in its own cell"),
    ("kernel k { var x = 0; atomic x += 1 }", "'x' is a 'var', which no other cell sees"),
    (
        "kernel k { var x = 0; while x < u { x += 1 }; v = x[1, 0] }",
        "cannot be taken from another cell",
    ),
    ("kernel k { t = 1 }", "'t' is a state, which only init, step and finish can assign"),
    ("kernel k { for i in range(2) { reduce s = sum(u) } }", "this kernel already reduces 's'"),
    (
        "kernel k { for i in range(n) { reduce s = sum(u) } }",
        "'reduce' cannot stand in a run-time loop",
    ),
    ("function g(x) = g(x); kernel k { u = g(1) }", "'g' calls itself"),
    ("function g(x) = x + y\nkernel k { let y = 1; u = g(1) }", "\nin the call of 'g' on line 6"),
    (
        "function g(x) { if x > 0 { return 1 } }; kernel k { u = g(u) }",
        "'g' can reach its end with no 'return'",
    ),
    (
        "function g(x) { if x > 0 { return 1 }; return f }; kernel k { u = g(u) }",
        "'g' returns a vector of 3 here, but a scalar before",
    ),
    (
        "function g(x) { x = 1; return x }; kernel k { u = g(u) }",
        "'x' is an argument, which never changes",
    ),
    (
        "function g() { v = 1; return 1 }; kernel k { u = g() }",
        "a function only gives a value, so it cannot store",
    ),
    (
        "function g() { while false { }; return 1 }; const c = g(); kernel k { u = c }",
        "this loop would run on the device, so no declaration can use it",
    ),
    (
        "kernel k { u = e }",
        "'e' does not lie on the grid of 'u', over which this kernel runs; use at(e, ...)",
    ),
    ("kernel k { u = a }", "give it an index, as in a[i]"),
    ("kernel k on coarse { u = 1 }", "'u' does not lie on the grid that this kernel is 'on'"),
    ("kernel k on cube { cube = 1 }", "at most the 2 axes of the fields, but this array has 3"),
    ("kernel k { a[n, n] = 1 }", "'a' has 1 axis, so it takes 1 index, not 2"),
    ("kernel k { a[u] = 1 }", "an index must be an integer"),
    (
        "kernel k { a[n] += 1 }",
        "could read 'a' while another stores it here; write 'atomic' before a sum",
    ),
    ("kernel k { a[index(0)] += 1 }", "or keep each cell to a line of its own"),
    (
        "kernel k { at(u, index(0), index(1)) = at(u, index(1), index(0)) }",
        "keep each cell to a line of its own",
    ),
    (
        "kernel k { f(0) = 1; at(f, 0, 0)(1) = at(f, 0, 0)(0) }",
        "stores 'f(0)' and reads it from another cell",
    ),
    ("kernel k { atomic a[n] *= 2 }", "an atomic update is 'atomic a[i] += x'"),
    ("kernel k { atomic half += 1 }", "an atomic update needs a type of 32 or 64 bits"),
    ("kernel k { atomic u[1, 0] += 1 }", "this store takes no offsets"),
    (
        "kernel k { atomic a[n] += a[0] }",
        "any cell of kernel 'k' may change 'a' here, so the kernel cannot also read it",
    ),
    ("kernel k { a = 0; atomic a[0] += 1 }", "cannot also store to its own cell of it"),
    ("kernel k { u = at(u, 0, 0) }", "kernel 'k' stores 'u' and reads it from another cell"),
    (
        "kernel k over [::2, ::2] { u = u[2, 0] }",
        "kernel 'k' stores 'u' and reads it from another cell",
    ),
    ("kernel k over [:3] { u = u[2, 0] }", "kernel 'k' stores 'u' and reads it from another cell"),
    ("kernel k { u[1, 0] = u }", "stores 'u' at one offset and uses it at another"),
    ("kernel k { u[1, 0] = 1; u = 2 }", "stores 'u' at one offset and uses it at another"),
    ("kernel k { f[1, 0](1) += 1 }", "the boundary rule of 'f(1)' folds this read onto a place"),
    (
        "kernel k over a { u = 1 }",
        "an index list has a row of integers for each cell, as in 'array a : i32[?, 2]'",
    ),
    ("kernel k over cells { u = u[1, 0] }", "kernel 'k' stores 'u' and reads it from another cell"),
    ("kernel k over cells { u[1, 0] = u }", "kernel 'k' stores 'u' and reads it from another cell"),
    ("kernel k over cells { u[1, 0] = 1; u = 2 }", "at one offset and uses it at another"),
    ("kernel k over cells { f[1, 0] = 2 * f[1, 0] }", "only 'periodic' and 'constant' will do"),
    ("kernel k over cells { u += u }", "if no cell is listed twice, write 'u = u + x'"),
    ("kernel k { u = entry() }", "'entry' needs a kernel over an index list"),
    ("kernel k { barrier }", "'barrier' needs a kernel with a group"),
    (
        "kernel k group [32] { u = 1 }",
        "the kernel's grid has 2 axes, so its group takes 2 lengths, not 1",
    ),
    ("kernel k group [64, 32] { u = 1 }", "a group has at most 1024 items"),
    ("kernel k over [1:] group [1, 32] { u = 1 }", "so it takes no 'over'"),
    ("kernel k group [1, 32] { u = v[1, 0] }", "but a kernel with a group covers every cell"),
    (
        "kernel k group [3, 8] { u = subgroup_sum(v) }",
        "a group whose items are a multiple of 32, not 24",
    ),
    ("kernel k group [1, 32] { if t > 0 { shared s : f32[4] } }", "declare it outside this block"),
    (
        "kernel k group [1, 32] { shared s : f32[1024, 1024] }",
        "the shared arrays take more than 1 MiB",
    ),
    (
        "kernel k group [1, 32] { shared s : f32[1, 1, 1, 1, 1] }",
        "a shared array has at most 4 axes",
    ),
    (
        "kernel k group [1, 32] { for i in range(5000) { barrier } }",
        "more than 4096 barriers and shuffles",
    ),
    (
        "kernel k group [1, 32] { if u > 0 { barrier } }",
        "all items of a group must reach this barrier",
    ),
    (
        "kernel k group [1, 32] { for i in loop(9) { barrier; if local_index(1) == i { break } } }",
        "all items of a group must reach this barrier",
    ),
    (
        "kernel k group [1, 32] { var s = 1; while s < 9 { u = subgroup_max(v); s += n } }",
        "all items of a group must reach this subgroup operation",
    ),
]


@pytest.mark.parametrize(("text", "message"), MISTAKES, ids=range(len(MISTAKES)))
def test_mistakes(mistake, text, message):
    assert message in mistake(DECLARATIONS + text)


def test_a_barrier_may_stand_under_what_is_alike_for_its_group(kernport):
    text = """kernel k group [2, 32] {
      var s = group_index(1)
      while s > 0 { if u > 0 { v += 1 }; if a[s] > t { barrier }; s //= 2 }
    }"""
    assert "barrier" in kernport("emit", DECLARATIONS + text, "--backend=opencl").stdout
