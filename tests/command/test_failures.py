"""A failure has a message and an exit status, and costs no file."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

PROGRAM = "field heat, other : f64[2]\nkernel k { heat += 1; reduce top = max(heat) }"
FOREVER = "--shape=2x2 --steps=1e18"


def files():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.fixture
def fails(kernport):
    """Runs with an output that exists, and checks that no file changes or appears."""
    Path("good.kern").write_text(PROGRAM)
    Path("bad.kern").write_text("field heat : f64[2]\nkernel k { heat = haet }")
    Path("old.npy").write_text("a week of work")
    Path("folder.npy").mkdir()
    np.save("3x4.npy", np.zeros((3, 4)))
    np.save("4x3.npy", np.zeros((4, 3)))
    Path("cut.npy").write_bytes(Path("3x4.npy").read_bytes()[:-8])

    def run(arguments, status, **options):
        before = files()
        done = kernport("run", "--out=heat=old.npy", *arguments.split(), status=status, **options)
        assert files() == before
        return done.stderr

    return run


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "--shape"),
        ("--shape 0x4", "at least 1"),
        ("--shape 4x-4", "at least 1"),
        ("--shape 4x", "such as 64x64"),
        ("--shape 4x2.5", "such as 64x64"),
        ("--shape 1,024", "cannot mark thousands"),
        ("--shape 2,500x4", "cannot mark thousands"),
        ("--shape 4x1.000", "between thousands"),
        ("--shape 4x4 --steps 100.000", "between thousands"),
        ("--shape 4x4 --steps 1,000,000", "between thousands"),
        ("\u2013shape 4x4", "a long dash in place of '--'"),
        ("--shape 4x99999999999999999999", "too large"),
        ("--shape 4294967296x4294967296", "4294967296"),
        ("--shape 4x4x4", "rank 3"),
        ("--shape 4x4 --steps -1", "--steps"),
        ("--shape 4x4 --steps 0.5", "--steps"),
        ("--shape 4x4 --steps 1e30", "--steps"),
        ("--shape 4x4 --stpes 5", "unexpected argument '--stpes'"),
        ("--shape 4x4 --schedule nonsense", "nonsense"),
        ("--shape 4x4 --in heat=3x4.npy", "shape is (3, 4), but field 'heat' has the shape (4, 4)"),
        ("--in heat=3x4.npy --in other=4x3.npy", "'4x3.npy': its shape is (4, 3)"),
        ("--in heat=3x4.npy --in heat=3x4.npy", "twice"),
        ("--in heat=cut.npy", "truncated"),
        ("--in heat=absent.npy", "'absent.npy': No such file"),
        ("--in haet=3x4.npy", "'heat'"),
        ("--in 3x4.npy", "u=start.npy"),
        (f"{FOREVER} --out haet=new.npy", "'heat'"),
        (f"{FOREVER} --out heat=new.jpg", ".npy, .vti or .png"),
        (f"{FOREVER} --out other=./old.npy", "twice"),
    ],
)
def test_a_wrong_call_is_status_2(fails, arguments, cause):
    assert cause in fails(f"good.kern {arguments}", 2)


def test_bad_text_is_shown_with_its_place(fails):
    message = fails("bad.kern --shape 4x4", 2)
    assert message.startswith("bad.kern:2:19: error: ")
    assert "kernel k { heat = haet }" in message


@pytest.mark.parametrize(
    ("file", "cause"),
    [("absent.kern", "No such file"), ("folder.npy", "Is a directory"), ("/dev/zero", "16 MiB")],
)
def test_a_program_that_cannot_be_read_is_status_2(fails, file, cause):
    message = fails(f"{file} --shape 4x4", 2)
    assert file in message
    assert cause in message


@pytest.mark.parametrize("variable", ["KERNPORT_BACKEND", "KERNPORT_DEVICE"])
def test_an_unknown_backend_or_device_is_status_3(fails, variable):
    assert "abacus" in fails("good.kern --shape 4x4", 3, env={variable: "abacus"})


def test_too_little_memory_is_status_1(fails, backend):
    assert "TiB" in fails("good.kern --shape 3e6x3e6", 1, env={"KERNPORT_BACKEND": backend})


def test_a_compiler_that_fails_shows_its_log(fails):
    Path("cc").write_text(
        '#!/bin/sh\ncase "$*" in *-o*) echo "the compiler is unwell" >&2; exit 1;; esac\n'
    )
    Path("cc").chmod(0o755)
    settings = {"KERNPORT_CC": os.path.abspath("cc")}
    assert "the compiler is unwell" in fails("good.kern --shape 4x4", 1, env=settings)


@pytest.mark.parametrize(
    ("path", "cause"), [("absent/new.npy", "No such file"), ("folder.npy", "Is a directory")]
)
def test_an_output_that_cannot_be_written_is_found_before_the_run(fails, path, cause):
    assert f"cannot write '{path}': {cause}" in fails(f"good.kern {FOREVER} --out heat={path}", 1)


@pytest.mark.parametrize("extension", ["npy", "vti", "png"])
def test_no_output_is_replaced_if_a_later_one_fails(fails, extension):
    os.symlink("/dev/full", f"full.{extension}")
    assert "No space left" in fails(f"good.kern --shape 4x4 --out heat=full.{extension}", 1)


def test_a_write_that_fails_midway_leaves_no_part(fails):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3 << 20, 3 << 20))

    assert "File too large" in fails("good.kern --shape 1000x1000", 1, preexec_fn=limit_files)


def test_a_failed_write_to_stdout_is_an_error_that_loses_no_output(kernport):
    with open("/dev/full", "w") as full:
        done = kernport.run(PROGRAM, "--shape=1x1", "--out=heat=new.npy", stdout=full, status=1)
    assert "cannot write to standard output" in done.stderr
    assert np.load("new.npy").tolist() == [[1]]


def test_an_interrupt_waits_for_the_outputs_that_are_being_written(kernport):
    Path("good.kern").write_text(PROGRAM)
    os.mkfifo("pipe.npy")
    flags = ["--shape=1000x1000", "--out=heat=new.npy", "--out=other=pipe.npy"]
    with (
        subprocess.Popen(
            [kernport.path, "run", "good.kern", *flags], env=kernport.environment()
        ) as process,
        open("pipe.npy", "rb") as pipe,
    ):
        process.send_signal(signal.SIGTERM)
        piped = pipe.read()
    assert process.returncode == -signal.SIGTERM
    assert len(piped) == Path("new.npy").stat().st_size
    assert sorted(os.listdir()) == ["good.kern", "new.npy", "pipe.npy"]
