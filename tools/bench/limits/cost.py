"""Runs the command, and takes its processor time and its peak of memory from the system."""

import os
import resource
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20
# A run that is far past any bound is ended before it harms the machine.
MOST_SECONDS, MOST_BYTES = 30, 4096 * MIB
TRIES = 3  # Other work on the machine only ever adds to a time, so the least counts.


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    mebibytes: float
    status: int
    message: str


def confine() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))


def measure(call: Sequence[str | Path], directory: Path) -> Cost:
    """Standard input never ends."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with open("/dev/zero", "rb") as endless:
        # The peak of a child of ours would start from our own, so GNU time stands between.
        done = subprocess.run(
            ["time", "--quiet", "--format=%M", *call],
            cwd=directory,
            env=os.environ | {"KERNPORT_BACKEND": "cpu", "KERNPORT_DEVICE": ""},
            stdin=endless,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            preexec_fn=confine,
        )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    *lines, kibibytes = done.stderr.decode(errors="replace").splitlines()
    return Cost(seconds, int(kibibytes) / 1024, done.returncode, "\n".join(lines))
