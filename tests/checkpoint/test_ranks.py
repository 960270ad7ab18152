"""Checkpoints of runs that are split among ranks."""

import os
import signal

import numpy as np
import pytest
from conftest import START, Drift, mishap
from documented import lines_of, named_files, step_of
from mpi.test_mpirun import COMMAND, start

pytestmark = pytest.mark.skipif("KERNPORT_MPIRUN" not in os.environ, reason="MPI was not found")

SAVING = ("--checkpoint=ck", "--checkpoint-every=3")


def on(ranks):
    def command(*arguments, status=0, env=None):
        return start(ranks, COMMAND, *arguments, status=status, **env or {})

    return Drift(command)


def test_any_number_of_ranks_resumes_any_other(drift):
    drift.start(2, "--checkpoint=ck")
    on(4).resume(4, "--parts=2x2", *SAVING)
    files = [words[1] for words in lines_of() if words[0] == "piece" and "field" in words[1]]
    assert len(files) == 3 * 4 + 1  # the array only once
    on(3).resume(7, "--parts=1x3", *SAVING)
    assert set(os.listdir("ck")) == named_files()
    assert drift.resume(9) == drift.start(9)


def test_a_signal_to_one_rank_stops_all_after_one_step(drift):
    environment = mishap(MISHAP=int(signal.SIGTERM), MISHAP_AT=0, MISHAP_RANK=1)
    done = on(2).call(99, *START, *SAVING, env=environment, status=(1, 128 + signal.SIGTERM))
    assert done.stderr.count("interrupted after step 3,") == 1
    assert drift.resume(8) == drift.start(8)


@pytest.mark.parametrize("cause", [signal.SIGKILL, 0], ids=["killed", "full disk"])
def test_one_rank_that_cannot_save_leaves_the_last_checkpoint(drift, cause):
    drift.start(1, "--checkpoint=ck")
    environment = mishap(MISHAP=int(cause), MISHAP_AT=4, MISHAP_RANK=1)
    done = on(2).call(9, "--resume=ck", *SAVING, env=environment, status=137 if cause else 1)
    if not cause:
        assert done.stderr.count("rank-1.npy': No space left on device") == 1
        assert set(os.listdir("ck")) == named_files()
    assert step_of() == 1
    assert drift.resume(8, *SAVING) == drift.start(8)


def test_damage_that_only_one_rank_reads_ends_all(drift):
    on(2).start(2, "--checkpoint=ck")
    piece = "kernport-1-field-0-rank-1.npy"
    np.save(f"ck/{piece}", np.load(f"ck/{piece}") + 1)
    assert on(2).refusal().count(f"'{piece}' is damaged") == 1
