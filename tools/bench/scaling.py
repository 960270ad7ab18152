#!/usr/bin/env python3
"""Times the generator on programs of ten times the size. They may cost twenty times as much."""

from pathlib import Path

from limits.cost import TRIES, Cost, measure
from limits.growing import GROWING, Growing
from limits.table import tabulate

MOST_RATIO = 20  # Caches and logarithms take some of the room. A square would give 100.
NOISE_SECONDS, NOISE_MEBIBYTES = 0.015, 2  # Less than this, beyond the start, counts as this.


def scales(command: Path, directory: Path, name: str, case: Growing, flags: str) -> bool:
    def cost_of(size: int, tries: int = 1) -> Cost:
        (directory / "input.kern").write_text(case.text(size))
        call = [str(command), "emit", "input.kern", *flags.split()]
        return min(measure(call, directory) for _ in range(tries))

    def declines(cost: Cost) -> bool:
        return "cannot be fused" in cost.message

    start = cost_of(1, TRIES)
    size, large = case.size, cost_of(10 * case.size)
    # Sweeps have limits of their own. If no size fuses, it is the refusal that is timed.
    while declines(large) and not declines(start) and size > 1:
        size //= 2
        large = cost_of(10 * size)
    small = cost_of(size, TRIES)

    def ratios() -> tuple[float, float]:
        return (
            (large.seconds - start.seconds) / max(small.seconds - start.seconds, NOISE_SECONDS),
            (large.mebibytes - start.mebibytes)
            / max(small.mebibytes - start.mebibytes, NOISE_MEBIBYTES),
        )

    if max(ratios()) > 10:
        large = min(large, cost_of(10 * size, TRIES - 1))
    time, memory = ratios()
    fault = "  past the bound" if max(time, memory) > MOST_RATIO else ""
    if large.status != 0 and not declines(large):
        fault = f"  status {large.status}, with {large.message[:200]!r}"
    print(
        f"{name:26}{flags:26}{10 * size:9}{large.seconds:8.2f}{time:7.1f}"
        f"{large.mebibytes:8.0f}{memory:7.1f}{fault or '  not fused' * declines(large)}",
        flush=True,
    )
    return not fault


def scales_everywhere(command: Path, directory: Path, name: str, case: Growing) -> bool:
    has_cuda = (command.parent / "../lib/kernport/plugins/kernport-cuda.so").exists()
    backends = ("cpu", "cuda" if has_cuda else "opencl")
    ways = [f"--backend {backend} --fuse {steps}" for steps in (1, 2) for backend in backends]
    verdicts = [scales(command, directory, name, case, flags) for flags in ways]
    return all(verdicts)


if __name__ == "__main__":
    heading = f"{'growing':52}{'size':>9}{'CPU s':>8}{'times':>7}{'MiB':>8}{'times':>7}"
    tabulate(__doc__, heading, GROWING, scales_everywhere)
