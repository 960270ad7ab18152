"""The built-in functions, against mpmath, Python's integers and the manual's bounds."""

import functools
import itertools
import math
import os
import platform
import re
import subprocess
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
from conftest import COMMAND, ROOT

mp = mpmath.mp.clone()
mp.prec = 120

MANUAL = (ROOT / "docs/language/functions.md").read_text(encoding="utf-8")
TABLE = re.findall(
    r'\{"(\w+)", (\d), (\w+)(?:, (\w+))?', (ROOT / "core/codegen/ir/functions.hpp").read_text()
)
ULPS = {
    name: int(ulps)
    for names, ulps in re.findall(r"(?m)^\| (`.*?`) \| (\d+) \|", MANUAL)
    for name in re.findall(r"\w+", names)
}
FLOATS = {"f32": np.float32, "f64": np.float64}
INTEGERS = {f"{k}{n}": np.dtype(f"{k}{n // 8}") for k in "iu" for n in (8, 16, 32, 64)}
INF, NAN = math.inf, math.nan
CELLS = 301


def evaluate(run, calls, inputs, marker=""):
    """`calls` maps expressions to their types, and `inputs` fields' names to arrays."""
    tags = {np.dtype(dtype): tag for tag, dtype in {**FLOATS, **INTEGERS}.items()}
    lines = []
    for name, array in inputs.items():
        components = f"({array.shape[1]})" if array.ndim == 2 else ""
        lines.append(f"field {name} : {tags[array.dtype]}[1]{components}")
    by_type = {tag: [call for call in calls if calls[call] == tag] for tag in calls.values()}
    for tag, some in by_type.items():
        stores = "".join(f"  to_{tag}({at}) = {call}\n" for at, call in enumerate(some))
        lines.append(
            f"field to_{tag} : {tag}[1]({len(some)})\n{marker} kernel {tag} {{\n{stores}}}"
        )
    outputs = " ".join(f"to_{tag}" for tag in by_type)
    got = run("\n".join(lines), "--schedule=lanes=4,tile=1", "--fuse=1", out=outputs, **inputs)
    return {
        call: got[f"to_{tag}"][:, at]
        for tag, some in by_type.items()
        for at, call in enumerate(some)
    }


def assert_same(got, expected, what):
    expected = np.asarray(expected).astype(got.dtype)
    np.testing.assert_array_equal(got, expected, err_msg=what)
    assert (np.signbit(got) == np.signbit(expected))[got == 0].all(), what


def generate(verb, text, target, *options, **variables):
    """With no device. Skips if the plugin or its compiler is missing."""
    Path("given.kern").write_text(text)
    words = [COMMAND, verb, "given.kern", f"--backend={target}", *options]
    done = subprocess.run(words, env={**os.environ, **variables}, capture_output=True, text=True)
    if done.returncode == 3 and "dialect" not in done.stderr:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_manual_has_every_function_of_the_table_with_its_bound():
    assert len(TABLE) > 100
    for name, _, kind, ulps in TABLE:
        assert kind == "cast" or re.search(rf"`{name}\b", MANUAL), name
        if ulps != "any":
            assert ULPS.get(name, 0) == int(ulps or 0), name
            assert int(ulps or 0) == 0 or name in INEXACT, name


# Rounded functions: each has its definition, and where each argument is drawn from.


def real_root(x, n):
    return mp.sign(x) * mp.root(abs(x), int(abs(n))) ** mp.sign(n)


