"""What blocks do: states, calls on other fields, loops and records."""

import math
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import COMMAND, file_of
from numpy.testing import assert_allclose, assert_array_equal

f32 = np.float32
rng = np.random.default_rng(6)

CLOCKWORK = """
field u, next : f32[1]
param rounds : i32 = 1
state t = 0
state dt = 1/8
state wide : f64 = 0.1
state count : i32 = -5
state big : u64 = 0xFFFFFFFFFFFFFFFF
boundary u = periodic
kernel measure { reduce peak = max(u) }
kernel shift { next = u[1] / (1 + peak) + dt }
init { record t }
step {
  measure
  record before = dt
  dt = 1 / (3 + peak); t += dt; wide *= 1.001
  repeat rounds { shift; swap u, next; repeat 2 { count += 1 } }
  big -= 1
  record t, peak, line = [at(u, i) for i in range(0, 6, 2)], step_number = iteration()
}
"""


def clockwork(u, steps, rounds):
    t, dt, wide = f32(2), f32(1 / 8), 0.1
    rows = {"t": [t], "before": [], "peak": [], "line": []}
    for _ in range(steps):
        peak = u.max()
        rows["before"].append(dt)
        dt = f32(1) / (f32(3) + peak)
        t, wide = t + dt, wide * 1.001
        for _ in range(rounds):
            u = np.roll(u, -1) / (f32(1) + peak) + dt
        for name, row in {"t": t, "peak": peak, "line": u[0:6:2]}.items():
            rows[name].append(row)
    return u, wide, {name: np.array(row) for name, row in rows.items()}


@pytest.mark.parametrize(("steps", "rounds"), [(3, 0), (1001, 3)])
def test_states_reductions_repeats_and_records_have_numpys_bits(run, monkeypatch, steps, rounds):
    monkeypatch.setenv("KERNPORT_LOG", "debug")
    start = rng.random(7, f32)
    outputs = "u t before peak line step_number"
    got = run(CLOCKWORK, steps=steps, out=outputs, u=start, t=2, rounds=rounds)
    u, wide, records = clockwork(start, steps, rounds)
    assert_array_equal(got["u"], u)
    for name, rows in {**records, "step_number": np.arange(steps, dtype=np.int64)}.items():
        assert got[name].dtype == rows.dtype
        assert_array_equal(got[name], rows)
    assert f32(got["dt"]) == f32(1) / (f32(3) + records["peak"][-1])
    assert (got["wide"], got["count"]) == (wide, 2 * rounds * steps - 5)
    assert got["big"] == 2**64 - 1 - steps
    assert ("replayed as one graph" in got.stderr) == (steps > 1000)


def test_records_share_a_csv_whose_digits_read_back_exactly(run_on_cpu):
    columns = [f"--out={name}=all.CSV" for name in ("step_number", "peak", "line")]
    got = run_on_cpu(CLOCKWORK, *columns, steps=9, out="peak line", u=rng.random(7, f32))
    header, *lines = Path("all.CSV").read_text().splitlines()
    assert header == "step_number,peak,line(0),line(1),line(2)"
    rows = zip(got["peak"], got["line"], strict=True)
    assert lines == [",".join(map(str, [n, peak, *line])) for n, (peak, line) in enumerate(rows)]


def test_records_outgrow_their_tape(run):
    text = """
    field u : f32[1]
    state n : i64 = 0
    step { n += 1; record row = [n * 40 + i for i in range(40)] }
    finish { repeat 4000 { record last = [n + i for i in range(40)]; n += 40 } }"""
    got = run(text, shape=1, steps=7001, out="row last")
    assert_array_equal(got["row"], np.arange(40, 7002 * 40).reshape(-1, 40))
    assert_array_equal(got["last"], 7001 + np.arange(4000 * 40).reshape(-1, 40))


def test_a_record_with_no_rows_is_an_empty_table(run_on_cpu):
    got = run_on_cpu(CLOCKWORK, "--out=peak=peak.csv", shape=7, steps=0, out="line")
    assert got["line"].shape == (0, 3)
    assert Path("peak.csv").read_text() == "peak\n"


