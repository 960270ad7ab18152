"""A run in parts gives the bits of a run in one, and --resume meets the other flags."""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import DRIFT, START
from documented import lines_of, named_files, step_of

COUNTER = "field u : i32[2]\nkernel count { u += 1 }"


@pytest.mark.parametrize("first", [0, 3, 200])
def test_the_parts_give_the_bits_of_the_whole(drift, first):
    """The longest is replayed as a graph."""
    whole = drift.start(2 * first + 4)
    part = drift.start(first, "--checkpoint=ck")
    assert drift.resume(first) == part
    assert drift.resume(first + 1, "--checkpoint=ck", "--checkpoint-every=2") != part
    assert drift.resume(2 * first + 4) == whole
    assert step_of() == first + 1


def test_another_backend_goes_on_to_the_same_bits(drift, backend):
    drift.start(2, "--checkpoint=ck")
    drift.resume(5, "--checkpoint=ck", env={"KERNPORT_BACKEND": backend})
    assert drift.resume(7) == drift.start(7)


def test_fused_steps_and_plain_ones_resume_each_other(kernport):
    text = """field u, next : f32[1]
              boundary u = periodic
              kernel blur { next = (u[-1] + u[1]) / 2 + iteration() * index(0) }
              step { blur; swap u, next }"""
    kernport.run(text, "--shape=99", "--steps=23", "--fuse=1", "--out=u=whole.npy")
    saving = ("--checkpoint=ck", "--checkpoint-every=5")
    assert (
        "steps fused" in kernport.run(text, "--shape=99", "--steps=8", "--fuse=2", *saving).stderr
    )
    kernport.run(text, "--resume=ck", "--steps=11", "--fuse=1", *saving)
    kernport.run(text, "--resume=ck", "--steps=23", "--fuse=2", "--out=u=parts.npy")
    assert Path("parts.npy").read_bytes() == Path("whole.npy").read_bytes()


def test_steps_that_have_ended_stay_so_until_the_end_is_moved(kernport):
    text = "field u : f32[1]\nparam end = 6\nstate t = 0\nstep until t >= end { t += 1 }"
    saving = ("--checkpoint=ck", "--checkpoint-every=3")
    assert kernport.run(text, "--shape=1", "--steps=4", *saving).stdout == "t = 4\n"
    assert kernport.run(text, "--resume=ck", *saving).stdout == "t = 6\n"
    assert kernport.run(text, "--resume=ck", *saving).stdout == "t = 6\n"
    assert kernport.run(text, "--resume=ck", "--set=end=8").stdout == "t = 8\n"


def test_the_first_command_line_still_serves(drift):
    whole = drift.start(5, "--set=t=7")
    drift.start(2, "--set=t=7", "--checkpoint=ck")
    os.remove("start.npy")
    assert drift.resume(5, *START, "--set=t=7") == whole
    told = drift.call(5, "--resume=ck", *START, "--set=t=7").stderr
    assert "--in bias=start.npy is passed over" in told
    assert "--set t=7 is passed over" in told


def test_a_parameter_can_be_changed_for_good(drift):
    drift.start(2, "--checkpoint=ck")
    unchanged = drift.resume(4)
    changed = drift.resume(4, "--set=gain=0.25")
    drift.resume(2, "--set=gain=0.25", "--checkpoint=ck")
    assert drift.resume(4) == changed != unchanged


def test_only_comments_and_spacing_may_differ(drift):
    drift.start(2, "--checkpoint=ck")
    text = DRIFT.read_text()
    respaced = text.replace("; ", " # then\n\n\t").replace(" = ", "=").replace("\n", "\r\n")
    Path("other.kern").write_bytes(("\ufeff" + respaced).encode())
    assert drift.resume(3, text="other.kern") == drift.resume(3)
    Path("other.kern").write_text(text.replace("u[1, 1]", "u[1, 0]"))
    assert "'ck': it is a checkpoint of another program" in drift.refusal(text="other.kern")


