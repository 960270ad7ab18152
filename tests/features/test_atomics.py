"""Atomics of every type, at the values that hardware treats in its own way."""

import numpy as np
from numpy.testing import assert_array_equal

TYPES = {f"{kind}{8 * size}": np.dtype(f"{kind}{size}") for kind in "fiu" for size in (4, 8)}


def for_each_type(text):
    return "\n".join(text.replace("TYPE", tag) for tag in TYPES)


def updates(array):
    """Its rows hold a sum, a least and a most for each of five bins."""
    return for_each_type(f"""
        atomic {array}[0, index(0) % 5] += x_TYPE
        atomic min {array}[1, index(0) % 5] = x_TYPE
        atomic max {array}[2, index(0) % 5] = x_TYPE""")


PROGRAM = f"""
    {for_each_type("field x_TYPE : TYPE[1]; array whole_TYPE : TYPE[3, 5]")}
    {for_each_type("array parts_TYPE : TYPE[extent(0) // 160, 3, 5]")}
    kernel in_global_memory {{ {updates("whole_TYPE")} }}
    kernel in_shared_memory group [160] {{
      {for_each_type("shared part_TYPE : TYPE[3, 5]")}
      {updates("part_TYPE")}
      barrier
      let row = local_index(0) // 5; let bin = local_index(0) % 5
      {for_each_type("parts_TYPE[group_index(0), row, bin] = part_TYPE[row, bin]")}
    }}"""


def values_of(dtype):
    """By group, turn and bin. Sums are exact in any order, or wrap."""
    dice, shape = np.random.default_rng(5), (4, 32, 5)
    if dtype.kind != "f":
        return dice.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype)
    x = dice.integers(-99, 99, shape).astype(dtype)
    x[..., 1] *= np.finfo(dtype).smallest_subnormal
    x[..., 2] = -0.0
    x[1, 9, 3:] = np.nan, -np.inf
    return x


def assert_updated(got, x):
    """From zero, along the axis before the bins."""
    expected = [x.sum(-2, x.dtype), x.min(-2, initial=0), x.max(-2, initial=0)]
    assert_array_equal(got, np.stack(expected, -2))
    if x.dtype.kind == "f":
        assert (np.signbit(got[..., 2]) == [False, True, False]).all()


def test_atomics_keep_subnormals_nans_signed_zeros_and_all_64_bits(run):
    values = {tag: values_of(dtype) for tag, dtype in TYPES.items()}
    inputs = {f"x_{tag}": x.ravel() for tag, x in values.items()}
    got = run(PROGRAM, out=for_each_type("whole_TYPE parts_TYPE"), **inputs)
    for tag, x in values.items():
        assert_updated(got[f"whole_{tag}"], x.reshape(-1, 5))
        assert_updated(got[f"parts_{tag}"], x)