INEXACT = {
    "rsqrt": (lambda x: 1 / mp.sqrt(x), "positive"),
    "cbrt": (lambda x: real_root(x, 3), "any"),
    "hypot": (mp.hypot, "any", "any"),
    "pow": (mp.power, "moderate", "small"),
    "powr": (mp.power, "moderate", "small"),
    "pown": (mp.power, "small", "whole"),
    "rootn": (real_root, "positive", "whole"),
    "exp": (mp.exp, "exponent"),
    "exp2": (lambda x: 2**x, "exponent"),
    "exp10": (lambda x: 10**x, "exponent"),
    "expm1": (mp.expm1, "exponent"),
    "log": (mp.log, "positive"),
    "log2": (lambda x: mp.log(x, 2), "positive"),
    "log10": (mp.log10, "positive"),
    "log1p": (mp.log1p, "positive"),
    **{name: (getattr(mp, name), "any") for name in ["sin", "cos", "tan", "atan", "asinh"]},
    **{name: (getattr(mp, name), "angle") for name in ["sinpi", "cospi", "degrees", "radians"]},
    **{name: (getattr(mp, name), "unit") for name in ["asin", "acos", "atanh"]},
    **{name: (getattr(mp, name), "exponent") for name in ["sinh", "cosh", "tanh"]},
    **{name: (getattr(mp, name), "small") for name in ["erf", "erfc"]},
    "atan2": (mp.atan2, "angle", "angle"),
    "tanpi": (lambda x: mp.sinpi(x) / mp.cospi(x), "small"),
    "asinpi": (lambda x: mp.asin(x) / mp.pi, "unit"),
    "acospi": (lambda x: mp.acos(x) / mp.pi, "unit"),
    "atanpi": (lambda x: mp.atan(x) / mp.pi, "any"),
    "atan2pi": (lambda y, x: mp.atan2(y, x) / mp.pi, "angle", "angle"),
    "acosh": (mp.acosh, "above_one"),
    "tgamma": (mp.gamma, "small"),
    "lgamma": (mp.loggamma, "moderate"),
}


@functools.cache
def samples(tag):
    """Two columns for each range, and the true value of each function on them."""
    dice, info, shape = np.random.default_rng(1), np.finfo(FLOATS[tag]), (CELLS, 2)

    def sizes(low, high):
        return 2.0 ** dice.uniform(low, high, shape)

    def signed(values):
        return values * dice.choice([-1, 1], shape)

    def either(a, b):
        return np.where(dice.random(shape) < 0.5, a, b)

    def positive():
        return either(sizes(info.minexp - info.nmant, info.maxexp - 1), sizes(-3, 3))

    ranges = {
        "positive": positive(),
        "any": signed(positive()),
        "above_one": 1 + positive(),
        "moderate": sizes(-12, 12),
        "angle": signed(either(sizes(-30, 60), sizes(-2, 6))),
        "small": signed(dice.uniform(0.01, 9, shape)),
        "exponent": signed(either(sizes(-30, 0), dice.uniform(0, 0.29 * info.maxexp, shape))),
        "unit": signed(either(sizes(-30, -1), 1 - sizes(-20, -1))),
    }
    ranges = {name: values.astype(FLOATS[tag]) for name, values in ranges.items()}
    # Within -1 there are roots that overflow.
    ranges["whole"] = signed(dice.integers(2, 14, shape)).astype(np.int32)
    truths = {}
    for name, (function, *domains) in INEXACT.items():
        call = f"{name}({', '.join(f'{each}_({at})' for at, each in enumerate(domains))})"
        columns = [map(mp.mpf, ranges[each][:, at].tolist()) for at, each in enumerate(domains)]
        truths[call] = list(map(function, *columns))
    return {f"{name}_": values for name, values in ranges.items()}, truths


@pytest.mark.parametrize("tag", FLOATS)
def test_errors_stay_within_the_stated_ulps(run, tag):
    inputs, truths = samples(tag)
    got = evaluate(run, dict.fromkeys(truths, tag), inputs)
    beyond = {}
    for call, truth in truths.items():
        name = call.partition("(")[0]
        sizes = np.maximum([float(abs(each)) for each in truth], 1 if name == "lgamma" else 0)
        places = np.spacing(sizes.astype(FLOATS[tag])).tolist()
        errors = [
            float(abs(x - t) / p) for x, t, p in zip(got[call].tolist(), truth, places, strict=True)
        ]
        if not np.max(errors) <= ULPS[name]:
            beyond[call] = np.max(errors)
    assert not beyond


# Exact results, and the special cases of those functions that C lacks.

