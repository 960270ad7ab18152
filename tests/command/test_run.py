"""What `kernport run` computes and prints, and the flags that it takes."""

import contextlib
import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
from pathlib import Path

import numpy as np
import pytest

HEAT = """
field u, next : {type}[2]
param alpha = 0.1
boundary u = periodic
kernel diffuse {{ next = u + alpha * (u[-1,0] + u[1,0] + u[0,-1] + u[0,1] - 4 * u) }}
kernel measure {{ reduce hottest = max(u) }}
step {{ diffuse; swap u, next }}
finish {{ measure }}
"""

COUNTER = "field u : i64[2]\nkernel count { u += 1; reduce steps = max(u) }"

ECHO = """
field u : u8[1]
param real = 0.0
param single : f32 = 0
param signed : i64 = 0
param unsigned : u64 = 0
param small : i32 = 0
param flag : bool = false
kernel echo {
  u = 1
  reduce as_f64 = max(f64(real)); reduce as_f32 = max(single)
  reduce as_i64 = max(signed); reduce as_u64 = max(unsigned)
  reduce as_i32 = max(select(flag, -1, small))
}
"""


def reductions(done):
    return dict(line.split(" = ") for line in done.stdout.splitlines())


@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_heat_has_the_bits_of_numpy(kernport, backend, real):
    u = np.random.default_rng(1).random((37, 131)).astype(real)
    np.save("u.npy", u)
    done = kernport.run(
        HEAT.format(type=f"f{8 * u.itemsize}"),
        *("--in", "u=u.npy", "--set", "alpha=0.2", "--steps", "25", "--out", "u=u.npy"),
        env={"KERNPORT_BACKEND": backend},
    )
    for _ in range(25):
        around = np.roll(u, 1, 0) + np.roll(u, -1, 0) + np.roll(u, 1, 1) + np.roll(u, -1, 1)
        u = u + real(0.2) * (around - real(4) * u)
    assert np.load("u.npy").tobytes() == u.tobytes()
    assert done.stdout == f"hottest = {np.format_float_positional(u.max())}\n"
    assert re.fullmatch(rf"{backend}: .+\n25 steps in .+s, .+cell/s\n", done.stderr)


def test_one_run_writes_several_outputs(kernport, heat):
    outputs = [f"--out=u=u.{extension}" for extension in ("npy", "png", "vti")]
    done = kernport("run", heat, "--shape", "8x12x16", "--steps", "5", *outputs)
    assert sorted(os.listdir()) == ["u.npy", "u.png", "u.vti"]
    assert float(reductions(done)["energy"]) == pytest.approx(np.sum(np.load("u.npy") ** 2))
    assert np.load("u.npy").any()


def test_one_step_is_the_default(kernport):
    assert kernport.run(COUNTER, "--shape", "2x3").stdout == "steps = 1\n"


def test_a_reduction_that_never_ran_is_not_printed(kernport):
    assert kernport.run(COUNTER, "--shape", "2x3", "--steps", "0").stdout == ""


def test_warnings_go_to_stderr(kernport):
    done = kernport.run("field u, v : f32[1]\nkernel k { v = u[1] }", "--shape", "4")
    assert re.match(r"program.kern:2:\d+: warning: ", done.stderr)
    assert done.stdout == ""


def test_flags_may_come_before_the_file(kernport):
    Path("a file.kern").write_text("field u : u8[1]")
    kernport("run", "--shape=3", "--out", "u=$HOME's a=b.NPY", "a file.kern")
    assert np.load("$HOME's a=b.NPY").tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    "text", ["3x10", "3X10", "3,10", "3×10", "(3, 10)", "[3, 10]", "3\xa0x\t1e1", "3*10"]
)
def test_shapes_as_people_type_them(kernport, text):
    kernport.run("field u : u8[2]", "--shape", text, "--out", "u=u.npy")
    assert np.load("u.npy").shape == (3, 10)


def test_a_comma_before_three_digits_separates_extents(kernport):
    kernport.run("field u : u8[2]", "--shape", "3,100", "--out", "u=u.npy")
    assert np.load("u.npy").shape == (3, 100)


def test_words_take_any_letter_case(kernport):
    flags = ["--Shape=1x1", "--fuse=OFF", "--parts=Auto"]
    assert kernport("RUN", "-", *flags, input=COUNTER).stdout == "steps = 1\n"


def test_help_and_version_take_any_letter_case(kernport):
    for words in (["--version"], ["--help"], ["run", "--help"]):
        assert kernport(*map(str.upper, words)).stdout == kernport(*words).stdout


@pytest.mark.parametrize("text", ["u= ", " =u.npy", "u"])
def test_an_assignment_needs_both_sides(kernport, text):
    done = kernport.run(COUNTER, "--shape=1x1", "--out", text, status=2)
    assert "takes a name and a value" in done.stderr


