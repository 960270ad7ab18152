"""The example learns, and says what is wrong where it has no library."""

import math
import os
import re
import subprocess

import pytest


def convnet(**variables):
    environment = {**os.environ, "KERNPORT_BACKEND": "cpu", **variables}
    command = [os.environ["KERNPORT_CONVNET"]]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def skip_if_absent(backend, run, signs):
    required = os.environ.get("KERNPORT_REQUIRE_BACKENDS", "").split(",")
    if backend not in required and re.search(signs, run.stderr):
        pytest.skip(run.stderr.strip())


@pytest.mark.parametrize("backend", ["cpu", "cuda"])
def test_the_loss_falls_from_that_of_guessing(backend):
    run = convnet(KERNPORT_BACKEND=backend)
    skip_if_absent(backend, run, "dnn/1|is missing|backend")
    assert run.returncode == 0, run.stderr
    losses = [float(loss) for loss in re.findall(r"loss (\S+)", run.stdout)]
    assert losses[0] == pytest.approx(math.log(4), abs=1e-3)
    assert losses[-1] < 0.1


def test_a_library_that_does_not_load_is_named(tmp_path):
    run = convnet(KERNPORT_ONEDNN=str(tmp_path / "libdnnl.so"))
    skip_if_absent("cpu", run, "dnn/1")
    assert run.returncode == 1
    assert re.search(r"cannot load oneDNN \d .*KERNPORT_ONEDNN.*libdnnl.so", run.stderr)


def test_a_library_of_another_version_is_refused():
    run = convnet(KERNPORT_ONEDNN=os.environ["KERNPORT_ANCIENT_ONEDNN"])
    skip_if_absent("cpu", run, "dnn/1")
    assert run.returncode == 1
    assert "is oneDNN 1.8.1, but kernport was built with the headers of version" in run.stderr