SPECIAL_CASES = {
    "sinpi(a)": [
        (0.0, 0.0),
        (-0.0, -0.0),
        (3, 0.0),
        (-3, -0.0),
        (-0.5, -1),
        (1e30, 0.0),
        (INF, NAN),
    ],
    "cospi(a)": [(0, 1), (0.5, 0.0), (-1.5, 0.0), (7, -1), (1e30, 1), (-INF, NAN)],
    "tanpi(a)": [(-0.0, -0.0), (2, 0.0), (1, -0.0), (-1, 0.0), (0.5, INF), (1.5, -INF), (INF, NAN)],
    "asinpi(a)": [(-0.0, -0.0), (2, NAN)],
    "acospi(a)": [(1, 0.0), (-2, NAN)],
    "atanpi(a)": [(-0.0, -0.0), (INF, 0.5), (-INF, -0.5)],
    "atan2pi(a, b)": [(0.0, -0.0, 1), (-0.0, -1, -1), (-0.0, 0.0, -0.0), (-1, 0, -0.5)],
    "exp10(a)": [(0, 1), (-INF, 0.0), (INF, INF), (400, INF), (NAN, NAN)],
    "powr(a, b)": [
        *[(-1, 2, NAN), (0, 0, NAN), (INF, 0, NAN), (1, INF, NAN), (1, NAN, NAN), (NAN, 0, NAN)],
        *[(-0.0, 3, 0.0), (-0.0, -3, INF), (5, 0, 1), (1, 7, 1)],
    ],
    "pown(a, i32(b))": [(NAN, 0, 1), (-0.0, -3, -INF), (-0.0, 2, 0.0), (-1, 1001, -1)],
    "rootn(a, i32(b))": [
        *[(5, 0, NAN), (1, 0, NAN), (-4, 2, NAN), (-1, 3, -1), (-INF, 3, -INF), (INF, -2, 0.0)],
        *[(-0.0, 3, -0.0), (-0.0, 2, 0.0), (-0.0, -3, -INF), (-0.0, -2, INF), (NAN, 3, NAN)],
    ],
    "fract(a)": [(-0.0, -0.0), (-2, 0.0), (-2.25, 0.75), (INF, 0.0), (-INF, -0.0), (NAN, NAN)],
    "fract(a) < 1": [(-1e-30, 1)],
    "lgamma_sign(a)": [(3, 1), (-0.5, -1), (-1.5, 1), (-2.5, -1), (-2, 0), (0, 0), (NAN, 0)],
    "minmag(a, b)": [(-3, 2, 2), (2, -3, 2), (2, -2, -2), (NAN, 1, 1), (1, NAN, 1)],
    "maxmag(a, b)": [(-3, 2, -3), (2, -3, -3), (-2, 2, 2), (NAN, 1, 1), (1, NAN, 1)],
    "sign(a)": [(-7, -1), (1e-40, 1), (-0.0, -0.0), (0.0, 0.0), (NAN, 0.0), (INF, 1)],
    "bitselect(a, b, -0.0)": [(3, -1, -3), (-3, 1, 3)],
    "isequal(a, b)": [(0.0, -0.0, 1), (NAN, NAN, 0)],
    "isnotequal(a, b)": [(1, 1, 0), (NAN, NAN, 1)],
    "isordered(a, b)": [(1, INF, 1), (1, NAN, 0), (NAN, 1, 0)],
}


@pytest.mark.parametrize("tag", FLOATS)
def test_special_cases_give_what_opencl_says(run, tag):
    cases = [case for some in SPECIAL_CASES.values() for case in some]
    inputs = {"a": [case[0] for case in cases], "b": [case[-2] for case in cases]}
    inputs = {name: np.array(values, FLOATS[tag]) for name, values in inputs.items()}
    got = evaluate(run, dict.fromkeys(SPECIAL_CASES, tag), inputs)
    first = 0
    for call, some in SPECIAL_CASES.items():
        assert_same(got[call][first : first + len(some)], [case[-1] for case in some], call)
        first += len(some)


def low_quotient(x, y):
    if not math.isfinite(x) or not math.isfinite(y) or y == 0:
        return 0
    whole = round(Fraction(x) / Fraction(y))
    return abs(whole) % 128 * (-1 if whole < 0 else 1)


