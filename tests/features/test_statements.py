"""Variables, conditions, loops and functions."""

import numpy as np
from conftest import noise
from numpy.testing import assert_array_equal as same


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
