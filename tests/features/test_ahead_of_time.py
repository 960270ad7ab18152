"""One binary serves every shape of a program that uses the whole language, with compiling off."""

import numpy as np
import pytest

PROGRAM = """
grid coarse = [(extent(0) + 1) // 2, (extent(1) + 1) // 2]
field u, flipped, halvings : i32[2]
field e, next : i32[coarse]
array sources : i32[?, 2]
array bins : i32[5]
array cube : i32[2, ?, 3]
state rounds : i32 = 0
boundary e = periodic

kernel inject over sources { u += 100 + i32(entry()) + cube[1, entry(), 2] }
kernel count { atomic bins[u % 5] += 1 }
kernel halve {
  var n : i32 = u
  while n > 1 { n = n // 2; halvings += 1 }
}
kernel flip group [2, 4] {
  shared block : i32[2, 4]
  block[local_index(0), local_index(1)] = u
  barrier
  flipped = block[1 - local_index(0), 3 - local_index(1)]
}
kernel pick { e = at(u, 2 * index(0), 2 * index(1)) }
kernel roll { next = e[1,0] + rounds }

step {
  inject; count; halve; flip; pick
  until rounds >= 3 {
    repeat 3 { roll; swap e, next }
    rounds += 1; record corner = at(e, 0, 0)
  }
}
"""


def expected(u, sources, cube):
    u = u.copy()
    u[tuple(sources.T)] += 100 + np.arange(len(sources), dtype=np.int32) + cube[1, :, 2]
    whole = np.pad(u, [(0, -u.shape[0] % 2), (0, -u.shape[1] % 4)])
    blocks = whole.reshape(len(whole) // 2, 2, -1, 4)[:, ::-1, :, ::-1]
    e, corner = u[::2, ::2], []
    for rounds in range(3):
        e = np.roll(e, -3, 0) + 3 * rounds
        corner.append(e[0, 0])
    return {
        "u": u,
        "bins": np.bincount(u.ravel() % 5, minlength=5),
        "halvings": np.frexp(u)[1] - 1,
        "flipped": blocks.reshape(whole.shape)[: u.shape[0], : u.shape[1]],
        "e": e,
        "corner": corner,
    }


def test_a_binary_runs_arrays_grids_bodies_groups_and_loops(kernport, run, backend, monkeypatch):
    kernport("compile", PROGRAM, f"--backend={backend}", "-o", "program.bin")
    monkeypatch.setenv("KERNPORT_COMPILE", "0")
    random = np.random.default_rng(1)
    for shape, listed in [((1, 1), 1), ((7, 13), 4), ((64, 256), 300)]:
        u = random.integers(1, 1000, shape, dtype=np.int32)
        cells = np.unravel_index(random.choice(u.size, listed, replace=False), shape)
        sources = np.stack(cells, axis=1).astype(np.int32)
        cube = random.integers(0, 9, (2, listed, 3), dtype=np.int32)
        wanted = expected(u, sources, cube)
        inputs = {"u": u, "sources": sources, "cube": cube}
        got = run(PROGRAM, "--binary=program.bin", out=" ".join(wanted), **inputs)
        for name, values in wanted.items():
            np.testing.assert_array_equal(got[name], values, err_msg=f"{name} at {shape}")


@pytest.mark.parametrize("extents", ["extent(0) - 100000", "extent(0) * extent(0) * extent(0)"])
def test_a_grid_that_only_some_shapes_allow_compiles(kernport, extents):
    text = f"field u : f32[2]; array a : f32[{extents}, 100000000]; kernel k {{ a = 1 }}"
    assert "k_" in kernport("emit", text, "--backend=cpu").stdout