@pytest.mark.parametrize("tag", FLOATS)
def test_exact_functions_give_numpys_bits(run, tag):
    info = np.finfo(FLOATS[tag])
    edges = [0.0, 0.5, 1, 1.5, 2.5, 127.5, 255, info.smallest_subnormal, info.tiny, info.max, INF]
    edges = [*edges, *np.negative(edges), NAN]
    pairs = [*itertools.product(edges, edges), *samples(tag)[0]["any_"]]
    a, b = np.array(pairs, FLOATS[tag]).T
    c = np.roll(a, 100)
    with np.errstate(all="ignore"):
        t = np.minimum(np.maximum((c - a) / (b - a), 0), 1)
        expected = {
            **{f"{f}(a)": getattr(np, f)(a) for f in ["sqrt", "floor", "ceil", "trunc", "rint"]},
            **{f"{f}(a, b)": getattr(np, f)(a, b) for f in ["fmod", "nextafter"]},
            "modf(a)": np.modf(a)[0],
            "frexp(a)": np.frexp(a)[0],
            "frexp_exponent(a)": np.where(np.isfinite(a), np.frexp(a)[1], 0),
            "remquo_quotient(a, b)": list(map(low_quotient, a.tolist(), b.tolist())),
            "mix(a, b, c)": a + (b - a) * c,
            "step_at(a, b)": ~(b < a),
            "smoothstep(a, b, c)": t * t * (3 - 2 * t),
        }
    got = evaluate(run, dict.fromkeys(expected, tag), {"a": a, "b": b, "c": c})
    for call, values in expected.items():
        assert_same(got[call], values, call)


# Integers and bits.


def definitions(dtype):
    """For each call, its exact value. What does not fit the result's type wraps."""
    info, bits, mask = np.iinfo(dtype), 8 * dtype.itemsize, 256**dtype.itemsize - 1

    def held(x):
        return min(max(x, info.min), info.max)

    def low(x):
        return (x + 2**23) % 2**24 - 2**23 if info.min < 0 else x % 2**24

    return {
        "abs_diff(a, b)": lambda a, b, c: abs(a - b),
        "add_sat(a, b)": lambda a, b, c: held(a + b),
        "sub_sat(a, b)": lambda a, b, c: held(a - b),
        "mad_sat(a, b, c)": lambda a, b, c: held(a * b + c),
        "hadd(a, b)": lambda a, b, c: (a + b) >> 1,
        "rhadd(a, b)": lambda a, b, c: (a + b + 1) >> 1,
        "mul_hi(a, b)": lambda a, b, c: a * b >> bits,
        "mad_hi(a, b, c)": lambda a, b, c: (a * b >> bits) + c,
        "mul24(a, b)": lambda a, b, c: low(a) * low(b),
        "mad24(a, b, c)": lambda a, b, c: low(a) * low(b) + c,
        "clz(a)": lambda a, b, c: bits - (a & mask).bit_length(),
        "popcount(a)": lambda a, b, c: (a & mask).bit_count(),
        "rotate(a, b)": lambda a, b, c: (a & mask) << b % bits | (a & mask) >> -b % bits,
        "sign(a)": lambda a, b, c: (a > 0) - (a < 0),
        "bitselect(a, b, c)": lambda a, b, c: a & ~c | b & c,
    }


