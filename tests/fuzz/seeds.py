"""Writes the first inputs and the dictionary of each target: seeds.py DIRECTORY."""

import re
import struct
import sys
from itertools import cycle
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).resolve().parents[2]
CHECKPOINT = ROOT / "tests/checkpoint/version_1"

TYPES = ["f16", "bf16", "f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "bool"]
LIMITS = [str(2**bits + more) for bits in (8, 16, 31, 32, 63, 64) for more in (-1, 0)]
SCHEDULES = [
    "lanes=4,tile=4x2,group=4x32,resident=2,prefetch=256,stream=1,split=1",
    "fuse=2",
    "fuse=4,fused.lanes=2,fused.group=24x16,fused.tile=2x3,fused.march=64",
]


def texts(*patterns):
    paths = (path for pattern in patterns for path in sorted(ROOT.glob(pattern)))
    return [path.read_text(encoding="utf-8") for path in paths]


def found(expression, *patterns):
    return [match for text in texts(*patterns) for match in re.findall(expression, text)]


def language():
    programs = texts("examples/*.kern", "tests/checkpoint/*.kern", "tests/codegen/golden/*.kern")
    programs += found(r"(?ms)^```kern\n(.*?)^```", "README.md", "docs/**/*.md")
    quoted = found(r'(?s)(f?)"""(.*?)"""', "tests/features/test_*.py")
    programs += [dedent(text) for is_template, text in quoted if not is_template and "]\n" in text]
    # Every short string in the front end: keywords, signs, and the names of what is built in.
    words = found(r'"([\w<>=!*/+-]{2,20})"', "core/codegen/language/**/*.?pp", "core/codegen/ir/*")
    return programs, [*words, *TYPES, *LIMITS, "1e308", "1e-320", "0x", "\r\n", "π", "\ufeff"]


def generator():
    programs, words = language()
    turns = cycle(["", *SCHEDULES])
    return [f"# {next(turns)}\n{text}" for text in programs], words + schedule()[1]


def npy_file(version, dtype, fortran_order):
    header = f"{{'descr': '{dtype}', 'fortran_order': {fortran_order}, 'shape': (2, 1), }}\n"
    start = struct.pack("<BBH" if version == 1 else "<BBI", version, 0, len(header))
    return b"\x93NUMPY" + start + header.encode() + b"\2".rjust(2 * int(dtype[2:]), b"\0")


def npy():
    dtypes = ["|b1", "|i1", ">i2", "<i4", ">i8", "|u1", "<u2", ">u4", "<u8", "<f2", ">f8", "<f16"]
    files = [path.read_bytes() for path in sorted(CHECKPOINT.glob("*.npy"))]
    files += [npy_file(1 + at % 3, dtype, at % 2 == 0) for at, dtype in enumerate(dtypes)]
    return files, [*dtypes, *LIMITS, "'descr'", "'fortran_order'", "'shape'", "True", "False"]


def checkpoint():
    whole = (CHECKPOINT / "kernport-checkpoint.txt").read_text(encoding="utf-8")
    lines = whole.splitlines(keepends=True)
    # The target adds the checksum. Short manifests keep more of the mutations in one line.
    tables = re.findall(r"(?m)^(?:field|record) .*\n(?:piece .*\n)?", whole)
    bodies = ["".join(lines[:6]) + rest for rest in [*lines[6:11], *tables]]
    return [whole, "".join(lines[:-1]), *bodies], [*TYPES, *LIMITS, "nan", "-inf", "1e308", "-0"]


def cache():
    rest = "cpu\0x86-64\0name\0binary"
    return [rest, f"kernport kernel/2\n{'0' * 32}{rest}"], ["\0"]


def schedule():
    return SCHEDULES, [*re.findall(r"[\w.]+=", ",".join(SCHEDULES)), *LIMITS]


def main(directory):
    for target in (language, generator, npy, checkpoint, cache, schedule):
        seeds, words = target()
        folder = directory / target.__name__
        folder.mkdir(parents=True)
        for at, seed in enumerate(seeds):
            (folder / str(at)).write_bytes(seed.encode() if isinstance(seed, str) else seed)
        escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in sorted({*words}))
        folder.with_suffix(".dict").write_text("".join(f'"{word}"\n' for word in escaped))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
