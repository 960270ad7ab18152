"""Runs kernport.exe under the Wine that WINE names, in a directory that no code page can spell."""

import json
import os
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

COMMAND = Path(os.environ["KERNPORT_COMMAND"])
MOCK = COMMAND.parents[1] / "tests/bin/mock/kernport-mock.dll"
HEAT = Path(__file__).resolve().parents[2] / "examples/heat.kern"


def on_windows(path):
    return "Z:" + str(Path(path).resolve()).replace("/", "\\")


def kernport(*arguments, status=0, command=COMMAND, **variables):
    done = subprocess.run(
        [os.environ["WINE"], command, *arguments],
        env={**os.environ, "KERNPORT_CACHE_DIR": on_windows("缓存"), **variables},
        capture_output=True,
        timeout=300,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return (done.stdout + done.stderr).decode()


def backends(**variables):
    listed = json.loads(kernport("devices", "--json", **variables))["backends"]
    return {backend["name"]: backend for backend in listed}


def put_mock(directory, name):
    Path(directory).mkdir(exist_ok=True)
    return Path(shutil.copy(MOCK, f"{directory}/kernport-{name}.dll"))


@pytest.fixture(autouse=True)
def in_an_awkward_directory(tmp_path, monkeypatch):
    (tmp_path / "ρ 热 🔥").mkdir()
    monkeypatch.chdir(tmp_path / "ρ 热 🔥")


@pytest.mark.parametrize("backend", ["opencl", "cpu"])
def test_heat_gives_numpys_bits(backend):
    shutil.copy(HEAT, "тепло.kern")
    run = ["run", "тепло.kern", "--shape=12x20x37"]
    kernport(*run, "--steps=0", "--out=u=始.npy", KERNPORT_BACKEND=backend)
    said = kernport(
        *run, "--steps=10", "--out=u=终.npy", "--out=u=图.png", KERNPORT_BACKEND=backend
    )

    u = np.load("始.npy")
    z, y, x = np.meshgrid(*((2 * np.arange(n) + 1) / n - 1 for n in (12, 20, 37)), indexing="ij")
    radius = np.sqrt(x * x + y * y + z * z)
    spiral = np.sin(np.arctan2(y, x) + 3 * np.pi * radius)
    np.testing.assert_allclose(u, np.where(radius < 0.9, spiral, 0), atol=1e-13)
    for _ in range(10):
        u = u + 0.02 * (sum(np.roll(u, by, axis) for axis in range(3) for by in (1, -1)) - 6 * u)
    np.testing.assert_array_equal(np.load("终.npy"), u)
    assert float(said.split("energy")[1].strip(" =:").split()[0]) == pytest.approx((u * u).sum())
    assert np.ptp(np.asarray(Image.open("图.png"))) > 100


def test_the_cpu_plugin_conforms():
    kernport("conform", KERNPORT_BACKEND="cpu")


def test_cuda_loads_and_names_what_is_missing():
    assert "nvcuda.dll" in backends()["cuda"]["problem"]
    assert "__global__" in kernport("emit", on_windows(HEAT), "--backend=cuda")
    said = kernport("compile", on_windows(HEAT), "--backend=cuda", "-o", "out", status=3)
    assert "nvrtc64_130_0.dll" in said


def test_without_a_compiler_cpu_says_so_and_still_loads_a_binary():
    Path("ρ.kern").write_text("field u : i32[1]; kernel k { u = u + 10 }; step { k }")
    np.save("入.npy", np.arange(99, dtype="i4"))
    kernport("compile", "ρ.kern", "--backend=cpu", "-o", "ρ.bin")
    run = ["run", "ρ.kern", "--in=u=入.npy", "--out=u=入.npy"]
    bare = {"KERNPORT_BACKEND": "cpu", "KERNPORT_CC": ""}
    assert "needs MinGW's GCC or Clang" in kernport(*run, status=3, **bare)
    kernport(*run, "--binary=ρ.bin", **bare)
    np.testing.assert_array_equal(np.load("入.npy"), np.arange(10, 109))


def test_the_cache_and_the_trace_have_any_name():
    run = ["run", on_windows(HEAT), "--shape=4x4x4"]
    kernport(*run, KERNPORT_BACKEND="cpu")
    assert list(Path("缓存").glob("*.kernel"))
    kernport(*run, KERNPORT_BACKEND="cpu", KERNPORT_COMPILE="off", KERNPORT_TRACE="迹.json")
    events = json.loads(Path("迹.json").read_text())["traceEvents"]
    assert any("diffuse" in event["name"] for event in events)


def test_a_cache_that_everyone_may_write_is_not_trusted():
    Path("缓存").mkdir()
    Path("缓存").chmod(0o777)
    said = kernport("run", on_windows(HEAT), "--shape=4x4x4", KERNPORT_BACKEND="cpu")
    assert f"other users may write '{on_windows('缓存')}'" in said
    assert not list(Path("缓存").iterdir())


def test_the_plugin_path_is_split_at_semicolons():
    first, other = put_mock("一", "mock"), put_mock("二", "other")
    put_mock("二", "mock")
    found = backends(KERNPORT_PLUGIN_PATH=f"C:\\missing;;{on_windows('一')};{on_windows('二')}")
    assert found["mock"]["path"] == on_windows(first)
    assert found["other"]["path"] == on_windows(other)
    assert found["mock"]["devices"]
    assert found["other"]["devices"]


def test_plugins_are_not_taken_from_the_current_directory():
    put_mock(".", "stranger")
    said = kernport("devices", KERNPORT_PLUGIN_PATH=";.;")
    assert "'.' is ignored" in said
    assert "stranger" not in said


def test_each_bad_plugin_is_skipped_with_its_reason():
    os.truncate(put_mock("坏", "cut"), 8192)
    put_mock("坏", "text").write_text("x" * 200)
    put_mock("坏", "open").chmod(0o666)
    found = backends(KERNPORT_PLUGIN_PATH=on_windows("坏"))
    assert "not a whole DLL" in found["cut"]["problem"]
    assert "not a whole DLL" in found["text"]["problem"]
    assert "everyone may write" in found["open"]["problem"]


def test_an_installation_can_be_moved():
    shutil.copytree(COMMAND.parent, "程序")
    found = backends(command="程序/kernport.exe")
    assert found["cpu"]["path"] == on_windows("程序/kernport/plugins/kernport-cpu.dll")
    assert found["cpu"]["devices"]


def test_output_is_utf8_with_plain_newlines():
    Path("ρ.kern").write_text("kernel k { 热 }")
    said = kernport("emit", "ρ.kern", "--backend=cpu", status=2)
    assert said.startswith("ρ.kern:1:")
    assert "热" in said
    assert "\r" not in said


def test_checkpoints_resume_and_keep_a_second_run_out():
    Path("ρ.kern").write_text(
        "field u : i64[1]; step { k; record n = at(u, 0) }; kernel k { u += 1 }"
    )
    run = ["run", "ρ.kern", "--shape=3", "--checkpoint=存/档", "--checkpoint-every=2"]
    kernport(*run, "--steps=5", KERNPORT_BACKEND="cpu")
    kernport(*run, "--steps=7", "--resume=存/档", "--out=n=n.npy", KERNPORT_BACKEND="cpu")
    np.testing.assert_array_equal(np.load("n.npy"), np.arange(1, 8))
    assert len(list(Path("存/档").glob("*field*"))) == 1

    endless = [os.environ["WINE"], COMMAND, *run, "--steps=1e15", "--resume=存/档"]
    variables = {**os.environ, "KERNPORT_CACHE_DIR": on_windows("缓存"), "KERNPORT_BACKEND": "cpu"}
    with subprocess.Popen(endless, env=variables, stderr=subprocess.PIPE) as first:
        watchdog = threading.Timer(100, first.kill)
        watchdog.start()
        try:
            assert any(line.startswith(b"cpu: ") for line in first.stderr)
            assert "another run is writing" in kernport(*run, status=2, KERNPORT_BACKEND="cpu")
            first.send_signal(signal.SIGINT)
            assert b"interrupted after step" in first.stderr.read()
        finally:
            watchdog.cancel()
            first.kill()