@pytest.mark.parametrize("sign", "iu")
def test_integer_functions_work_at_the_width_of_their_arguments(run, sign):
    dice = np.random.default_rng(2)
    inputs, calls, expected = {}, {}, {}
    for bits in 8, 16, 32, 64:
        tag = f"{sign}{bits}"
        dtype, info = INTEGERS[tag], np.iinfo(INTEGERS[tag])
        edges = [0, 1, 2, 2 ** (bits // 2), info.max // 2 + 1, info.max, ~0, ~1, ~info.max]
        triples = [[x % 2**bits for x in each] for each in itertools.product(edges, repeat=3)]
        drawn = dice.integers(info.min, info.max, (CELLS, 3), dtype)
        drawn >>= dice.integers(0, bits, drawn.shape, dtype) * dice.integers(
            0, 2, (CELLS, 1), dtype
        )
        rows = np.concatenate([np.array(triples, INTEGERS[f"u{bits}"]).view(dtype), drawn])
        inputs[f"x{bits}"] = rows

        cases = {call: (function, dtype) for call, function in definitions(dtype).items()}
        cases["abs_diff(a, b)"] = cases["abs_diff(a, b)"][0], INTEGERS[f"u{bits}"]
        if bits < 32:
            cases.update({call: (f, np.int32) for call, (f, _) in cases.items() if "24" in call})
        if bits < 64:
            cases["upsample(a, b)"] = lambda a, b, c, n=bits: a << n | b % 2**n, np.int64
        for call, (function, result) in cases.items():
            text = re.sub(r"\b[abc]\b", lambda m, n=bits: f"x{n}({'abc'.index(m[0])})", call)
            exact = np.array([function(*row) % 2**64 for row in rows.tolist()], np.uint64)
            calls[text], expected[text] = "i64", exact.astype(result)
    for call, got in evaluate(run, calls, inputs).items():
        assert_same(got, expected[call], call)


def test_bit_casts_keep_bits_and_literals_take_the_others_type(run):
    x = np.linspace(-300, 300, 41)
    single, byte = x.astype(np.float32), np.arange(0, 246, 6, dtype=np.uint8)
    expected = {
        "as_i64(x)": x.view(np.int64),
        "as_i64(as_f64(as_u64(x) ^ 1))": x.view(np.int64) ^ 1,
        "as_u32(single)": single.view(np.uint32),
        "as_i32(as_f32(as_i32(single) + 1))": single.view(np.int32) + 1,
        "as_i16(f16(x))": x.astype(np.float16).view(np.int16),
        "as_u16(bf16(single))": single.view(np.uint32) >> 16,
        "i64(as_f16(0x5640) + as_bf16(0x4000) + as_f32(-0x40800000))": 101,
        "as_i8(byte)": byte.view(np.int8),
        "as_u32(1.0)": 0x3F800000,
        "add_sat(byte, 100)": np.minimum(byte.astype(int) + 100, 255),
        "add_sat(byte, u16(100))": byte.astype(int) + 100,
        "rotate(byte, -1)": byte >> 1 | byte << 7,
        "rotate(u8(1), index(0))": 1 << np.arange(41) % 8,
        "clz(1) + sign(-5)": 62,
    }
    got = evaluate(run, dict.fromkeys(expected, "i64"), {"x": x, "single": single, "byte": byte})
    for call, values in expected.items():
        np.testing.assert_array_equal(got[call], values, err_msg=call)


# Fast math.

PLAIN = {
    **{
        f"{f}(a)": getattr(np, f)
        for f in ["sqrt", "exp", "exp2", "log", "log2", "log10", "sin", "cos", "tan"]
    },
    "exp10(a)": lambda a: 10**a,
    "rsqrt(a)": lambda a: a**-0.5,
    "pow(a, 1.5)": lambda a: a**1.5,
}


@pytest.mark.parametrize("tag", FLOATS)
def test_fast_functions_and_kernels_are_near_the_truth(run, tag):
    a = np.linspace(0.125, 1.375, 41, dtype=FLOATS[tag])
    expected = {
        **PLAIN,
        **{f"fast_{call}": function for call, function in PLAIN.items()},
        "fast_recip(a) + 1 / sqrt(a) + fast_div(3, a) + a / 7": lambda a: 4 / a + a**-0.5 + a / 7,
        "(3 - a * a) * (a * 5 - 9) + mad(a, 2, 1)": lambda a: (3 - a * a) * (a * 5 - 9) + 2 * a + 1,
    }
    got = evaluate(run, dict.fromkeys(expected, tag), {"a": a}, marker="fast")
    margin = 1e-4 if tag == "f32" else 1e-14
    for call, function in expected.items():
        np.testing.assert_allclose(got[call], function(np.float64(a)), margin, margin, err_msg=call)


def test_the_cpus_fast_functions_keep_their_bounds_under_any_schedule(run_on_cpu):
    text = """
    field x, size : f32[1]
    field to : f32[1](5)
    kernel k {
      to(0) = fast_sin(x); to(1) = fast_cos(x); to(2) = fast_log2(size)
      to(3) = fast_exp(x * 0.75); to(4) = mad(x, x, fast_sqrt(size))
    }"""
    x = np.float32([*np.arange(-6400, 6400) / 64, -1000, 1000, NAN, 0])
    size = np.float32([*np.geomspace(1e-37, 1e38, len(x) - 4), 0, INF, NAN, -1])
    got, scalar = (
        run_on_cpu(text, f"--schedule=lanes={lanes}", out="to", x=x, size=size)["to"].T
        for lanes in (16, 1)
    )
    np.testing.assert_array_equal(got, scalar)
    x, size = np.float64(x), np.float64(size)
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(got[:2], [np.sin(x), np.cos(x)], 0, 1e-6)
        np.testing.assert_allclose(got[2], np.log2(size), 5e-7, 5e-7)
        np.testing.assert_allclose(got[3], np.exp(x * 0.75), 1e-5)


TWO_KINDS = """
field u, v, quick, exact : f32[2]
boundary u = periodic
fast kernel loose { quick = u[0,1] * u[1,0] - exp(u) / 3; v = u[1,1] }
kernel strict { exact = v * v - v / 3 }
step { loose; strict; swap u, v }
"""


def test_a_fast_kernel_fuses_with_an_exact_one_and_leaves_it_exact(run):
    u = np.random.default_rng(3).random((40, 70), np.float32)
    apart, fused = (run(TWO_KINDS, f"--fuse={n}", steps=2, out="quick exact", u=u) for n in (1, 2))
    u, v = (np.roll(u, -n, (0, 1)) for n in (1, 2))
    for got in apart, fused:
        assert_same(got["exact"], v * v - v / np.float32(3), "exact")
        quick = np.roll(u, -1, 1) * np.roll(u, -1, 0) - np.exp(u) / 3
        np.testing.assert_allclose(got["quick"], quick, atol=1e-4)


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("cuda", ["__expf(", "__fdividef(", "fmaf("]),
        ("hip", ["__expf(", "__builtin_amdgcn_rcpf(", "fmaf("]),
        ("opencl", ["native_exp(", "native_divide(", "mad("]),
        ("cpu", ["kp_mad_f32"]),
    ],
)
def test_only_a_fast_kernel_uses_the_vendors_intrinsics(target, words):
    for fuse in "--fuse=1", "--fuse=2":
        fast, plain = (
            generate("emit", text, target, fuse)
            for text in (TWO_KINDS, TWO_KINDS.replace("fast ", ""))
        )
        for word in words:
            assert word in fast
            assert word not in plain


