"""The command line and the verdict that both measurements have."""

import argparse
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

Case = TypeVar("Case")


def tabulate(
    about: str | None,
    heading: str,
    cases: Mapping[str, Case],
    holds: Callable[[Path, Path, str, Case], bool],
) -> None:
    """`holds` gets the command, an empty directory, a name and its case, and prints its rows."""
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("command", type=Path, help="such as build/bin/kernport")
    parser.add_argument("only", nargs="?", default="", help="the rows whose names hold this")
    arguments = parser.parse_args()
    names = [name for name in cases if arguments.only in name]
    if not names:
        parser.error(f"no row has '{arguments.only}' in its name")
    print(heading)
    failed = []
    for name in names:
        with tempfile.TemporaryDirectory() as directory:
            if not holds(arguments.command.resolve(), Path(directory), name, cases[name]):
                failed.append(name)
    if failed:
        raise SystemExit(f"failed: {', '.join(failed)}")
