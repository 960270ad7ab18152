"""netlib's own test programs pass over the shim, and their calls come to us."""

import os

import netlib
import pytest

FOLDER = netlib.find_programs()
SLOW = "set KERNPORT_TEST_SLOW_BLAS=1 to run all of them on cuda and opencl, for minutes"
# No library is asked for these.
ALWAYS_GENERATED = {"dsdot", "sdsdot"}


def run(program, backend, **variables):
    required = os.environ.get("KERNPORT_REQUIRE_BACKENDS", "").split(",")
    if FOLDER is None:
        (pytest.fail if required != [""] else pytest.skip)("libblas-test is not installed")
    variables |= {"KERNPORT_BACKEND": backend, "LD_PRELOAD": os.environ["KERNPORT_BLAS_SHIM"]}
    try:
        return netlib.run(FOLDER, program, variables)
    except RuntimeError as error:
        if backend in required or "the shim cannot start" not in str(error):
            raise
        pytest.skip(str(error).splitlines()[-1])


def failures(routines):
    assert routines
    return {name: routine for name, routine in routines.items() if not routine.is_good()}


@pytest.mark.parametrize("program", netlib.FORTRAN + netlib.ROW_MAJOR)
@pytest.mark.parametrize("backend", ["cpu", "cuda", "opencl"])
def test_every_routine_passes(backend, program):
    if backend != "cpu" and not os.environ.get("KERNPORT_TEST_SLOW_BLAS"):
        pytest.skip(SLOW)
    routines, report = run(program, backend)
    assert not failures(routines), report
    if backend != "opencl":
        assert {name for name in routines if not routines[name].in_library} <= ALWAYS_GENERATED


@pytest.mark.parametrize(
    ("program", "names"),
    [
        ("xblat1d", "dot axpy rotg rot copy swap nrm2 asum scal rotmg rotm sdot"),
        ("xblat2d", "gemv tbsv tpsv"),
        ("xblat3s", "gemm"),
        ("xblat2c", "tbsv tpsv"),
    ],
)
def test_generated_kernels_pass_without_a_library(program, names):
    routines, report = run(program, "cpu", KERNPORT_BLAS_GENERATED="1")
    generated = {name: routine for name, routine in routines.items() if routine.generated}
    assert {program[-1] + name for name in names.split()} <= set(generated)
    assert not failures(generated), report
    assert not any(routine.in_library for routine in routines.values())


def test_the_systems_blas_cannot_pass_in_our_place():
    if FOLDER is None:
        pytest.skip("libblas-test is not installed")
    with pytest.raises(RuntimeError, match="counted no calls"):
        netlib.run(FOLDER, "xblat1d", {})
