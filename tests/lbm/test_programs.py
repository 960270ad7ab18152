"""Small versions of the examples, against published figures."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PROGRAMS = Path(os.environ["KERNPORT_COMMAND"]).parent

# Ghia, Ghia and Shin 1982, J. Comput. Phys. 48, tables I and II, at Re 100.
GHIA_U = {
    0.0547: -0.03717, 0.0625: -0.04192, 0.0703: -0.04775, 0.1016: -0.06434, 0.1719: -0.10150,
    0.2813: -0.15662, 0.4531: -0.21090, 0.5000: -0.20581, 0.6172: -0.13641, 0.7344: 0.00332,
    0.8516: 0.23151, 0.9531: 0.68717, 0.9609: 0.73722, 0.9688: 0.78871, 0.9766: 0.84123, 0: 0, 1: 1,
}  # fmt: skip
GHIA_V = {
    0.0625: 0.09233, 0.0703: 0.10091, 0.0781: 0.10890, 0.0938: 0.12317, 0.1563: 0.16077,
    0.2266: 0.17507, 0.2344: 0.17527, 0.5000: 0.05454, 0.8047: -0.24533, 0.8594: -0.22445,
    0.9063: -0.16914, 0.9453: -0.10313, 0.9531: -0.08864, 0.9609: -0.07391, 0.9688: -0.05906,
    0: 0, 1: 0,
}  # fmt: skip


def run(program, *flags, status=0):
    done = subprocess.run(
        [PROGRAMS / f"kernport-{program}", *map(str, flags)],
        env=os.environ | {"KERNPORT_BACKEND": "cpu", "KERNPORT_CPU_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True)


@pytest.fixture(scope="module")
def cavities(tmp_path_factory):
    """At Re 100. Each grid has the centres of the one before."""
    path = tmp_path_factory.mktemp("cavity") / "lines.csv"

    def lines(side):
        run("cavity", "--re", 100, "--n", side, "--csv", path)
        return table(path)

    return [lines(side) for side in (9, 27, 81)]


def test_the_cavity_agrees_with_ghia(cavities):
    lines = cavities[-1]
    assert lines.dtype.names == ("y", "u", "x", "v")
    for place, speed, published in (("y", "u", GHIA_U), ("x", "v", GHIA_V)):
        ours = np.interp(list(published), lines[place], lines[speed])
        assert ours == pytest.approx(list(published.values()), abs=0.01)


def test_the_cavity_converges_at_second_order(cavities):
    def at_coarse_centres(lines, stride):
        inner = lines[1:-1][stride // 2 :: stride]
        return np.concatenate([inner["u"], inner["v"]])

    coarse, middle, fine = map(at_coarse_centres, cavities, (1, 3, 9))
    order = np.log(np.linalg.norm(coarse - middle) / np.linalg.norm(middle - fine)) / np.log(3)
    assert 1.8 < order < 2.5


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--re 0", 2, "--re takes a number"),
        ("--re nan", 2, "--re takes a number"),
        ("--n 1", 2, "--n takes a whole number from 2"),
        ("--n 8.5", 2, "--n takes a whole number"),
        ("--lid 1", 2, "--lid"),
        ("--n 9 --re 1e6", 1, "diverged at step"),
        ("--n 9 --longest 2", 1, "no steady state"),
    ],
)
def test_the_cavity_says_why_it_fails_and_writes_nothing(flags, status, words, tmp_path):
    assert words in run("cavity", *flags.split(), "--csv", tmp_path / "lines.csv", status=status)
    assert not list(tmp_path.iterdir())


def test_a_file_that_cannot_be_written_is_found_before_the_run(tmp_path):
    missing = tmp_path / "missing/lines.csv"
    assert str(missing) in run("cavity", "--n", 9, "--re", 1e6, "--csv", missing, status=1)


def test_a_coarse_cylinder_has_nearly_the_published_drag(tmp_path):
    output = run("cylinder", "--n", 10, "--until", 40, "--picture", tmp_path / "speed.png")
    # Schäfer and Turek 1996, case 2D-1. Twice the cells come within 0.1%.
    assert float(re.search(r"drag +(\S+)", output)[1]) == pytest.approx(5.58, rel=0.02)
    assert Image.open(tmp_path / "speed.png").size == (222, 43)


def test_the_vortex_nears_the_published_energy_at_second_order(tmp_path):
    def error(side):
        run("taylor-green", "--n", side, "--until", 2, "--csv", tmp_path / "energy.csv")
        energy = table(tmp_path / "energy.csv")["kinetic_energy"]
        assert energy[0] == pytest.approx(0.125, rel=1e-5)
        # The spectral solution of case C3.5 of the Workshop on High-Order CFD Methods.
        return abs(energy[2] / 0.12391676584 - 1)

    coarse, fine = error(24), error(48)
    assert fine < 0.02
    assert 3 < coarse / fine < 5


def test_the_benchmark_passes_its_own_check():
    assert "GLUP/s" in run("lbm-bench", "--n", 18)