def test_a_tilde_after_a_flag_is_the_home(kernport):
    home = {"HOME": os.getcwd()}
    kernport.run(COUNTER, "--shape=1x1", "--checkpoint=~/kept", env=home)
    assert kernport.run(COUNTER, "--steps=3", "--resume=~/kept", env=home).stdout == "steps = 3\n"
    assert os.path.isdir("kept")
    assert not os.path.exists("~")


def test_a_script_may_have_the_line_ends_of_windows(kernport):
    home = {"HOME": os.getcwd(), "KERNPORT_BACKEND": "CPU\r", "KERNPORT_CPU_THREADS": "1 "}
    kernport.run(COUNTER, "--steps=2\r", "--shape=1x1", "--out", "u = ~/u.npy\r", env=home)
    assert np.load("u.npy").tolist() == [[2]]


def test_a_program_may_come_from_standard_input_as_windows_saved_it(kernport):
    text = "\ufeff" + COUNTER.replace("\n", "\r\n").replace(" += ", "\t+=\xa0")
    assert kernport("run", "-", "--shape=1x1", input=text).stdout == "steps = 1\n"


def test_an_extent_of_zero_is_not_read_as_hexadecimal(kernport):
    assert "at least 1" in kernport.run("field u : u8[1]", "--shape", "0x10", status=2).stderr


@pytest.mark.parametrize("text", ["1500", "1_500", "1.5e3", "15E+2", "1500.0", "01500", "0x5dc"])
def test_steps_as_people_type_them(kernport, text):
    assert kernport.run(COUNTER, "--shape", "1x1", "--steps", text).stdout == "steps = 1500\n"


@pytest.mark.parametrize(
    ("setting", "reduction", "printed"),
    [
        ("real=0.1", "as_f64", "0.1"),
        ("real=0.30000000000000004", "as_f64", "0.30000000000000004"),
        ("real=−5e-324", "as_f64", "-5e-324"),
        ("real=\u20131.500", "as_f64", "-1.5"),
        ("real=-0", "as_f64", "-0"),
        ("real=+Inf", "as_f64", "inf"),
        ("real=-nan", "as_f64", "nan"),
        ("single=0.1", "as_f32", "0.1"),
        ("single=16777217.00000000001", "as_f32", "16777218"),
        ("signed=9007199254740993", "as_i64", "9007199254740993"),
        ("signed=-9223372036854775808", "as_i64", "-9223372036854775808"),
        ("signed=1.234567890123456789e18", "as_i64", "1234567890123456789"),
        ("unsigned=0xFFFFFFFFFFFFFFFF", "as_u64", "18446744073709551615"),
        ("flag=true", "as_i32", "-1"),
    ],
)
def test_numbers_are_read_and_printed_exactly(kernport, setting, reduction, printed):
    assert reductions(kernport.run(ECHO, "--shape", "1", "--set", setting))[reduction] == printed


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("real=fast", "'fast' is not a number"),
        ("real=1,5", "'1,5' is not a number"),
        ("real=1e999", "f64 can hold"),
        ("signed=1.5", "not a whole number"),
        ("signed=9223372036854775808", "cannot hold"),
        ("signed=1.000", "between thousands"),
        ("flag=yes", "not true or false"),
        ("unsigned=-1", "-1"),
        ("small=3e9", "3000000000"),
        ("singel=1", "single"),
        ("real", "alpha=0.2"),
    ],
)
def test_a_bad_setting_is_refused(kernport, setting, cause):
    assert cause in kernport.run(ECHO, "--shape", "1", "--set", setting, status=2).stderr


@pytest.mark.parametrize("width", [30, 100])
def test_a_terminal_gets_a_progress_bar_that_fits_and_is_erased(kernport, width):
    Path("count.kern").write_text(COUNTER)
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
    with subprocess.Popen(
        [kernport.path, "run", "count.kern", "--shape", "8x8", "--steps", "100", "--tune=0.01"],
        env=kernport.environment(TERM="xterm", KERNPORT_CACHE_DIR="cache"),
        stdout=subprocess.PIPE,
        stderr=terminal,
    ) as process:
        os.close(terminal)
        shown = ""
        with contextlib.suppress(OSError), open(screen, "rb", buffering=0) as reader:
            while chunk := reader.read(4096):
                shown += chunk.decode()
        assert process.stdout.read() == b"steps = 100\n"

    *bars, last = re.findall(r"\r([^\r]*)\x1b\[K", shown)
    assert re.match(r"  0% \[ +\] tuning", bars[0])
    assert re.match(r"  0% \[ +\] 0/100", bars[bars.index("") + 1])
    assert re.match(r"100% \[#+\] 100/100", bars[-1])
    assert max(map(len, bars)) < width
    assert last == ""
    assert "\x1b[K100 steps in " in shown
