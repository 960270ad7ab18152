"""kernport explain, and --tune."""

import re
from pathlib import Path

import pytest


def schedules(text):
    return set(re.findall(r"schedule +(\S*lanes=\S+)", text))


def test_explain_names_the_schedules_that_a_run_takes(kernport, backend, heat):
    flags = (heat, "--shape=24x24x40", "--steps=5", "--fuse=2")
    env = {"KERNPORT_BACKEND": backend, "KERNPORT_LOG": "info"}
    explained = kernport("explain", *flags, env=env).stdout
    assert "Assuming" not in explained
    assert "steps are fused, 2 in a sweep\n  why       it was asked for\n" in explained
    assert re.search(r"kernel diffuse, in step\n.*\n  cost +16 bytes and \d+ operations", explained)
    assert re.search(r"\n  fused +[\d.]+ bytes and [\d.]+ operations a cell and step", explained)
    assert len(schedules(explained)) > 1
    assert schedules(explained) == schedules(kernport("run", *flags, env=env).stderr)


def test_explain_passes_over_kernels_that_wait_for_data(kernport):
    Path("listed.kern").write_text(
        "field u : f32[1]\narray cells : i32[?, 1]\n"
        "kernel mark over cells { u = 1 }\nkernel fade { u /= 2 }\n"
        "state t = 0\nstep { mark; fade; t += 1 }"
    )
    explained = kernport("explain", "listed.kern").stdout
    assert "kernel mark, in step\n  schedule  not known until data has filled in" in explained
    assert "kernel fade, in step\n  schedule  lanes" in explained
    assert re.findall(r"^kernel (\w+)", explained, re.MULTILINE) == ["mark", "fade"]


def test_explain_says_what_it_assumes(kernport, heat):
    explained = kernport("explain", heat, "--fuse=1").stdout
    assert explained.startswith("Assuming a large grid and a long run")
    assert "1000000 steps of 512x512x512 cells on cpu" in explained
    assert "steps are not fused\n  why       fusing is turned off\n" in explained


def test_explain_says_what_rules_fusing_out(kernport):
    Path("four.kern").write_text("field u : f32[4]\nkernel grow { u += 1 }")
    assert "the grid has rank 4" in kernport("explain", "four.kern").stdout
    assert "cannot be fused" in kernport("explain", "four.kern", "--fuse=2", status=2).stderr


def test_tuning_keeps_the_named_parts_and_serves_later_runs(kernport, heat, tmp_path):
    env = {"KERNPORT_CACHE_DIR": str(tmp_path / "cache"), "KERNPORT_LOG": "debug"}
    flags = ("--shape=48x48x48", "--steps=9", "--fuse=2", "--schedule=lanes=2,fused.group=12x48")
    tuned = kernport("run", "--tune=2", heat, *flags, env=env)
    assert "\ntuned in " in tuned.stderr
    timed = re.findall(r"the tuner times (\S+):", tuned.stderr)
    assert len(timed) >= 2
    assert all(re.match(r"lanes=2,|fuse=2,.*fused.group=12x48,", schedule) for schedule in timed)

    winners = set(re.findall(r"the tuner chose (\S+):", tuned.stderr))
    later = kernport("run", heat, *flags, env=env)
    assert len(winners) == 2
    assert winners <= schedules(later.stderr)
    assert later.stdout == tuned.stdout
    assert "the tuner measured" in kernport("explain", heat, *flags, env=env).stdout
    assert "the tuner times" not in kernport("run", heat, *flags, "--tune=2", env=env).stderr
    assert kernport("cache", env=env).stdout.count("tuned schedule of") == 2


@pytest.mark.parametrize("budget", ["0", "-1", "soon", "nan"])
def test_a_bad_budget_is_refused(kernport, heat, budget):
    done = kernport("run", heat, "--shape=8x8x8", f"--tune={budget}", status=2)
    assert f"--tune takes its budget in seconds, such as --tune=20, not '{budget}'" in done.stderr
