"""tools/bench/peers.py, with NumPy in the place of a peer. No test looks at a speed."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

TOOLS = Path(__file__).parents[2] / "tools/bench"
KERNPORT = os.environ["KERNPORT_COMMAND"]
sys.path.insert(0, str(TOOLS))

from comparison import forms, runs, stencil, worker  # noqa: E402
from comparison.results import FUSED, PLAIN, Figure, Results  # noqa: E402


@pytest.fixture(autouse=True)
def _on_the_cpu(monkeypatch):
    monkeypatch.setenv("KERNPORT_BACKEND", "cpu")


def peers(*arguments, status):
    # -S hides the peers that are installed.
    command = [sys.executable, "-B", "-S", TOOLS / "peers.py", "--kernport", KERNPORT, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, done.stderr
    return done


class NumPy(forms.Peer):
    module = "numpy"

    def upload(self, array):
        return array

    def forms(self, stencil, u):
        yield "broken", lambda: 1 / 0
        yield "wrong", lambda: forms.Step(list, lambda: stencil.apply(u) * 1.00001)
        yield "right", lambda: forms.Step(list, lambda: stencil.apply(u))


@pytest.mark.parametrize("name", stencil.NAMES)
def test_only_a_form_that_agrees_with_kernport_gets_a_figure(name, tmp_path, monkeypatch):
    monkeypatch.setitem(forms.PEERS, "numpy", NumPy)
    monkeypatch.setattr(worker, "seconds_each", lambda step, goal: 1)
    case, shape = f"{name}-f32", [10, 11, 12][: int(name[0])]
    files = runs.Runner(KERNPORT, [], 600).save_one_step(case, shape, tmp_path)
    _, broken, wrong, right = worker.measure_stencil(
        {"peer": "numpy", "case": case, "threads": 1, **files}
    )
    assert "ZeroDivisionError" in broken["error"]
    assert "differs from kernport's" in wrong["error"]
    assert right["form"] == "right"


def test_a_process_is_ended_at_its_limit():
    with pytest.raises(runs.RunError, match=r"stopped after 0\.1 s"):
        runs.run(["sh", "-c", "sleep 3600 & wait"], 0.1)


def test_a_peer_that_cannot_run_is_reported_and_the_rest_is_kept(tmp_path, monkeypatch):
    (tmp_path / "jax.py").write_text("raise ImportError('no JAX today')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    saved = tmp_path / "saved.json"
    options = ["--shape", "12x40", "--only", "f32", "--peer", "jax.jit", "--save", saved]
    table = peers(*options, status=1).stdout
    assert "jax.jit on `2d5pt-f32`: ImportError: no JAX today" in table
    plain, fused, peer = Results.load(saved).figures
    assert plain.value > 0
    assert fused.value > 0
    assert peer.value is None
    assert peers("--load", saved, status=1).stdout == table


def test_the_table_and_the_chart_say_which_figures_fuse_steps(tmp_path):
    figures = [
        Figure("3d7pt-f32", [8, 8, 8], PLAIN, 300),
        Figure("3d7pt-f32", [8, 8, 8], FUSED, 1200, steps_a_sweep=4),
        Figure("3d7pt-f32", [8, 8, 8], "jax.jit", 200),
        Figure("3d25pt-f32", [8, 8, 8], FUSED, 99),
    ]
    saved, chart = tmp_path / "saved.json", tmp_path / "chart.svg"
    Results("R&D <1>", "cuda", None, "periodic", False, {}, figures).save(saved)
    table = peers("--load", saved, "--chart", chart, status=0).stdout
    assert "| 300 | 1,200 (4 steps) | 200 | 1.50 / 6.00 |" in table
    assert "99 (not fused)" in table
    words = list(ElementTree.parse(chart).getroot().itertext())
    assert {"kernport, 4 steps fused", "kernport", "jax.jit", "1,200"} <= set(words)
    assert "99" not in words
    assert any("R&D <1>" in each for each in words)


def test_other_files_are_not_taken_for_results(tmp_path):
    (tmp_path / "other.json").write_text("[]")
    assert "not what --save writes" in peers("--load", tmp_path / "other.json", status=2).stderr
