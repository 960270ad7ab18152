"""Runs the command, with either way to SPIR-V."""

import os
import shutil
import subprocess

import pytest


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


@pytest.fixture
def tool():
    return lambda name: shutil.which(name) or missing(name)


@pytest.fixture
def kernport():
    def run(*arguments, status=0):
        command = [os.environ["KERNPORT_COMMAND"], *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def no_driver(monkeypatch):
    monkeypatch.setenv("ZE_ENABLE_ALT_DRIVERS", "no-such-driver.so")


@pytest.fixture
def ocloc(tool):
    return tool(os.environ.get("KERNPORT_OCLOC", "ocloc"))


@pytest.fixture(params=["ocloc", "clang"])
def front_end(request, monkeypatch, tool):
    if request.param == "ocloc":
        request.getfixturevalue("ocloc")
    else:
        tool("llvm-spirv-15")
        monkeypatch.setenv("KERNPORT_OCLOC", "none")
    return request.param
