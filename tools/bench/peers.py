#!/usr/bin/env python3
"""Runs kernport, plain and fused, beside the peers that are installed, and prints a Markdown table.

The peers are pystencils, torch.compile and jax.jit, and on a GPU also CuPy's sum. They run on the
CPU or the GPU, as kernport does: KERNPORT_BACKEND chooses. One that fails or disagrees is reported,
the rest go on, and the exit status is 1.
"""

import argparse
import importlib.util
import os
import sys
import tempfile
from pathlib import Path

from comparison.chart import as_chart
from comparison.forms import PEERS
from comparison.results import PLAIN, Figure, Results
from comparison.runs import RunError, Runner, run
from comparison.stencil import CASES
from comparison.table import as_table, cell_of


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--kernport", default="build/bin/kernport", help="default: %(default)s")
    add("--only", action="append", metavar="TEXT", help="the cases whose names hold this")
    add("--peer", action="append", choices=[*PEERS, "cupy"], help="default: all that are installed")
    add("--shape", help="such as 64x64x64; only stencils of its rank run")
    add("--boundary", default="periodic", help="kernport's; default: %(default)s")
    add("--tune", action="store_true", help="have kernport tune its schedules first")
    add(
        "--limit", type=float, default=120, help="seconds for one peer's case; default: %(default)s"
    )
    add("--save", type=Path, metavar="JSON", help="keep the results there, after each case")
    add("--load", type=Path, metavar="JSON", help="show saved results, and run nothing")
    add("--chart", type=Path, metavar="SVG", help="draw the results there")
    add("--chart-type", default="f32", choices=["f32", "f64"], help="default: %(default)s")
    return parser.parse_args()


def choose_cases(arguments: argparse.Namespace, with_sum: bool) -> list[str]:
    rank = f"{arguments.shape.lower().count('x') + 1}d" if arguments.shape else ""
    suitable = [case for case in CASES if case.startswith(rank)] + ["sum"] * with_sum
    cases = [case for case in suitable if any(part in case for part in arguments.only or [""])]
    if not cases:
        raise ValueError(f"no case is left; there are {', '.join(CASES)}, and sum with CuPy")
    return cases


def choose_peers(arguments: argparse.Namespace) -> list[str]:
    """One that was named is tried in any case, and fails if it is missing."""
    modules = {name: peer.module for name, peer in PEERS.items()} | {"cupy": "cupy"}
    return arguments.peer or [name for name in modules if importlib.util.find_spec(modules[name])]


def measure(arguments: argparse.Namespace) -> Results:
    options = ["--boundary", arguments.boundary, *["--tune"] * arguments.tune]
    options += ["--shape", arguments.shape] if arguments.shape else []
    runner = Runner(arguments.kernport, options, arguments.limit)
    device = runner.bench("pool")["device"]
    threads = None if device["gpu"] else device["compute_units"]
    results = Results(
        device["name"], device["backend"], threads, arguments.boundary, arguments.tune
    )
    results.versions[PLAIN] = run([arguments.kernport, "--version"], arguments.limit).split()[-1]

    peers = choose_peers(arguments)
    for case in choose_cases(arguments, with_sum=device["gpu"] and "cupy" in peers):
        rivals = ["cupy"] if case == "sum" else [peer for peer in peers if peer in PEERS]
        try:
            runner.compare(case, rivals, results)
        except RunError as error:
            if case not in results.by_case():
                results.figures.append(Figure(case, [], PLAIN))
            results.by_case()[case][PLAIN].errors.append(str(error))
        done = results.by_case()[case].values()
        print(
            case, *(f"{each.runner}: {cell_of(each)}" for each in done), sep="  ", file=sys.stderr
        )
        if arguments.save:
            results.save(arguments.save)
    return results


def load(path: Path) -> Results:
    try:
        return Results.load(path)
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is not what --save writes: {error}") from error


def main() -> int:
    arguments = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as cache:
            if not arguments.tune:  # the usual cache may hold tuned schedules
                os.environ["KERNPORT_CACHE_DIR"] = cache
            results = load(arguments.load) if arguments.load else measure(arguments)
        print(as_table(results), flush=True)
        if arguments.chart:
            arguments.chart.write_text(as_chart(results, arguments.chart_type), encoding="utf-8")
    except (RunError, OSError, ValueError) as error:
        print(f"peers.py: {error}", file=sys.stderr)
        return 2
    return int(any(figure.errors for figure in results.figures))


if __name__ == "__main__":
    sys.exit(main())
