"""Kernels that name their groups: shared arrays, barriers and subgroups."""

from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, run_on
from numpy.testing import assert_array_equal

TRANSPOSE, PREFIX_SUM, HISTOGRAM = (
    Path(f"examples/{name}.kern") for name in ("transpose", "prefix_sum", "histogram")
)


def numbers(dtype, *shape, low=-99, high=99):
    return np.random.default_rng(1).integers(low, high, shape).astype(dtype)


def in_groups(cells, size):
    """One row for each group, with zeros for the items past the grid."""
    return np.pad(cells, (0, -len(cells) % size)).reshape(-1, size)


@pytest.mark.parametrize("shape", [(1, 1), (64, 128), (131, 70)])
def test_the_transpose(run, shape):
    a = numbers(np.float32, *shape, high=9999)
    assert_array_equal(run(TRANSPOSE, out="b", a=a)["b"], a.T)


@pytest.mark.parametrize("length", [1, 256, 9001])
def test_the_prefix_sum(run, length):
    x = numbers(np.int64, length, high=2**50)
    assert_array_equal(run(PREFIX_SUM, out="sums", x=x)["sums"], np.cumsum(x))


def test_the_histogram(run):
    image = numbers(np.uint8, 37, 300, low=0, high=256)
    got = run(HISTOGRAM, steps=2, out="bins", image=image)
    assert_array_equal(got["bins"], np.bincount(image.ravel(), minlength=256))


def test_the_transpose_needs_no_zeroing_and_no_wide_arithmetic_on_a_gpu(kernport):
    source = kernport("emit", TRANSPOSE, "--backend=hip").stdout
    assert source.count("__syncthreads") == 1
    assert "long long" not in source[source.index("threadIdx") :]


# Some hardware runs 64 items in step, and 96 do not fill it.
SUBGROUPS = """
    field x : f32[2]
    field n : i64[2]
    field floats : f32[2](5)
    field integers : i64[2](6)
    kernel k group [ROWS, 16] {
      let lane = subgroup_index()
      floats = [subgroup_shuffle(x, 31 - lane), subgroup_min(x), subgroup_max(x), subgroup_sum(x),
                f32(subgroup_shuffle(f64(x) / 3, lane - 1))]
      integers = [lane, subgroup_scan(n), subgroup_shuffle(n, n), i64(subgroup_any(x > 1.8)),
                  i64(subgroup_all(x < 2)), i64(subgroup_shuffle(x > 0, 5))]
    }
"""


@pytest.mark.parametrize("rows", [6, 8])
def test_subgroups_are_32_items_in_c_order(run, rows):
    x = np.random.default_rng(2).standard_normal((24, 16), np.float32)
    n = numbers(np.int64, 24, 16, low=-(2**40), high=2**40)
    got = run(SUBGROUPS.replace("ROWS", str(rows)), out="floats integers", x=x, n=n)

    x, n, lane = x.reshape(-1, 32), n.reshape(-1, 32), np.arange(32)
    total = x
    for distance in (16, 8, 4, 2, 1):
        total = total + total[:, lane ^ distance]
    floats = [
        x[:, ::-1],
        x.min(1, keepdims=True),
        x.max(1, keepdims=True),
        total,
        np.roll(x.astype(np.float64) / 3, 1, 1).astype(np.float32),
    ]
    integers = [
        lane,
        n.cumsum(1),
        np.take_along_axis(n, n % 32, 1),
        (x > 1.8).any(1, keepdims=True),
        (x < 2).all(1, keepdims=True),
        x[:, 5:6] > 0,
    ]
    for name, expected in ("floats", floats), ("integers", integers):
        assert_array_equal(
            got[name], np.stack(np.broadcast_arrays(*expected), -1).reshape(24, 16, -1)
        )