def test_frames_and_their_index_go_on(kernport):
    flags = ("--out=u=a_1.vti", "--out-every=2")
    kernport.run(COUNTER, "--shape=2x3", "--steps=5", "--checkpoint=ck", *flags)
    kernport.run(COUNTER, "--resume=ck", "--steps=10", *flags)
    kernport.run(COUNTER, "--resume=ck", "--steps=8", *flags)
    frames = ElementTree.parse("a_1.pvd").getroot().findall("Collection/DataSet")
    assert [frame.get("file") for frame in frames] == [f"a_1_00000{n}.vti" for n in (2, 4, 6, 8)]


def test_no_checkpoint_passes_a_frame_that_is_missing(kernport):
    Path("u_000004.npy").mkdir()
    flags = ("--out=u=u.npy", "--out-every=2", "--checkpoint=ck", "--checkpoint-every=1")
    kernport.run(COUNTER, "--shape=2x3", "--steps=9", *flags, status=1)
    assert step_of() == 3


def test_a_long_record_is_not_written_again_and_again(drift):
    drift.start(100, "--checkpoint=ck", "--checkpoint-every=1")
    pieces = [words for words in lines_of() if words[0] == "piece" and "-record-0" in words[1]]
    assert 1 < len(pieces) <= 7
    assert int(re.search(r"\d+", pieces[0][1])[0]) < 100
    assert set(os.listdir("ck")) == named_files()
    assert drift.resume(101) == drift.start(101)


@pytest.mark.parametrize("shape", [(3, 700, 200), (1, 2, 400_000)])
def test_fields_of_many_chunks(kernport, shape):
    text = "field u : i32[3](3)"
    values = np.arange(np.prod(shape) * 3, dtype=np.int32).reshape(*shape, 3)
    np.save("in.npy", values)
    kernport.run(text, "--in=u=in.npy", "--checkpoint=ck")
    np.testing.assert_array_equal(np.load("ck/kernport-1-field-0-rank-0.npy"), values)
    kernport.run(text, "--resume=ck", "--out=u=out.npy")
    np.testing.assert_array_equal(np.load("out.npy"), values)


def test_every_type_and_extreme_scalars(kernport):
    types = [
        "f16",
        "bf16",
        "f32",
        "f64",
        "i8",
        "i16",
        "i32",
        "i64",
        "u8",
        "u16",
        "u32",
        "u64",
        "bool",
    ]
    text = "".join(f"field ρ{each} : {each}[2]\nparam p{each} : {each} = 1\n" for each in types)
    text += "array late : f32[?, extent(early, 0)]\narray early : i8[?]\narray never : f32[?]\n"
    text += "state a : f64 = 0\nstate b : f32 = 0\nstate c : i64 = 0\nstate d : f64 = 0"
    np.save("in.npy", np.eye(2, 3))
    np.save("early.npy", np.ones(3))
    inputs = ["--in=early=early.npy", "--in=late=in.npy", *(f"--in=ρ{t}=in.npy" for t in types)]
    values = ("a=5e-324", "b=-inf", f"c={-(2**63)}", "d=nan", "pi8=-128", "pf16=0.1", "pf32=-0.0")
    first = kernport.run(text, *inputs, *(f"--set={each}" for each in values), "--checkpoint=ck")
    assert kernport.run(text, "--resume=ck", "--checkpoint=again").stdout == first.stdout
    assert lines_of("again") == lines_of("ck")
    assert ["parameter", "pi8", "i8", "-128"] in lines_of()


def test_mistakes(drift):
    assert "'ck': there is no such directory" in drift.refusal()
    os.mkdir("ck")
    assert "'ck': it holds no whole checkpoint" in drift.refusal()
    drift.start(3, "--checkpoint=ck")
    assert "has the shape 6x7, not 7x6" in drift.refusal("--shape=7x6")
    assert "no field 'bais'" in drift.refusal("--in=bais=start.npy")
    assert "name a directory with --checkpoint" in drift.refusal("--checkpoint-every=2")
    assert "1 or more" in drift.refusal("--checkpoint=ck", "--checkpoint-every=0")
    assert "is empty" in drift.refusal("--checkpoint", "")
    assert "give 3 or more" in drift.call(2, "--resume=ck", status=2).stderr
    told = drift.call(2, *START, "--checkpoint=start.npy", status=1).stderr
    assert "start.npy': Not a directory" in told
