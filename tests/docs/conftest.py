"""A user's shell in a scratch folder, on the best backend that this machine has."""

import json
import os
import re
import subprocess
from functools import cache
from pathlib import Path

import pytest
from manual import ROOT

COMMAND = Path(os.environ.get("KERNPORT_COMMAND", ROOT / "build/bin/kernport")).resolve()
BUILD = COMMAND.parents[1]
# Any number of ranks, for any user, on this machine alone.
MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


def shell(script, *, status=0, **variables):
    """What the script prints, on both streams. It ends at the first command that fails."""
    path = {"PATH": f"{COMMAND.parent}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        env=os.environ
        | MPI_SETTINGS
        | path
        | {key: str(value) for key, value in variables.items()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == status, f"{script}\n{done.stdout}"
    return done.stdout


def assert_shows(output, sample):
    """Each line of the sample is one of the output, but for spaces and what … stands for."""
    lines = [" ".join(line.split()) for line in output.splitlines()]
    for line in sample.splitlines():
        pattern = re.escape(" ".join(line.split())).replace("…", ".*")
        assert any(re.fullmatch(pattern, each) for each in lines), f"{line}\nis not in\n{output}"


def need(present, what):
    """For software, all of which CI installs."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")


@cache
def backends_with_devices():
    listed = subprocess.run([COMMAND, "devices", "--json"], capture_output=True, check=True)
    return [each["name"] for each in json.loads(listed.stdout)["backends"] if each["devices"]]


@pytest.fixture(autouse=True)
def _as_a_user(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Naming the backend spares each command the start of all the other drivers.
    if not os.environ.get("KERNPORT_BACKEND"):
        gpus = [name for name in ("cuda", "hip", "level_zero") if name in backends_with_devices()]
        monkeypatch.setenv("KERNPORT_BACKEND", [*gpus, "cpu"][0])
    # Threads only spin on grids this small.
    monkeypatch.setenv("KERNPORT_CPU_THREADS", "1")
    monkeypatch.setenv("KERNPORT_CC", str(ROOT / "tests/docs/quick_cc.sh"))
