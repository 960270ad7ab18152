#!/usr/bin/env python3
"""Times launches of a tiny kernel from Python, back to back, beside CuPy's RawKernel."""

import statistics
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

import kernport as kp

CELLS, LAUNCHES, ROUNDS = 32, 2000, 21
TEXT = "field x, y : f32[1]; param a = 1; kernel axpy { y += a * x }"
SOURCE = """extern "C" __global__ void axpy(const float* x, float* y, float a) {
  y[threadIdx.x] += a * x[threadIdx.x]; }"""


def main() -> None:
    cupy: Any = import_module("cupy")
    generated, raw = kp.Kernel(TEXT), kp.RawKernel(SOURCE, "axpy", device="cuda", const=[0])
    theirs, one = cupy.RawKernel(SOURCE, "axpy"), np.float32(1)
    forms: dict[str, tuple[Callable[[], object], Any]] = {}

    def add(name: str, library: Any, launch: Callable[[Any, Any], Callable[[], object]]) -> None:
        x, y = library(cupy.ones(CELLS, "f4")), library(cupy.zeros(CELLS, "f4"))
        forms[name] = (launch(x, y), y)

    libraries = {"CuPy's": cupy.asarray, "kernport's": kp.array}
    if find_spec("torch"):
        libraries["PyTorch's"] = import_module("torch").from_dlpack
    add("cupy.RawKernel", cupy.asarray, lambda x, y: lambda: theirs((1,), (CELLS,), (x, y, one)))
    for owner, library in libraries.items():
        add(f"Kernel on {owner} arrays", library, lambda x, y: lambda: generated(x, y, a=1.0))
        add(f"RawKernel on {owner} arrays", library, lambda x, y: lambda: raw(1, CELLS, x, y, one))

    # The forms take turns, so that all meet the same state of the machine.
    samples: dict[str, list[float]] = {name: [] for name in forms}
    for _ in range(ROUNDS):
        for name, (launch, _result) in forms.items():
            start = time.perf_counter()
            for _ in range(LAUNCHES):
                launch()
            cupy.cuda.Device().synchronize()
            samples[name].append((time.perf_counter() - start) / LAUNCHES)

    print(f"{raw.device.name}, CuPy {cupy.__version__}")
    for name, (_, y) in forms.items():
        if (kp.asarray(y).numpy() != ROUNDS * LAUNCHES).any():
            raise SystemExit(f"{name}: not every launch ran")
        print(f"{name:32}{1e6 * statistics.median(samples[name]):6.2f} µs")


if __name__ == "__main__":
    main()
