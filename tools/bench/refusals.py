#!/usr/bin/env python3
"""Times how the command refuses input past its limits. Each may take a second and 1 GiB."""

import os
from pathlib import Path

from limits.cost import TRIES, measure
from limits.refused import REFUSED, SMALL, Refused
from limits.table import tabulate

MOST_SECONDS, MOST_MEBIBYTES = 1, 1024


def is_refused_at_once(command: Path, directory: Path, name: str, case: Refused) -> bool:
    (directory / "small.kern").write_text(SMALL)
    content = case.content()
    (directory / case.file).write_bytes(content.encode() if isinstance(content, str) else content)
    if case.length:
        os.truncate(directory / case.file, case.length)
    costs = [measure([command, *case.call.split()], directory)]
    while min(costs).seconds > MOST_SECONDS and len(costs) < TRIES:
        costs.append(measure([command, *case.call.split()], directory))
    cost = min(costs)

    fault = ""
    if cost.seconds > MOST_SECONDS or cost.mebibytes > MOST_MEBIBYTES:
        fault = "  past the bound"
    if cost.status != 2 or case.cause not in cost.message:
        fault = f"  status {cost.status}, with {cost.message[:200]!r}"
    print(f"{name:32}{cost.seconds:8.2f}{cost.mebibytes:8.0f}{fault}", flush=True)
    return not fault


if __name__ == "__main__":
    tabulate(__doc__, f"{'refused':32}{'CPU s':>8}{'MiB':>8}", REFUSED, is_refused_at_once)
