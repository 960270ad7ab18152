#!/usr/bin/env python3
"""Times kernport.ndimage beside cupyx.scipy.ndimage on one GPU, and prints a Markdown table.

Both get the same CuPy array and allocate their result. A row whose results disagree is marked, and
the exit status is then 1.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from kernport import ndimage

# CuPy has its sums in f32, and its coordinates too. The inputs lie in [0, 1).
TOLERANCE = 1e-5
TOLERANCE_BY_SIDE = float(np.finfo(np.float32).eps) * 3


@dataclass(frozen=True)
class Case:
    label: str
    function: str
    arguments: dict[str, Any] = field(default_factory=dict)

    def bound(self, library: Any, cells: Any, to_library: Callable[[Any], Any]) -> Any:
        """Each library gets weights where it wants them."""
        arguments = {
            name: to_library(value) if isinstance(value, np.ndarray) else value
            for name, value in self.arguments.items()
        }
        return partial(getattr(library, self.function), cells, **arguments)


CASES = [
    Case("sigma 1", "gaussian_filter", {"sigma": 1}),
    Case("sigma 2", "gaussian_filter", {"sigma": 2}),
    Case("sigma 4", "gaussian_filter", {"sigma": 4}),
    Case("sigma 12", "gaussian_filter", {"sigma": 12}),
    Case("", "laplace"),
    Case("3×3×3", "correlate", {"weights": np.random.default_rng(1).random((3, 3, 3), np.float32)}),
    Case("5×5×5", "correlate", {"weights": np.random.default_rng(2).random((5, 5, 5), np.float32)}),
    Case("size 5", "uniform_filter", {"size": 5}),
    Case("", "sobel"),
    Case("size 3", "minimum_filter", {"size": 3}),
    Case("size 3", "median_filter", {"size": 3}),
    Case("", "binary_erosion"),
    Case("order 1", "shift", {"shift": 1.25, "order": 1, "mode": "nearest"}),
    Case("0.75, order 1", "zoom", {"zoom": 0.75, "order": 1, "mode": "nearest"}),
]


def median_ms(call: Callable[[], object], wait: Callable[[], object], repeats: int) -> float:
    """By the host's clock, from an idle device to an idle device."""
    times = []
    for _ in range(repeats):
        wait()
        start = time.perf_counter()
        call()
        wait()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def agree(ours: Any, theirs: Any, tolerance: float) -> bool:
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
        return False
    ours, theirs = ours.astype(np.float32), theirs.astype(np.float32)
    return bool(abs(ours - theirs).max() <= tolerance * max(float(abs(theirs).max()), 1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--side", type=int, default=512, help="of the cube of f32; default: %(default)s")
    add("--repeats", type=int, default=15, help="timed calls; default: %(default)s")
    add("--only", action="append", choices=sorted({case.function for case in CASES}))
    options = parser.parse_args()
    if min(options.side, options.repeats) < 2:
        parser.error("--side and --repeats must be at least 2")
    try:
        cupy, peer = import_module("cupy"), import_module("cupyx.scipy.ndimage")
    except ImportError as error:
        print(f"ndimage_peers.py: it needs CuPy: {error}", file=sys.stderr)
        return 2

    noise = cupy.random.default_rng(0).random((options.side,) * 3, dtype=np.float32)
    gpu = cupy.cuda.runtime.getDeviceProperties(noise.device.id)["name"].decode()
    print(f"{gpu}, CuPy {cupy.__version__}, {options.side}³ f32\n")
    print("| call | kernport, ms | CuPy, ms | ratio |\n| --- | --- | --- | --- |")
    failures = 0
    for case in CASES:
        if options.only and case.function not in options.only:
            continue
        cells = noise > 0.1 if case.function.startswith("binary") else noise
        calls = case.bound(ndimage, cells, np.asarray), case.bound(peer, cells, cupy.asarray)
        tolerance = TOLERANCE_BY_SIDE * options.side if case.function == "zoom" else TOLERANCE
        is_right = agree(calls[0](), calls[1](), tolerance)  # this also warms both up
        ours, theirs = (median_ms(c, noise.device.synchronize, options.repeats) for c in calls)
        name = f"`{case.function}`, {case.label}".removesuffix(", ")
        ratio = f"{theirs / ours:.2f}" if is_right else "results differ"
        print(f"| {name} | {ours:.2f} | {theirs:.2f} | {ratio} |", flush=True)
        failures += not is_right
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
