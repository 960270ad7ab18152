"""Runs programs through the command, so that NumPy can judge them from outside."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("KERNPORT_COMMAND", ROOT / "build/bin/kernport")).resolve()
BACKENDS = ["cpu", "cuda", "hip", "level_zero", "opencl"]
RANDOM = np.random.default_rng(6)


def noise(*shape, dtype=np.float64):
    return RANDOM.standard_normal(shape).astype(dtype)


def command(*arguments, backend="cpu", status=0):
    done = subprocess.run(
        [COMMAND, *map(str, arguments)],
        env={**os.environ, "KERNPORT_BACKEND": backend, "KERNPORT_DEVICE": ""},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert done.returncode == status, done.stderr
    return done


def file_of(program):
    if isinstance(program, Path):
        return ROOT / program
    Path("program.kern").write_text(program, encoding="utf-8")
    return "program.kern"


class Outputs(dict):
    """The fields that were asked for and the scalars that were printed, by name."""

    stderr = ""


def run_on(backend, program, *options, shape=None, steps=1, out="", status=0, **inputs):
    """`program` is text, or a Path in the repository. Inputs are arrays, or parameters' values."""
    options = [*options, f"--steps={steps}", *(f"--out={name}={name}.npy" for name in out.split())]
    if shape is not None:
        options.append("--shape=" + "x".join(map(str, np.atleast_1d(shape))))
    for name, value in inputs.items():
        if isinstance(value, np.ndarray):
            np.save(f"{name}.in.npy", value)
            options.append(f"--in={name}={name}.in.npy")
        else:
            options.append(f"--set={name}={value}")
    done = command("run", file_of(program), *options, backend=backend, status=status)

    outputs = Outputs()
    outputs.stderr = done.stderr
    for name, value in re.findall(r"(?m)^(\S+) = (\S+)$", done.stdout):
        outputs[name] = int(value) if re.fullmatch(r"-?\d+", value) else float(value)
    if status == 0:
        outputs.update({name: np.load(f"{name}.npy") for name in out.split()})
    return outputs


@pytest.fixture(autouse=True)
def _in_an_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", params=BACKENDS)
def backend(request):
    """The name of each backend that has a device."""
    name = request.param
    done = subprocess.run(
        [COMMAND, "devices", "--json"],
        env={**os.environ, "KERNPORT_BACKEND": name},
        capture_output=True,
    )
    found = [
        each for each in json.loads(done.stdout or "{}").get("backends", []) if each["name"] == name
    ]
    if found and found[0]["devices"]:
        return name
    reason = f"{name}: {found[0]['problem'] if found else 'its plugin was not built'}"
    required = os.environ.get("KERNPORT_REQUIRE_BACKENDS", "").replace(",", " ").split()
    (pytest.fail if name in required else pytest.skip)(reason)


@pytest.fixture
def run(backend):
    """run(text, "--fuse=1", shape=(4, 5), steps=2, out="u v", u=array), on each backend."""
    return lambda *arguments, **options: run_on(backend, *arguments, **options)


@pytest.fixture
def fusing(backend):
    """fusing(2): the option that fuses so many steps. PoCL compiles large tiles very slowly."""
    small = "--schedule=fuse={},fused.lanes=2,fused.tile=1"
    return lambda steps: (small if backend == "opencl" and steps > 1 else "--fuse={}").format(steps)


@pytest.fixture
def run_on_cpu():
    """As `run`, for what the front end or the host decides alone."""
    return lambda *arguments, **options: run_on("cpu", *arguments, **options)


@pytest.fixture
def kernport():
    """kernport("emit", text, "--backend=cuda"): any subcommand that takes a file."""
    return lambda verb, program, *rest, **options: command(verb, file_of(program), *rest, **options)


@pytest.fixture
def mistake(kernport):
    """The message with which a text is refused."""
    return lambda text: kernport("emit", text, "--backend=cpu", status=2).stderr
