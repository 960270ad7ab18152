"""The fixtures of the command's tests, and runs of drift.kern."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from command.conftest import Kernport, backend, installed, kernport, plugin  # noqa: E402, F401

DRIFT = HERE / "drift.kern"
SAVED = ("u", "next", "trail", "bias", "highest", "clock", "lowest")
START = ("--shape=6x7", "--in=bias=start.npy", "--set=gain=0.4", f"--set=seed={2**64 - 3}")


class Drift:
    """Each run gives all that it printed and saved."""

    def __init__(self, command):
        self.command = command
        np.save("start.npy", np.float32([3, 1, 4, 1, 5]))

    def call(self, steps, *flags, text=DRIFT, **options):
        outputs = [f"--out={name}={name}.npy" for name in SAVED]
        return self.command("run", text, f"--steps={steps}", *outputs, *flags, **options)

    def run(self, steps, *flags, **options):
        printed = self.call(steps, *flags, **options).stdout
        results = {name: Path(f"{name}.npy").read_bytes() for name in SAVED}
        for name in SAVED:
            os.remove(f"{name}.npy")
        return {"printed": printed, **results}

    def start(self, steps, *flags, **options):
        return self.run(steps, *START, *flags, **options)

    def resume(self, steps, *flags, **options):
        return self.run(steps, "--resume=ck", *flags, **options)

    def refusal(self, *flags, **options):
        return self.call(9, "--resume=ck", *flags, status=2, **options).stderr


@pytest.fixture
def drift(kernport):  # noqa: F811
    return Drift(kernport)


def mishap(**settings):
    """The environment in which mishap.c watches the directory ck."""
    return {
        "LD_PRELOAD": os.environ["KERNPORT_MISHAP"],
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        "MISHAP_IN": str(Path("ck").resolve()),
        **{name: str(value) for name, value in settings.items()},
    }