def test_numbered_outputs_leave_records_whole(run_on_cpu):
    got = run_on_cpu(CLOCKWORK, "--out-every=2", steps=5, out="u peak", u=np.ones(7, f32))
    assert len(got["peak"]) == 5
    assert sorted(map(str, Path().glob("*_0*"))) == ["u_000002.npy", "u_000004.npy"]


def test_a_probe_beyond_the_edge_sees_the_state_just_assigned(run_on_cpu):
    text = """
    field u : f64[1]
    state t = 0
    boundary u = constant(t)
    step { t += 1; record probe = at(u, -1); t += 10 }"""
    assert_array_equal(run_on_cpu(text, shape=2, steps=2, out="probe")["probe"], [1, 12])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out=t=a.csv --out=peak=a.csv", "'t' and 'peak' may differ in their number of rows"),
        ("--out=line=a.npy --out=peak=./a.npy", "twice: records can share only a .csv"),
        ("--out=u=a.npy --out=peak=a.npy", "twice: a field needs a file of its own"),
        ("--out=peak=a.png", "'peak' is a record, so its extension must be .npy or .csv"),
        ("--out=lines=a.csv", "no field or record 'lines'; did you mean 'line'?"),
        ("--set=count=1e10", "state 'count' is i32, which cannot hold 10000000000"),
        ("--set=peak=1", "no parameter or state 'peak'"),
    ],
)
def test_bad_options_are_refused_before_the_first_step(run_on_cpu, options, message):
    got = run_on_cpu(CLOCKWORK, *options.split(), shape=7, steps=10**15, status=2)
    assert message in got.stderr


RUNGE_KUTTA = """
field u, stage, sum, source, other : f64[1]
param dt = 0.1
const weight = 1
const ahead = 1
boundary u, stage, other = periodic
kernel start { sum = u }
kernel slope {
  let k = (source[-1] - source[1]) / 2
  sum += weight * dt * k
  stage = u + ahead * dt * k
}
step {
  start
  slope(source = u, weight = 1/6, ahead = 1/2)
  slope(source = stage, stage = other, weight = 1/3, ahead = 1/2)
  slope(source = other, weight = 1/3)
  slope(source = stage, stage = other, weight = 1/6)
  swap u, sum
}
"""


def test_runge_kutta_from_one_kernel_has_fourth_order(run):
    k = 2 * np.pi / 8
    x = np.arange(8)
    exact = np.sin(k * x - 4 * np.sin(k))
    runs = [run(RUNGE_KUTTA, steps=n, dt=4 / n, out="u", u=np.sin(k * x)) for n in (32, 64)]
    coarse, fine = (np.linalg.norm(each["u"] - exact) for each in runs)
    assert np.log2(coarse / fine) == pytest.approx(4, abs=0.01)


def test_a_missing_rule_is_warned_of_only_where_it_is_met(kernport):
    def warnings(calls):
        text = "field u, v, w : f32[1]; boundary w = periodic; kernel k { v = u[1] }; step "
        return kernport("emit", text + calls, "--backend=cpu").stderr

    assert warnings("{ k(u = w) }") == ""
    assert "'u' has no boundary rule" in warnings("{ k(u = w); k }")
    assert "'v' has no boundary rule" in warnings("{ k(u = v, v = u) }")


def test_equal_calls_share_a_copy_and_neighbouring_statements_a_launch(kernport):
    text = """
    field u, v, w : f32[1]
    state a = 0; state b = 0
    kernel k { v = u }
    step { k(u = w, v = u); a += 1; b = a; record b; k(v=u, u=w) }"""
    source = kernport("emit", text, "--backend=hip").stdout
    assert re.findall(r"__global__ .*\s(\w+)_sweep", source) == ["k", "k", "set_a"]


