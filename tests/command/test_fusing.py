"""--fuse and --out-every, and fused sweeps in `emit` and `compile`."""

from pathlib import Path

import numpy as np
import pytest

BLUR = """
field u, next : f32[2]
boundary u = periodic
kernel seed { u = uniform(1) }
kernel blur { next = 0.25 * (u[-1,0] + u[1,0] + u[0,-1] + u[0,1]) }
kernel double { u *= 2 }
init { seed }
step { blur; swap u, next }
finish { double }
"""
RANK_4 = "field u : f32[4]\nkernel grow { u += 1 }"


def test_fused_steps_are_counted_and_give_the_same_bits(kernport):
    common = (BLUR, "--shape=40x50", "--steps=14")
    fused = kernport.run(*common, "--fuse=4", "--out=u=fused.npy")
    plain = kernport.run(*common, "--fuse=1", "--out=u=plain.npy")
    assert fused.stderr.endswith("cell/s, 12 steps fused\n")
    assert "fused" not in plain.stderr
    assert Path("fused.npy").read_bytes() == Path("plain.npy").read_bytes()


@pytest.mark.parametrize("value", ["0", "-2", "65", "2.5", "many", " "])
def test_a_bad_number_of_steps_is_refused(kernport, value):
    done = kernport.run(BLUR, "--shape=8x8", f"--fuse={value}", status=2)
    assert f"--fuse takes auto, off or a whole number from 1 to 64, not '{value}'" in done.stderr


def test_steps_that_cannot_be_fused_are_an_error_unless_left_to_auto(kernport):
    common = (RANK_4, "--shape=2x2x2x2", "--steps=8", "--out=u=u.npy")
    done = kernport.run(*common, "--fuse=2", status=2)
    assert "2 steps cannot be fused: the grid has rank 4" in done.stderr
    assert not Path("u.npy").exists()
    kernport.run(*common, "--fuse=auto")
    assert np.all(np.load("u.npy") == 8)


def test_a_named_sweep_that_fits_between_no_outputs_gets_one_warning(kernport):
    done = kernport.run(
        BLUR, "--shape=8x8", "--steps=12", "--fuse=4", "--out-every=4", "--out=u=u.npy"
    )
    assert done.stderr.count("a sweep of 4 needs 5 steps between outputs, and there are 4") == 1


def test_a_read_with_a_million_landings_is_refused_from_its_offsets_alone(kernport):
    text = "field a, b : f32[3]\nboundary a = nearest\nkernel k { b = a[100,100,100] }"
    done = kernport.run(text, "--shape=101x101x101", "--fuse=2", status=2)
    assert "their code would be too long to compile" in done.stderr


def test_emit_adds_the_sweep_when_steps_are_named(kernport, plugin, heat):
    plain = kernport("emit", heat, "--backend", plugin).stdout
    fused = kernport("emit", heat, "--backend", plugin, "--fuse=2").stdout
    assert "fused" in fused
    assert "fused" not in plain
    assert kernport("emit", heat, "--backend", plugin, "--schedule=fuse=2").stdout == fused


def test_emit_can_build_the_sweep_that_compile_refuses(kernport):
    Path("blur.kern").write_text(BLUR)
    done = kernport("compile", "blur.kern", "--backend=cpu", "--fuse=2", "-o", "out", status=2)
    assert "2 steps cannot be fused ahead of time" in done.stderr
    assert not Path("out").exists()
    kernport("emit", "blur.kern", "--backend=cpu", "--fuse=2", "--binary=out")
    assert b"fused" in Path("out").read_bytes()


def test_numbered_outputs_hold_whole_steps_before_finish(kernport):
    outputs = ("--out=u=u.npy", "--out=next=next.1.npy")
    done = kernport.run(BLUR, "--shape=40x50", "--steps=14", "--fuse=4", "--out-every=6", *outputs)
    assert "14 steps in " in done.stderr
    assert "8 steps fused" in done.stderr
    assert {path.stem for path in Path().glob("*.npy")} == {
        name + number for name in ("u", "next.1") for number in ("", "_000006", "_000012")
    }
    for steps, saved, factor in (6, "u_000006.npy", 2), (12, "u_000012.npy", 2), (14, "u.npy", 1):
        kernport.run(BLUR, "--shape=40x50", f"--steps={steps}", "--fuse=1", "--out=u=plain.npy")
        np.testing.assert_array_equal(factor * np.load(saved), np.load("plain.npy"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--out-every=0", "--out=u=u.npy"], "--out-every takes a whole number"),
        (["--out-every=2"], "name a field with --out"),
    ],
)
def test_numbered_outputs_need_an_interval_and_a_field(kernport, flags, message):
    assert message in kernport.run(BLUR, "--shape=8x8", *flags, status=2).stderr
