# The peers are optional.
# mypy: disable-error-code="import-not-found, import-untyped"
"""Times one peer on one case, in a process whose end frees the device's memory.

It appends a line of JSON to a file for each form, so that a time limit loses only the last one.
"""

import importlib
import json
import math
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .forms import PEERS, Step
from .stencil import Stencil

Json = dict[str, Any]


def seconds_each(step: Step, goal: float) -> float:
    """Times it as kernport does: the median of five batches of about `goal` seconds."""

    def batch(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            step.launch()
        step.result()
        return (time.perf_counter() - start) / count

    batch(2)
    count = math.ceil(goal / batch(3))
    return statistics.median(batch(count) for _ in range(5))


def measure_stencil(job: Json) -> Iterator[Json]:
    import numpy as np

    peer, stencil = PEERS[job["peer"]](job["threads"]), Stencil(job["case"])
    yield {"version": importlib.import_module(peer.module).__version__}
    before = np.load(job["before"])
    # Values lie between 1 and 2, and a peer may reorder sums or fuse multiplications with them.
    tolerance = 16 * float(np.finfo(before.dtype).eps)
    expected = stencil.window(peer.upload(np.load(job["after"])))
    for form, prepare in peer.forms(stencil, peer.upload(before)):
        try:
            step = prepare()
            seconds = seconds_each(step, 0.1 if job["threads"] else 0.03)
            result = step.result()
            inner = result if result.shape == expected.shape else stencil.window(result)
            difference = float(abs(inner - expected).max())
            if not difference <= tolerance:
                raise ArithmeticError(f"its result differs from kernport's by {difference:.3g}")
            yield {"form": form, "value": math.prod(result.shape) / seconds / 1e9}
        except Exception as error:
            yield {"error": f"{form}: {first_line(error)}"}


def measure_sum(job: Json) -> Iterator[Json]:
    import cupy

    yield {"version": cupy.__version__}
    values = cupy.ones(job["shape"], dtype="float32")
    if not math.isclose(float(values.sum()), values.size, rel_tol=1e-5):
        raise ArithmeticError("its sum is wrong")
    seconds = seconds_each(Step(values.sum, values.device.synchronize), 0.03)
    yield {"form": "", "value": values.nbytes / seconds / 1e9}


def first_line(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0][:300]


def main() -> None:
    job = json.loads(sys.argv[1])
    with Path(job["findings"]).open("a", encoding="utf-8", buffering=1) as findings:
        try:
            for finding in (measure_sum if job["case"] == "sum" else measure_stencil)(job):
                findings.write(json.dumps(finding) + "\n")
        except Exception as error:
            findings.write(json.dumps({"error": first_line(error)}) + "\n")


if __name__ == "__main__":
    main()