@pytest.mark.parametrize(
    ("target", "architecture", "rocm"),
    [
        ("cuda", "sm_90", ""),
        ("hip", "gfx90a", "KERNPORT_TEST_ROCM_5"),
        ("hip", "gfx1100", "KERNPORT_TEST_ROCM_6"),
        ("level_zero", "pvc", ""),
        ("cpu", "x86-64", ""),
    ],
)
def test_every_function_compiles_with_the_vendors_compilers(target, architecture, rocm):
    if rocm and rocm not in os.environ:
        pytest.skip(f"{rocm} is not set: ./test.sh --all installs that ROCm")
    if target == "cpu" and platform.machine() != "x86_64":
        pytest.skip("the processor is of another family")
    whole = ["i32", "u32", "i64", "u64"]
    text = ""
    for tag in [*FLOATS, *whole]:
        kinds = ["integer", "number"] if tag in whole else ["c99", "real", "fast", "number"]
        text += f"field {tag}s : {tag}[1](3)\nkernel {tag} {{\n"
        for name, arity, kind, _ in TABLE:
            arguments = [f"{tag}s({at})" for at in range(int(arity))]
            if name in ("pown", "rootn"):
                arguments[1] = "index(0)"
            if kind in kinds:
                text += f"  {tag}s(0) += {tag}({name}({', '.join(arguments)}))\n"
        text += "}\n"
    options = [f"--arch={architecture}", "-o", "binary"]
    generate("compile", text, target, *options, ROCM_PATH=os.environ.get(rocm, ""))
    assert Path("binary").stat().st_size > 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("clz(x)", "the argument of 'clz' must be an integer; cast it with i64(...)"),
        ("pown(x, 0.5)", "the second argument of 'pown' must be an integer"),
        ("add_sat(byte, i8(1))", "u8 and i8 differ in sign; cast one of them"),
        ("add_sat(byte, 256)", "256 does not fit in u8"),
        ("as_u64(x)", "'as_u64' takes a number of 64 bits, but this is f32; cast it first"),
        ("as_u8(x > 0)", "'as_u8' takes a number of 8 bits, but this is bool"),
        ("bitselect(x, x, 1)", "'bitselect' takes three integers or three floats"),
        (
            "upsample(index(0), 1)",
            "'upsample' doubles the width of its first argument, which is i64",
        ),
        ("fast_sinn(x)", "did you mean 'fast_sin'?"),
    ],
)
def test_mistakes(mistake, call, message):
    assert message in mistake(f"field x : f32[1]; field byte : u8[1]; kernel k {{ x = {call} }}")
