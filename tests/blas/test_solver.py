"""The example, with OpenBLAS and with files that are none."""

import os
import re
import subprocess

import pytest


def test_it_converges_and_says_by_what():
    variables = {"KERNPORT_BACKEND": "cpu", "KERNPORT_OPENBLAS": ""}
    variables |= {"KERNPORT_CPU_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    output = subprocess.check_output(
        os.environ["KERNPORT_BLAS_EXAMPLE"], env=os.environ | variables, text=True
    )
    steps, error = re.match(r"(\d+) steps, rms error (\S+),", output).groups()
    assert int(steps) < 600
    assert float(error) < 1e-9
    assert "by OpenBLAS" in output


@pytest.mark.parametrize(
    ("backend", "variable", "file", "cause"),
    [
        ("cpu", "KERNPORT_OPENBLAS", "/nowhere/blas.so", "/nowhere/blas.so: cannot open"),
        ("cpu", "KERNPORT_OPENBLAS", "libm.so.6", "is not an OpenBLAS"),
        ("opencl", "KERNPORT_CLBLAST", "libm.so.6", "is not CLBlast"),
        ("cuda", "KERNPORT_CUBLAS", "libm.so.6", "is no cuBLAS"),
    ],
)
def test_a_library_that_is_named_must_load(backend, variable, file, cause):
    variables = {"KERNPORT_BACKEND": backend, "KERNPORT_DEVICE": "", variable: file}
    done = subprocess.run(
        os.environ["KERNPORT_BLAS_EXAMPLE"],
        env=os.environ | variables,
        text=True,
        capture_output=True,
    )
    if "backend" in done.stderr and backend not in os.environ.get("KERNPORT_REQUIRE_BACKENDS", ""):
        pytest.skip(done.stderr)
    assert done.returncode == 1
    assert cause in done.stderr
    assert variable in done.stderr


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
    assert float(re.search(r"rms error (\S+),", output)[1]) < 1e-9
    assert f"by generated kernels\nOpenBLAS is missing ({tmp_path}/lib/libopenblas.so.0" in output
