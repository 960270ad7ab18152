"""Reads and writes checkpoints as docs/checkpoints.md describes them, with no code of kernport."""

import itertools
import os
import re
import struct
from pathlib import Path

import numpy as np

MANIFEST = "kernport-checkpoint.txt"
MASK = 2**64 - 1
P1, P2, P3 = 0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9
P4, P5 = 0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5


def turned(value, bits):
    value &= MASK
    return (value << bits | value >> (64 - bits)) & MASK


def mixed(total, lane):
    return turned(total + lane * P2, 31) * P1 & MASK


def xxh64(data):
    total, size = P5, len(data)
    if size >= 32:
        sums = [P1 + P2, P2, 0, -P1]
        for lanes in struct.iter_unpack("<4Q", data[: size // 32 * 32]):
            sums = list(map(mixed, sums, lanes))
        total = sum(map(turned, sums, (1, 7, 12, 18)))
        for part in sums:
            total = (total ^ mixed(0, part)) * P1 + P4
    total += size
    rest = data[size // 32 * 32 :]
    for (lane,) in struct.iter_unpack("<Q", rest[: len(rest) // 8 * 8]):
        total = turned(total ^ mixed(0, lane), 27) * P1 + P4
    if size & 4:
        total = turned(total ^ struct.unpack_from("<I", data, size // 8 * 8)[0] * P1, 23) * P2 + P3
    for byte in data[size // 4 * 4 :]:
        total = turned(total ^ byte * P5, 11) * P1
    for shift, factor in ((33, P2), (29, P3), (32, 1)):
        total &= MASK
        total = (total ^ total >> shift) * factor
    return f"{total & MASK:016x}"


def program_checksum(text):
    token = r"[\d.]+|\w+|\*\*|//|<<|>>|[-+*/<>=!]=|[^\s;]"
    return xxh64(
        "".join(f"{each} " for each in re.findall(token, re.sub("#.*", "", text))).encode()
    )


def lines_of(directory="ck"):
    return [line.split() for line in Path(directory, MANIFEST).read_text().splitlines()[:-1]]


def write_lines(lines, directory="ck"):
    body = "".join(" ".join(words) + "\n" for words in lines)
    Path(directory, MANIFEST).write_text(f"{body}checksum {xxh64(body.encode())}\n")


def step_of(directory="ck"):
    return next(int(words[1]) for words in lines_of(directory) if words[0] == "iteration")


def named_files(directory="ck"):
    return {MANIFEST, *(words[1] for words in lines_of(directory) if words[0] == "piece")}


def slices_of(box):
    return tuple(slice(*map(int, interval.split(":"))) for interval in box.split(","))


def arrays_of(directory="ck"):
    """The fields and records that have pieces, by name."""
    arrays = {}
    for key, *words in lines_of(directory):
        if key in ("field", "record"):
            name, shape = words[0], [int(extent) for extent in words[2].split("x")]
        elif key == "piece":
            part = np.load(Path(directory, words[0]))
            arrays.setdefault(name, np.zeros(shape, part.dtype))[slices_of(words[1])] = part
    return arrays


def cut_fields(parts):
    """Writes the fields of ck again, in so many pieces along each axis."""
    arrays, lines, numbers = arrays_of(), [], itertools.count()
    for words in lines_of():
        if words[0] == "piece" and "-field-" in words[1]:
            os.remove(f"ck/{words[1]}")
            continue
        lines.append(words)
        if words[0] != "field" or words[1] not in arrays:
            continue
        array = arrays[words[1]]
        ends = [
            sorted({extent * part // count for part in range(count + 1)})
            for extent, count in zip(array.shape, [*parts, 1], strict=False)
        ]
        for intervals in itertools.product(*map(itertools.pairwise, ends)):
            box = ",".join(f"{start}:{stop}" for start, stop in intervals)
            file = Path(f"ck/kernport-7-field-0-rank-{next(numbers)}.npy")
            np.save(file, array[slices_of(box)].copy())
            checksum = xxh64(file.read_bytes())
            lines.append(["piece", file.name, box, str(file.stat().st_size), checksum])
    write_lines(lines)