def test_a_named_block_passes_its_arguments_to_all_that_it_runs(run):
    text = """
    field a, b, next : i64[1]
    param rounds : i32 = 1
    const gain = 2
    const shift = 1
    state seen : i64 = 0
    boundary a = periodic
    boundary b = constant(gain)
    kernel move { next = gain * a[shift] }
    block once { move; swap a, next; seen += gain * at(a, -1); record seen }
    block often { repeat rounds { once(gain = gain + 1) } }
    block both { often(rounds = 2, gain = 10); once(a = b, shift = -shift) }
    step { both; both(a = b, b = a, gain = 5, shift = 2); often }"""
    fields = {"a": np.arange(5), "b": np.arange(5) ** 2}
    got = run(text, out="a b seen", rounds=3, **fields)
    terms = []
    calls = [("a", 11, 1)] * 2 + [("b", 2, -1)] + [("b", 11, 2)] * 2 + [("a", 5, -2)]
    for name, gain, shift in calls + [("a", 3, 1)] * 3:
        rule = {"mode": "wrap"} if name == "a" else {"constant_values": 2}
        fields[name] = gain * np.pad(fields[name], 2, **rule)[2 + shift : 7 + shift]
        terms.append(gain * np.pad(fields[name], 1, **rule)[0])
    assert_array_equal(got["seen"], np.cumsum(terms))
    for name, cells in fields.items():
        assert_array_equal(got[name], cells)


def test_blocks_that_double_each_other_meet_the_limit(mistake):
    blocks = "".join(f"block b{n} {{ b{n + 1}; b{n + 1} }}\n" for n in range(60))
    assert "operations" in mistake(f"field u : f32[1]\n{blocks}block b60 {{}}\nstep {{ b0 }}")


COLLATZ = """
field a, b : i64[1]
param limit : i64 = 1000
state start : i64 = 0
state rounds : i32 = 0
kernel seed { a = start }
kernel next { b = select(a % 2 == 0, a // 2, 3 * a + 1); reduce n = max(b) }
init {
  until start == 27 {
    start += 1; rounds = 0
    seed
    until n == 1 at most limit { next; swap a, b; rounds += 1 }
    record rounds
  }
}
"""


@pytest.mark.parametrize("limit", [1000, 10])
def test_nested_loops_test_after_each_round_and_keep_their_limit(run, limit):
    counts = []
    for n in range(1, 28):
        counts.append(0)
        while counts[-1] == 0 or (n != 1 and counts[-1] < limit):
            n = 3 * n + 1 if n % 2 else n // 2
            counts[-1] += 1
    got = run(COLLATZ, shape=3, out="rounds a", limit=limit)
    assert list(got["rounds"]) == counts
    assert list(got["a"]) == [n] * 3
    warning = "program.kern:12:11: the condition was still false at the limit of 10 rounds, in init"
    assert got.stderr.count(warning) == (limit == 10)


def test_until_fails_on_nan_and_says_where_and_when(run):
    text = """field u : f32[1]
    state n = 0
    kernel k { reduce r = max(u + sqrt(7 - n)) }
    step { until r >= 0 and n % 3 == 0 { n += 1; k } }"""
    message = "program.kern:4:18: the condition of 'until' met NaN after round 2 in step 3"
    assert message in run(text, shape=4, steps=5, status=1).stderr


@pytest.mark.parametrize(
    ("condition", "status"),
    [
        ("not (x < 1) or true", 1),
        ("fmax(sqrt(-1 - t), 0) < 1", 1),
        ("i32(x) == 0", 1),
        ("select(t > 0, 1, x) > 0 and inf > t", 0),
    ],
)
def test_nan_counts_anywhere_but_on_the_side_not_chosen(run_on_cpu, condition, status):
    text = f"field u : f32[1]; state x = nan; state t = 0; step until {condition} {{ t += 1 }}"
    got = run_on_cpu(text, shape=1, status=status)
    assert ("met NaN after step 1" in got.stderr) == (status == 1)


def test_a_program_that_ends_by_itself_needs_no_count_of_steps(kernport):
    text = """
    field u : f32[1]
    state n : i32 = 0
    step until iteration() == 5 { n += 1 }
    finish { n *= 10 }"""
    assert kernport("run", text, "--shape=1", "--steps=3").stdout == "n = 30\n"
    done = kernport("run", text, "--shape=1", "--out=u=u.npy", "--out-every=2")
    assert done.stdout == "n = 50\n"
    assert "5 steps in" in done.stderr
    assert sorted(map(str, Path().glob("*.npy"))) == ["u.npy", "u_000002.npy", "u_000004.npy"]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
