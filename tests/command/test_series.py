"""The files of --out-every, which are written while the steps go on."""

import io
import os
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

COUNTER = "field u, v : i32[2]\nkernel count { u += 1 }"
ENDLESS = ("--steps=999999999999", "--out-every=2")


def listed(path):
    frames = ElementTree.parse(path).getroot().findall("Collection/DataSet")
    return [(frame.get("timestep"), frame.get("file")) for frame in frames]


@pytest.mark.parametrize("name", ["u.vti", "u.pvd", "u.PVD"])
def test_vti_frames_get_an_index_beside_them(kernport, name):
    Path("out").mkdir()
    kernport.run(COUNTER, "--shape=2x3", "--steps=5", "--out-every=2", f"--out=u=out/{name}")
    assert sorted(os.listdir("out")) == ["u.pvd", "u.vti", "u_000002.vti", "u_000004.vti"]
    assert listed("out/u.pvd") == [("2", "u_000002.vti"), ("4", "u_000004.vti")]


def test_frames_of_an_array_have_its_own_shape(kernport):
    values = np.arange(35).reshape(5, 7)
    np.save("a.npy", values)
    text = COUNTER + "\narray a : i32[?, ?]"
    kernport.run(text, "--shape=2x3", "--in=a=a.npy", "--out=a=a.npy", "--out-every=1")
    np.testing.assert_array_equal(np.load("a_000001.npy"), values)


def test_a_frame_that_cannot_be_written_ends_the_run_and_leaves_a_valid_index(kernport):
    Path("u_000000000004.vti").mkdir()
    done = kernport.run(COUNTER, "--shape=2x3", *ENDLESS, "--out=u=u.vti", status=1)
    assert "cannot write 'u_000000000004.vti'" in done.stderr
    assert listed("u.pvd") == [("2", "u_000000000002.vti")]


def test_ctrl_c_waits_for_the_frame_that_is_being_written(kernport):
    Path("program.kern").write_text(COUNTER)
    os.mkfifo("u_000000000002.npy")
    command = [kernport.path, "run", "program.kern", "--shape=600x600", *ENDLESS, "--out=u=u.npy"]
    with subprocess.Popen(command, env=kernport.environment(), stderr=subprocess.DEVNULL) as run:
        try:
            with open("u_000000000002.npy", "rb") as pipe:
                run.send_signal(signal.SIGINT)
                frame = np.load(io.BytesIO(pipe.read()))
            assert run.wait(timeout=100) == -signal.SIGINT
        finally:
            run.kill()
    np.testing.assert_array_equal(frame, np.full((600, 600), 2))
    assert sorted(os.listdir()) == ["program.kern", "u_000000000002.npy"]


def test_records_are_saved_as_the_run_goes_and_so_outlast_a_kill(kernport):
    Path("program.kern").write_text(COUNTER + "\nstep { count; record n = at(u, 0, 0) }")
    os.mkfifo("u_000000000002.npy")
    outputs = ("--out=u=u.npy", "--out=n=n.csv")
    command = [kernport.path, "run", "program.kern", "--shape=600x600", *ENDLESS, *outputs]
    with (
        subprocess.Popen(command, env=kernport.environment(), stderr=subprocess.DEVNULL) as run,
        open("u_000000000002.npy", "rb"),
    ):
        run.kill()
    assert Path("n.csv").read_text() == "n\n1\n2\n"


def test_records_are_saved_up_to_a_failure(kernport):
    text = "field u : f32[1]\nstate t = 2\nstep until sqrt(t) > 9 { t -= 1; record t }"
    Path("last.csv").write_text("from an earlier run")
    flags = ("--shape=1", "--out-every=2", "--out=t=t.csv", "--out=last=last.csv")
    kernport.run(text + "\nfinish { record last = t }", *flags, status=1)
    assert Path("last.csv").read_text() == "from an earlier run"
    assert Path("t.csv").read_text() == "t\n1\n0\n-1\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--out=u=u.pvd"], "'u.pvd' is a time series: give --out-every too"),
        (["--out=u=a.vti", "--out=v=a.VTI", "--out-every=1"], "cannot write 'a.pvd' twice"),
    ],
)
def test_mistakes(kernport, flags, message):
    assert message in kernport.run(COUNTER, "--shape=2x3", *flags, status=2).stderr
