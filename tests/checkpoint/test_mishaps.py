"""Kills, full disks and signals, at chosen calls; and what else may be in the directory."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import DRIFT, START, mishap
from documented import MANIFEST, named_files, step_of

SAVING = ("--checkpoint=ck", "--checkpoint-every=3")


def calls_of(drift, steps):
    """What a run does to its directory."""
    drift.start(steps, *SAVING, env=mishap(MISHAP_LOG="calls.txt"))
    shutil.rmtree("ck")
    return [tuple(line.split()) for line in Path("calls.txt").read_text().splitlines()]


def renames_among(calls):
    return [at for at, (call, _) in enumerate(calls) if call == "rename"]


def test_all_is_on_the_disk_before_the_rename_and_that_before_any_removal(drift):
    calls = calls_of(drift, 6)
    unsynced = set()
    for at, (call, name) in enumerate(calls):
        if call == "write":
            unsynced |= {name} if name.endswith(".new") else {name, "ck"}
        elif call == "fsync":
            unsynced.discard(name)
        else:
            assert not unsynced, calls[: at + 1]
            unsynced = {"ck"} if call == "rename" else set()
    assert len(renames_among(calls)) == 2
    assert calls[-1][0] == "remove"


@pytest.mark.parametrize("cause", [signal.SIGKILL, 0], ids=["killed", "full disk"])
def test_whenever_a_save_is_cut_off_the_run_resumes_to_the_same_bits(drift, cause):
    whole = drift.start(8)
    calls = calls_of(drift, 6)
    first, second = renames_among(calls)
    for at in range(first, len(calls)):
        call = calls[at][0]
        status = -cause if cause else 0 if call == "remove" else 1
        environment = mishap(MISHAP=int(cause), MISHAP_AT=at)
        done = drift.call(6, *START, *SAVING, env=environment, status=status)
        if status == 1:
            assert "No space left on device" in done.stderr
        if at == first:
            assert "no whole checkpoint" in drift.refusal()
            assert drift.start(8, *SAVING) == whole
        else:
            assert step_of() == (6 if at > second else 3)
            if status == 1 and call == "write":
                assert set(os.listdir("ck")) == named_files()
            assert drift.resume(8, *SAVING) == whole, calls[at]
        assert set(os.listdir("ck")) == named_files()
        shutil.rmtree("ck")


@pytest.mark.parametrize(("number", "times"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_a_signal_saves_first_even_if_it_comes_twice_at_once(drift, number, times):
    environment = mishap(MISHAP=int(number), MISHAP_TIMES=times, MISHAP_AT=3)
    done = drift.call(99, *START, *SAVING, env=environment, status=-number)
    assert "interrupted after step 3, whose checkpoint is in 'ck'" in done.stderr
    assert not Path("u.npy").exists()
    assert drift.resume(8) == drift.start(8)


def in_background(kernport, *arguments):
    """It returns once the first checkpoint is there."""
    run = subprocess.Popen(
        [kernport.path, "run", *arguments, "--steps=1e15", "--checkpoint=ck"],
        env=kernport.environment(),
        stderr=subprocess.PIPE,
        text=True,
    )
    while not Path("ck", MANIFEST).exists():
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(0.01)
    return run


def test_a_running_run_keeps_others_out_and_stops_on_a_signal(kernport, drift):
    with in_background(kernport, DRIFT, *START, "--checkpoint-every=50") as run:
        try:
            told = drift.call(1, *START, "--checkpoint=ck", status=2).stderr
            run.terminate()
            assert run.wait(100) == -signal.SIGTERM
        finally:
            run.kill()
        assert f"interrupted after step {step_of()}," in run.stderr.read()
    assert "another run is writing its checkpoints to 'ck'" in told
    assert drift.resume(step_of() + 1) == drift.start(step_of() + 1)


def test_a_second_signal_does_not_wait_for_an_endless_step(kernport):
    text = "field u : f32[1]\nstate n : i64 = 0\nstep { until iteration() == 0 { n += 1 } }"
    Path("program.kern").write_text(text)
    with in_background(kernport, "program.kern", "--shape=1", "--checkpoint-every=1") as run:
        try:
            run.terminate()
            assert any("a second signal" in line for line in run.stderr)
            run.send_signal(signal.SIGINT)
            assert run.wait(100) in (-signal.SIGINT, -signal.SIGTERM)
        finally:
            run.kill()
    assert kernport.run(text, "--resume=ck").stdout == "n = 1\n"


def test_another_runs_checkpoint_is_not_replaced(drift):
    drift.start(2, "--checkpoint=ck")
    drift.start(3, "--checkpoint=other")
    before = {file: file.read_bytes() for file in Path("ck").iterdir()}
    for flags in (START, ["--resume=other"]):
        told = drift.call(4, *flags, "--checkpoint=ck", status=2).stderr
        assert "'ck' holds the checkpoint of another run" in told
    assert {file: file.read_bytes() for file in Path("ck").iterdir()} == before


def test_other_files_are_left_alone(drift):
    directory = Path("a b/$ρ")
    directory.mkdir(parents=True)
    others = {"notes", "kernport-1-record-0.npy.old", "kernport-01-record-9.npy", ".kernport-1.tmp"}
    for name in others:
        (directory / name).touch()
    drift.start(3, f"--checkpoint={directory}/", "--checkpoint-every=1")
    assert set(os.listdir(directory)) == others | named_files(directory)
