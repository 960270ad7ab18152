"""Runs the command that KERNPORT_COMMAND names, each test in an empty directory of its own."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("KERNPORT_COMMAND", ROOT / "build/bin/kernport")).resolve()

collect_ignore = ["with_vtk"]  # a heavy check of its own


class Kernport:
    path = COMMAND

    def environment(self, **changes):
        return {**os.environ, "KERNPORT_BACKEND": "cpu", "KERNPORT_DEVICE": "", **changes}

    def __call__(self, *arguments, status=0, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run(
            [COMMAND, *arguments],
            env=self.environment(**env or {}),
            encoding="utf-8",
            timeout=300,
            **options,
        )
        assert done.returncode == status, done.stderr
        return done

    def run(self, text, *arguments, **options):
        Path("program.kern").write_text(text, encoding="utf-8")
        return self("run", "program.kern", *arguments, **options)

    def convert(self, array, field, output, **options):
        """Loads the array into a field declared as `field`, and saves that."""
        np.save("in.npy", array)
        return self.run(f"field u : {field}", "--in=u=in.npy", f"--out=u={output}", **options)

    def backends(self, **options):
        listed = json.loads(self("devices", "--json", **options).stdout)["backends"]
        return {backend["name"]: backend for backend in listed}


@pytest.fixture
def kernport(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Kernport()


@pytest.fixture(scope="session")
def installed():
    """Every plugin, by name."""
    return Kernport().backends()


def pass_over(backend, reason):
    if backend in os.environ.get("KERNPORT_REQUIRE_BACKENDS", "").replace(",", " ").split():
        pytest.fail(f"KERNPORT_REQUIRE_BACKENDS names {backend}: {reason}")
    pytest.skip(f"{backend}: {reason}")


@pytest.fixture(params=["cpu", "cuda", "hip", "opencl"])
def plugin(request, installed):
    """The name of each plugin that was built."""
    if request.param not in installed:
        pass_over(request.param, "its plugin was not built")
    return request.param


@pytest.fixture
def backend(plugin, installed):
    """The name of each backend that has a device."""
    if not installed[plugin]["devices"]:
        pass_over(plugin, installed[plugin]["problem"] or "it has no device")
    return plugin


@pytest.fixture
def heat():
    return str(ROOT / "examples/heat.kern")
