"""The format is the documented one, old checkpoints still resume, and damage is refused."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import DRIFT, HERE
from documented import (
    MANIFEST,
    arrays_of,
    cut_fields,
    lines_of,
    program_checksum,
    write_lines,
    xxh64,
)


@pytest.fixture
def old(drift):
    """Version 1, as four ranks wrote it after 5 steps."""
    shutil.copytree(HERE / "version_1", "ck")
    return drift


def test_version_1_resumes(old):
    assert old.resume(9) == old.start(9)


def test_a_checkpoint_is_as_documented(drift):
    drift.start(5, "--checkpoint=ck")
    assert lines_of()[:10] == [
        ["kernport", "checkpoint", "1"],
        ["program", program_checksum(DRIFT.read_text())],
        ["shape", "6x7"],
        ["iteration", "5"],
        ["initialised", "1"],
        ["ended", "0"],
        ["parameter", "gain", "f64", "0.4"],
        ["parameter", "seed", "u64", str(2**64 - 3)],
        ["state", "t", "f64", "0.5"],
        ["state", "left", "i32", "-6"],
    ]
    assert [words[1] for words in lines_of() if words[0] == "reduction"] == ["highest"]
    for _, file, _, size, checksum in (words for words in lines_of() if words[0] == "piece"):
        data = Path("ck", file).read_bytes()
        assert (len(data), xxh64(data)) == (int(size), checksum)

    drift.call(5, "--resume=ck")
    arrays = arrays_of()
    assert set(arrays) == {"u", "next", "trail", "bias", "highest", "clock"}
    np.testing.assert_array_equal(arrays["u"], -np.load("u.npy"))
    np.testing.assert_array_equal(arrays["trail"], np.load("trail.npy").view(np.uint32) >> 16)
    np.testing.assert_array_equal(arrays["clock"], np.load("clock.npy"))


@pytest.mark.parametrize("parts", [(1, 3), (4, 2), (2, 2, 2)])
def test_any_pieces_will_do(old, parts):
    expected = old.resume(7)
    cut_fields(parts)
    assert old.resume(7) == expected


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit % (8 * len(data))).to_bytes(
        len(data), "little"
    )


DAMAGE = {
    "missing": None,
    "empty": lambda data: b"",
    "truncated": lambda data: data[:-1],
    "extended": lambda data: data + b"\n",
    "first bit": lambda data: flipped(data, 0),
    "last bit": lambda data: flipped(data, -1),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damage_is_refused_with_the_name_of_the_file(old, damage):
    one_of_each = {name.partition("-rank")[0]: name for name in sorted(os.listdir("ck"))}
    for name in one_of_each.values():
        file = Path("ck", name)
        data = file.read_bytes()
        file.unlink()
        if damage:
            file.write_bytes(damage(data))
        assert f"'{name}'" in old.refusal()
        file.write_bytes(data)
    assert not Path("u.npy").exists()


def test_a_later_version_is_refused(old):
    write_lines([["kernport", "checkpoint", "2"], *lines_of()[1:]])
    assert f"'{MANIFEST}' has version 2, and this kernport reads none after 1" in old.refusal()


@pytest.mark.parametrize(
    ("key", "column", "word"),
    [
        ("shape", 1, "1x1x1x1x1"),
        ("iteration", 1, "-1"),
        ("parameter", 1, "other"),
        ("state", 2, "f128"),
        ("field", 2, "i32"),
        ("field", 3, "6x8"),
        ("piece", 1, "../start.npy"),
        ("piece", 2, "0:7,0:7"),
        ("piece", 2, "0:1"),
        ("piece", 3, "3"),
        ("piece", 3, str(2**63)),
        ("record", 3, str(2**62)),
    ],
)
def test_nonsense_is_refused_even_with_a_right_checksum(old, key, column, word):
    lines = lines_of()
    next(words for words in lines if words[0] == key)[column] = word
    write_lines(lines)
    assert f"'{MANIFEST}' is damaged" in old.refusal()
