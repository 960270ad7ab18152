"""The example, with OpenBLAS and with files that are none."""

import os
import re
import subprocess

import pytest


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("", "by OpenBLAS"),
        ("/nowhere/libopenblas.so", "by generated kernels\nOpenBLAS is missing (/nowhere"),
        ("libm.so.6", "is not an OpenBLAS"),
    ],
)
def test_it_converges_and_says_by_what(file, words):
    variables = {"KERNPORT_BACKEND": "cpu", "KERNPORT_OPENBLAS": file}
    variables |= {"KERNPORT_CPU_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    output = subprocess.check_output(
        os.environ["KERNPORT_BLAS_EXAMPLE"], env=os.environ | variables, text=True
    )
    steps, error = re.match(r"(\d+) steps, rms error (\S+),", output).groups()
    assert int(steps) < 600
    assert float(error) < 1e-9
    assert words in output


def test_it_names_a_file_that_is_there_but_does_not_load(tmp_path):
    (tmp_path / "lib").mkdir()
    for file in (tmp_path / "libopenblas.so.0", tmp_path / "lib/libopenblas.so.0"):
        file.write_text("no library")
    # The first hides the system's from the loader.
    variables = {"LD_LIBRARY_PATH": str(tmp_path), "CONDA_PREFIX": str(tmp_path)}
    variables |= {"KERNPORT_BACKEND": "cpu", "KERNPORT_OPENBLAS": "", "KERNPORT_CPU_THREADS": "1"}
    output = subprocess.check_output(
        os.environ["KERNPORT_BLAS_EXAMPLE"], env=os.environ | variables, text=True
    )
    assert f"OpenBLAS is missing ({tmp_path}/lib/libopenblas.so.0" in output
