"""Runs netlib's BLAS test programs over the shim. As a program, it reports each routine:

KERNPORT_BACKEND=opencl python3 netlib.py build/lib/libkernport_blas_shim.so [PROGRAM ...]
"""

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

FORTRAN = [f"xblat{level}{letter}" for level in "123" for letter in "sdcz"]
ROW_MAJOR = [f"x{letter}cblat{level}" for level in "23" for letter in "sdcz"]


def find_programs() -> Path | None:
    if named := os.environ.get("KERNPORT_NETLIB_DIR"):
        return Path(named)
    return next((file.parent for file in Path("/usr/lib").glob("*/blas/xblat1d")), None)


@dataclass
class Routine:
    """netlib's verdict, and the shim's counts."""

    passed: bool = False
    netlib_calls: int | None = None  # level 1 does not say
    calls: int = 0
    failures: int = 0
    in_library: int = 0
    generated: int = 0

    def is_good(self) -> bool:
        went_through_us = self.in_library + self.generated > 0
        all_came = self.netlib_calls in (None, self.calls)
        return self.passed and went_through_us and all_came and self.failures == 0


def input_of(folder: Path, program: str) -> str:
    """Without the error exits, which test Fortran's XERBLA. CBLAS's programs run row-major."""
    if program.startswith("xblat1"):
        return ""
    name = (
        f"{program[6]}blat{program[5]}.in" if program in FORTRAN else f"{program[1]}in{program[7]}"
    )
    text = re.sub(r"(?m)^T(.*ERROR EXITS)", r"F\1", (folder / name).read_text())
    return re.sub(r"(?m)^2(.*TEST ROW-MAJOR)", r"1\1", text)


def verdicts(report: str, given: str) -> dict[str, Routine]:
    routines = {name.lower(): Routine() for name in re.findall(r"(?m)^(\w+) +T PUT F", given)}
    for name, calls in re.findall(r"(\w+) +PASSED THE .*COMPUTATIONAL TESTS \( *(\d+)", report):
        routines[name.lower()] = Routine(True, int(calls))
    for part in report.split("Test of subprogram number")[1:]:
        routines[part.split()[1].lower()] = Routine("PASS" in part and "FAIL" not in part)
    return routines


def run(folder: Path, program: str, variables: dict[str, str]) -> tuple[dict[str, Routine], str]:
    """The routines that the program is to test, and all that it wrote."""
    given = input_of(folder, program)
    # CBLAS's programs need a variable of the reference library, which lies beside them.
    libraries = [str(folder), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
    variables = {**variables, "LD_LIBRARY_PATH": os.pathsep.join(libraries)}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        counts = scratch / "counts"
        done = subprocess.run(
            [folder / program],
            input=given,
            cwd=scratch,
            env={**os.environ, **variables, "KERNPORT_BLAS_COUNTS": str(counts)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        report = done.stdout + "".join(file.read_text() for file in scratch.glob("*.out"))
        if done.returncode != 0:
            raise RuntimeError(f"{program} ended with {done.returncode}:\n{report[-2000:]}")
        if not counts.exists():
            raise RuntimeError(f"the shim counted no calls of {program}")
        routines = verdicts(report, given)
        for symbol, *numbers in map(str.split, counts.read_text().splitlines()):
            if each := routines.get(symbol):
                each.calls, each.failures, each.in_library, each.generated = map(int, numbers)
    return routines, report


def main(shim: str, *programs: str) -> int:
    folder = find_programs()
    if folder is None:
        sys.exit("netlib's programs are missing: install libblas-test, or set KERNPORT_NETLIB_DIR")
    all_good = True
    for program in programs or FORTRAN + ROW_MAJOR:
        routines, report = run(folder, program, {"LD_PRELOAD": str(Path(shim).resolve())})
        for name, each in routines.items():
            print(
                f"{name:14}{'passed' if each.is_good() else 'FAILED':8}{each.calls:6} calls,"
                f"{each.in_library:6} in the library,{each.generated:6} with generated kernels"
            )
        if not all(each.is_good() for each in routines.values()):
            all_good = False
            print(report, file=sys.stderr)
        sys.stdout.flush()
    return 0 if all_good else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
