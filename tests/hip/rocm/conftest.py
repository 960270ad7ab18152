"""Finds AMD's real libraries and headers, which tools/setup/checks/hip.sh installs."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
COMMAND = Path(os.environ.get("KERNPORT_COMMAND", ROOT / "build/bin/kernport")).resolve()


def lack(what):
    reason = f"{what} is missing: ./test.sh --all installs it"
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def place(variable):
    return Path(os.environ.get(variable) or lack(variable))


def output_of(*command, status=0, **variables):
    done = subprocess.run(
        command, env={**os.environ, **variables}, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def llvm(tool, *arguments):
    return output_of(shutil.which(f"llvm-{tool}-15") or lack(f"llvm-{tool}-15"), *arguments)


def kernport(release, *arguments, **options):
    """Runs the command with the real ROCm of that release."""
    rocm = place(f"KERNPORT_TEST_ROCM_{release}")
    return output_of(COMMAND, *arguments, ROCM_PATH=str(rocm), **options)
