"""Starts kernport and the peers, one at a time, and gathers their figures."""

import json
import math
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .results import FUSED, PLAIN, Figure, Results
from .stencil import Stencil

Json = dict[str, Any]


class RunError(Exception):
    """A process could not start, failed or took too long."""


def run(command: list[str], limit: float, cwd: Path | None = None, check: bool = True) -> str:
    """Its output. At the limit it is ended, with the compilers that it started."""
    try:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
            start_new_session=True,
        )
    except OSError as error:
        raise RunError(f"cannot run {command[0]}: {error.strerror}") from error
    with process:
        try:
            output, messages = process.communicate(timeout=limit)
        except subprocess.TimeoutExpired as error:
            raise RunError(f"stopped after {limit:g} s") from error
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode != 0 and (check or not output.endswith("}\n")):
        last_words = messages.strip().rpartition("\n")[2]
        raise RunError(f"exit status {process.returncode}: {last_words}")
    return output


@dataclass
class Runner:
    kernport: str
    options: list[str]  # for `kernport bench`
    limit: float  # seconds, for each process

    def bench(self, name: str) -> Json:
        command = [self.kernport, "bench", "--json", "--only", name, *self.options]
        report: Json = json.loads(run(command, self.limit, check=False))
        return report

    def measure_kernport(self, case: str) -> list[Figure]:
        runners = {case: PLAIN, f"{case}-plain": PLAIN, f"{case}-fused": FUSED}
        return [
            Figure(
                case,
                row["shape"],
                runners[row["name"]],
                row.get("value"),
                steps_a_sweep=row.get("steps_a_sweep", 1),
                errors=[row["error"]] if "error" in row else [],
            )
            for row in self.bench(case)["rows"]
            if row["name"] in runners
        ]

    def save_one_step(self, case: str, shape: list[int], folder: Path) -> Json:
        """The grid before and after kernport's step, for the peers to start from and agree with."""
        program, before, after = (folder / name for name in ("step.kern", "0.npy", "1.npy"))
        program.write_text(Stencil(case).text, encoding="utf-8")
        outputs = ["--out", f"next={before}", "--out", f"u={after}"]
        extents = "x".join(map(str, shape))
        run([self.kernport, "run", str(program), "--shape", extents, *outputs], self.limit)
        return {"before": str(before), "after": str(after)}

    def measure_peer(self, job: Json, folder: Path, results: Results) -> Figure:
        figure = Figure(job["case"], job["shape"], job["peer"])
        findings = folder / "findings"
        findings.write_text("")
        job = {**job, "threads": results.threads, "findings": str(findings)}
        try:
            worker = [sys.executable, "-B", "-m", f"{__package__}.worker", json.dumps(job)]
            run(worker, self.limit, cwd=Path(__file__).parents[1])
        except RunError as error:
            figure.errors.append(str(error))
        for finding in map(json.loads, findings.read_text(encoding="utf-8").splitlines()):
            if "version" in finding:
                results.versions[figure.runner] = finding["version"]
            elif "error" in finding:
                figure.errors.append(finding["error"])
            elif finding["value"] > (figure.value or 0):
                figure.value, figure.form = finding["value"], finding["form"]
        return figure

    def compare(self, case: str, peers: list[str], results: Results) -> None:
        """All of one case runs back to back, since a shared machine's speed drifts."""
        ours = self.measure_kernport(case)
        results.figures += ours
        shape = ours[0].shape
        with scratch_folder(16 * math.prod(shape)) as name:
            job: Json = {"case": case, "shape": shape}
            if peers and case != "sum":
                job |= self.save_one_step(case, shape, Path(name))
            for peer in peers:
                figure = self.measure_peer({**job, "peer": peer}, Path(name), results)
                results.figures.append(figure)


def scratch_folder(size: int) -> "tempfile.TemporaryDirectory[str]":
    """In memory if there is room, since writing the grids to a disk takes longer than the rest."""
    memory = "/dev/shm"
    has_room = os.access(memory, os.W_OK) and shutil.disk_usage(memory).free > 2 * size
    return tempfile.TemporaryDirectory(dir=memory if has_room else None)