def test_ctrl_c_ends_an_endless_loop():
    program = file_of("field u : f32[1]; step { until false {} }")
    with subprocess.Popen(
        [COMMAND, "run", program, "--shape=1"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT


def test_the_new_words_are_still_names(run_on_cpu):
    text = """
    field u, v : f64[1]
    state state = 1; state until = 2; state most = 3
    kernel repeat { u += until }
    kernel record { reduce at = sum(v) }
    step { until += 1; repeat; repeat(u = v); repeat (2) { repeat }; record; record record = at
           until (most > at) at most 9 { most += state } }"""
    got = run_on_cpu(text, shape=2, out="u record")
    assert (list(got["u"]), list(got["record"]), got["most"]) == ([9, 9], [6], 7)


def test_a_reduction_that_this_run_has_skipped_cannot_be_read(run_on_cpu):
    text = "field u : f32[1]; kernel k { reduce s = sum(u) }; step { k }; finish { record s }"
    got = run_on_cpu(text, shape=1, steps=0, status=2)
    assert "'s' is read before it has a value: no kernel that reduces it has run" in got.stderr


def test_conjugate_gradients_match_a_dense_solver(run):
    def second_difference(n):
        matrix = 2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1)
        matrix[0, 0] = matrix[-1, -1] = 3
        return matrix * n**2

    f = rng.standard_normal((24, 17))
    matrix = np.kron(second_difference(24), np.eye(17)) + np.kron(np.eye(24), second_difference(17))
    exact = np.linalg.solve(matrix, f.ravel()).reshape(f.shape)
    got = run(Path("examples/poisson_cg.kern"), out="u history", f=f)
    assert_allclose(got["u"], exact, rtol=0, atol=1e-9 * abs(exact).max())
    assert got["history"][-1] <= 1e-10 * np.linalg.norm(f) < got["history"][-2]
    root = np.sqrt(np.linalg.cond(matrix))
    assert len(got["history"]) < root / 2 * np.log(2 * root / 1e-10)  # Chebyshev's bound


def stoker_depth(speed, left=1, right=0.1, g=9.81):
    """Of the dam break on a wet bed, at each x / t."""
    low, high = right, left
    for _ in range(60):
        middle = (low + high) / 2
        flow = 2 * (np.sqrt(g * left) - np.sqrt(g * middle))
        behind_bore = (middle - right) * np.sqrt(g / 2 * (1 / middle + 1 / right))
        low, high = (middle, high) if flow > behind_bore else (low, middle)
    fan = (2 * np.sqrt(g * left) - speed) ** 2 / (9 * g)
    depth = np.where(speed < flow - np.sqrt(g * middle), np.minimum(fan, left), middle)
    return np.where(speed < middle * flow / (middle - right), depth, right)


def test_the_dam_break_approaches_stokers_solution_and_keeps_its_mass(run):
    errors = []
    for cells in (400, 1600):
        got = run(Path("examples/dam_break.kern"), shape=cells, steps=10**6, out="w t mass")
        x = (np.arange(cells) + 0.5) / cells - 0.5
        errors.append(abs(got["w"][:, 0] - stoker_depth(x / 0.1)).mean())
        assert got["t"][-1] == 0.1
        steps = np.diff(got["t"])
        assert steps[0] == pytest.approx(0.9 / cells / np.sqrt(9.81))
        assert steps[-2] < 0.8 * steps[0]
        assert_allclose(math.fsum(got["w"][:, 0]) / cells, 0.55, rtol=2e-15)
        assert_allclose(got["mass"], 0.55, rtol=cells * 2.0**-53)  # its own sum rounds too
    # The scheme is of first order, and less at the bore and at the corners of the fan.
    assert errors[1] < min(errors[0] / 2.5, 0.003)


def test_the_dam_break_keeps_its_mass_between_the_walls(run):
    got = run(Path("examples/dam_break.kern"), shape=200, steps=10**6, out="mass", end=1)
    assert_allclose(got["mass"], 0.55, rtol=4e-15)


DECLARATIONS = """field u, v : f32[1]; field c : f32[half]; grid half = [2]
param p = 1; state t = 0; state n : i32 = 0
kernel k { reduce s = sum(u) }; kernel use { v = s }
"""

MISTAKES = [
    ("state x : @u8 = 0", "a state is f32, f64, i32, i64, u32 or u64, not 'u8'"),
    ("state x = @p", "the first value of 'x' must be made of literals alone"),
    ("state x : i32 = @0.5", "'x' is i32, but this value is a float"),
    ("state @s = 0", "'s' is already a reduction"),
    ("step { @tt = 1 }", "unknown state 'tt'"),
    ("step { @nothing = 1 }", "unknown state 'nothing'; declare it, as in 'state t = 0'"),
    ("step { @p += 1 }", "'p' is a parameter, and a block can assign only to a state"),
    ("step { k; @s = 1 }", "'s' is a reduction, and a block can assign only to a state"),
    ("step { n += @t }", "'n' is i32, but this value is a float"),
    ("step { t = @[1, 2] }", "the value of a state must be a scalar, not a vector of 2"),
    ("step { t = @u }", "at(u"),
    ("kernel j { @t = u }", "'t' is a state"),
    ("step { @use; k }", "this reads 's' before any kernel has reduced it"),
    ("step { k }; init { t = 1; t = @2 * s }", "this reads 's' before any kernel has reduced it"),
    ("step { until @s < 1 {} }", "this reads 's' before any kernel has reduced it"),
    ("step { k(u = v, @u = v) }", "'u' is given twice"),
    ("step { @if t > 1 { k } }", "'if' stands only in kernels and functions"),
    ("state x = @[1, 2]", "a state is a scalar, not a vector of 2"),
    ("param x = @[1, 2]", "a parameter is a scalar, not a vector of 2"),
    ("kernel j { v = @u }; step { j(u = c) }", "in the call of 'j' on line 4"),
    ("block @k {}", "'k' is already a kernel"),
    ("block b {}; block @b {}", "'b' is already a block"),
    ("block b@(u) { k }", "a block lists no arguments"),
    ("block b { repeat 2 { @b } }; step { b }", "'b' calls itself"),
    ("block b { k }; step { b(@v = u) }", "block 'b' does not use 'v'"),
    ("block b { k(u = v) }; step { b(@u = v) }", "block 'b' does not use 'u'"),
    ("block b { t = p }; step { b(p = @t) }", "'t' has a value only in the statements of a kernel"),
    ("block b { swap u, @v }; step { b(v = c) }", "in the call of 'b' on line 4"),
    ("const h = 1 / @extent(0)", "name a field, as in extent(u, 0)"),
    ("step { k(u@) }", "expected '=' and what takes its place"),
    ("step { swap u, @c }", "'u' and 'c' cannot swap, since they do not lie on one grid"),
    ("step { repeat @p {} }", "must be a literal integer or an integer parameter"),
    ("step { repeat @n {} }", "must be a literal integer or an integer parameter"),
    ("step { repeat @-1 {} }", "the number of rounds cannot be negative"),
    ("step { repaet @3 {} }", "did you mean 'repeat'?"),
    ("step { until t @= 1 {} }", "to compare, write '=='"),
    ("step { until t > 1 at @3 {} }", "expected 'most'"),
    ("step { until @[t, t] > 1 {} }", "a condition must be a scalar, not a vector of 2"),
    ("step { record at@(u, 1) }", "a record needs a name"),
    ("step { record @u }", "'u' is a field, so no record can have its name"),
    ("step { record m = @[[t], [t]] }", "a record's row is a scalar or a vector"),
    ("step { record t; record @t = [n, n] }", "a row of 't' is f32 on line 4, but 2 of i32 here"),
    ("step {" + "repeat 1 {" * 256 + "repeat 1 @{" + "}" * 258, "nested more than 256 deep"),
    ("step {" + "until true {};" * 256 + "until @true {} }", "more than 256 of 'until'"),
]


@pytest.mark.parametrize(("text", "message"), MISTAKES, ids=[text[:40] for text, _ in MISTAKES])
def test_a_mistake_is_named_at_its_place(mistake, text, message):
    said = mistake(DECLARATIONS + text.replace("@", ""))
    assert message in said
    assert f"program.kern:4:{text.index('@') + 1}: error" in said