TOGETHER = """
    field x, folded, turned, rounds, odd : i32[1]
    param turns : i32 = 2

    kernel fold group [64] {
      shared cells : i32[64]
      let item = local_index(0)
      cells[item] = x
      var half : i64 = 32
      while half > 0 {
        barrier
        if item < half { cells[item] += cells[item + half] }
        half = half // 2
      }
      barrier
      folded = cells[0] - x
    }

    kernel turn group [64] {
      shared cells : i32[64]
      let item = local_index(0)
      cells[item] = 3 * x
      barrier
      let opposite = cells[63 - item]
      var held = x
      var count : i32 = 0
      for outer in range(turns) {
        for inner in range(outer, -1, -1) {
          barrier
          cells[item] = held + opposite
          barrier
          held = subgroup_shuffle(cells[(item + inner) % 64], item + 1)
          count += 1
        }
        if outer == group_index(0) { break }
      }
      turned = held
      rounds = count
    }

    kernel branch group [64] {
      shared cells : i32[64]
      var found = x
      if group_index(0) % 2 == 1 {
        cells[local_index(0)] = found
        barrier
        found = cells[63 - local_index(0)]
      } else {
        found = subgroup_shuffle(found, 0)
      }
      odd = found
    }
"""


def test_barriers_stand_in_loops_and_branches_that_a_group_takes_together(run):
    x = numbers(np.int32, 300)
    got = run(TOGETHER, out="folded turned rounds odd", x=x, turns=3)

    item = np.arange(64)
    expected = {"folded": [], "turned": [], "rounds": [], "odd": []}
    for group, own in enumerate(in_groups(x, 64)):
        held, count = own, 0
        for outer in range(min(3, group + 1)):
            for inner in range(outer, -1, -1):
                held = np.roll(held + 3 * own[::-1], -inner)[item // 32 * 32 + (item + 1) % 32]
                count += 1
        expected["folded"] += list(own.sum() - own)
        expected["turned"] += list(held)
        expected["rounds"] += [count] * 64
        expected["odd"] += list(own[::-1] if group % 2 else own[item // 32 * 32])
    for name, cells in expected.items():
        assert_array_equal(got[name], cells[:300], name)


SHARED = """
    field x : f32[1]
    field out : f32[1](7)
    kernel k group [20] {
      shared evens : f32[20]
      shared short : f32[10]
      shared flags : bool[20]
      shared gathered : f32[3]
      shared count : i64[1]
      let item = local_index(0)
      evens[2 * item] = x
      short[item - 5] = x
      if x > 0 { flags[item] = true }
      atomic gathered[0] += x
      atomic min gathered[1] = x
      atomic max gathered[2] = x
      atomic count[item // 15] += 1
      barrier
      out = [evens[item], short[item - 2], f32(flags[19 - item]),
             gathered[0], gathered[1], gathered[2], f32(count[0])]
    }
"""


def test_shared_arrays_start_at_zero_and_have_no_outside(run):
    x = numbers(np.float32, 400)
    got = run(SHARED, steps=2, out="out", x=x)["out"]

    x, item = x.reshape(-1, 20), np.arange(20)
    expected = [
        np.where(item % 2 == 0, x[:, item // 2], 0),
        x[:, 5 + np.clip(item - 2, 0, 9)],
        x[:, ::-1] > 0,
        x.sum(1, keepdims=True),
        x.min(1, keepdims=True, initial=0),
        x.max(1, keepdims=True, initial=0),
        15,
    ]
    assert_array_equal(got, np.stack(np.broadcast_arrays(*expected), -1).reshape(400, -1))


REDUCING = """
    field u : i32[2]
    boundary u = periodic
    field v : i32[2]
    kernel k group [2, 3] {
      shared cells : i32[2, 3]
      cells[local_index(0), local_index(1)] = u[1, -1]
      barrier
      v = cells[1 - local_index(0), 2 - local_index(1)]
      reduce total = sum(v)
      reduce cells_covered = sum(i32(1))
    }
"""


@pytest.mark.parametrize("shape", [(5, 7), (131, 200)], ids=["few groups", "more than run at once"])
def test_items_past_the_grid_read_zeros_and_neither_store_nor_reduce(run, shape):
    u = numbers(np.int32, *shape)
    got = run(REDUCING, "--schedule=lanes=4,tile=2,group=8x8", out="v", u=u)

    padded = np.pad(np.roll(u, (-1, 1), (0, 1)), [(0, -shape[0] % 2), (0, -shape[1] % 3)])
    v = padded.reshape(len(padded) // 2, 2, -1, 3)[:, ::-1, :, ::-1].reshape(padded.shape)
    v = v[: shape[0], : shape[1]]
    assert_array_equal(got["v"], v)
    assert (got["total"], got["cells_covered"]) == (v.sum(), u.size)


@pytest.mark.parametrize("schedule", ["lanes=1", "lanes=8,tile=4,group=2x4,split=1"])
def test_a_body_runs_once_for_each_cell_under_any_schedule(run, schedule):
    got = run(
        """
        field u : f32[2]
        array visits : i32[extent(0), extent(1)]
        kernel k over [1:, 3:-2] { u = 1; atomic visits[index(0), index(1)] += 1 }
        """,
        f"--schedule={schedule}",
        shape=(11, 42),
        out="visits",
    )
    assert_array_equal(got["visits"], np.pad(np.ones((10, 37)), [(1, 0), (3, 2)]))


@pytest.fixture
def oclgrind(monkeypatch, tmp_path):
    """As `run`, on a simulator that reports races and stray accesses to stderr."""
    driver = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
    if not driver.exists():
        pytest.skip("Oclgrind is not installed")
    (tmp_path / "oclgrind.icd").write_text(f"{driver}\n")
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path))
    monkeypatch.delenv("OCL_ICD_FILENAMES", raising=False)
    monkeypatch.setenv("OCLGRIND_DATA_RACES", "1")
    monkeypatch.setenv("OCLGRIND_UNIFORM_WRITES", "1")  # two stores of one value race too
    return lambda *arguments, **options: run_on("opencl", *arguments, **options)


@pytest.mark.parametrize(
    ("program", "shape"),
    [
        pytest.param(TRANSPOSE, (70, 65), id="transpose"),
        pytest.param(PREFIX_SUM, 300, id="prefix_sum"),
        pytest.param(HISTOGRAM, (17, 20), id="histogram"),
        pytest.param(TOGETHER, 100, id="together"),
        pytest.param(SHARED, 30, id="shared"),
        pytest.param(REDUCING, (5, 7), id="reducing"),
    ],
)
def test_no_item_races_or_strays(oclgrind, program, shape):
    assert "Kernel:" not in oclgrind(program, shape=shape).stderr


def test_the_transpose_races_without_its_barrier(oclgrind):
    text = (ROOT / TRANSPOSE).read_text(encoding="utf-8").replace("barrier", "")
    stderr = oclgrind(text, shape=(8, 8)).stderr
    assert "data race" in stderr
    assert "Kernel:" in stderr


@pytest.mark.parametrize(
    ("limit", "size", "message"),
    [
        ("MAX_WGSIZE", 128, "has groups of 256 items, and the device runs at most 128"),
        (
            "LOCAL_MEM_SIZE",
            16384,
            "needs 16640 bytes of shared memory, and the device gives a group 16384",
        ),
    ],
)
def test_a_device_that_is_too_small_says_so(oclgrind, monkeypatch, limit, size, message):
    monkeypatch.setenv(f"OCLGRIND_{limit}", str(size))
    assert f"kernel 'transpose' {message}" in oclgrind(TRANSPOSE, shape=(8, 8), status=3).stderr


def test_a_thread_has_only_so_much_room(run_on_cpu):
    text = """
        field u : f64[1]
        kernel k group [4] { shared big : f64[70000]; big[index(0)] = u; barrier; u = big[3] }
    """
    assert "and a thread gives a group 524288" in run_on_cpu(text, shape=8, status=3).stderr
