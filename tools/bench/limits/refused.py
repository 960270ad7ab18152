"""Input past each limit, and files that claim far more than they hold."""

import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass

from limits.cost import MIB
from limits.growing import GROWING, HEAD, each, stencil, updates

TEBIBYTE = 1 << 40
OPERATIONS = "4 million operations"


@dataclass(frozen=True)
class Refused:
    """The `call` reads the `file`, and its message must hold the `cause`."""

    cause: str
    content: Callable[[], str | bytes]
    file: str = "input.kern"
    call: str = "emit input.kern --backend cpu"
    length: int = 0  # to which a hole extends the file


def filled(piece: str) -> str:
    """As many as the text may hold."""
    return piece * ((16 * MIB - 1000) // len(piece))


def after_a_long_sum(ending: str) -> str:
    return stencil("v = " + "u+" * 100_000 + ending)


def doubling(first: str, next_one: str, use: str) -> str:
    return f"{HEAD}{first}\n{each(60, next_one)}\n{use}"


def grown(name: str, size: int) -> Refused:
    return Refused(OPERATIONS, lambda: GROWING[name].text(size))


def loaded(cause: str, file: str, content: Callable[[], bytes]) -> Refused:
    return Refused(cause, content, file, f"run small.kern --in u={file}")


def endless(cause: str, call: str) -> Refused:
    return Refused(cause, str, call=call)


def resumed(cause: str, length: int = 0) -> Refused:
    manifest = "kernport checkpoint 1\nshape 1000000x1000000\n"
    call = "run small.kern --resume ."
    return Refused(cause, lambda: manifest, "kernport-checkpoint.txt", call, length)


def npy(shape: tuple[int, ...]) -> bytes:
    header = repr({"descr": "<f4", "fortran_order": False, "shape": shape}).encode()
    return b"\x93NUMPY\2\0" + struct.pack("<I", len(header)) + header + bytes(64)


def chunk(body: bytes) -> bytes:
    return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


def png(
    width: int, height: int, interlaced: bool = False, first: bytes = b"", mask: bool = False
) -> bytes:
    depth, kind = (1, 0) if mask else (16, 6)
    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlaced))
    pixels = chunk(b"IDAT" + zlib.compress(bytes(64)))
    return b"\x89PNG\r\n\x1a\n" + header + first + pixels + chunk(b"IEND")


SMALL = stencil("v = u")
REFUSED = {
    "text": Refused("16 MiB", lambda: " " * (16 * MIB + 1)),
    "text of terabytes": Refused("16 MiB", str, length=TEBIBYTE),
    "text from /dev/zero": endless("16 MiB", "emit /dev/zero --backend cpu"),
    "text from standard input": endless("16 MiB", "emit - --backend cpu"),
    "binary from /dev/zero": endless("too large", "run small.kern --shape 4x4 --binary /dev/zero"),
    "parentheses": Refused("256 deep", lambda: stencil("v = " + filled("("))),
    "brackets after a long list": Refused("256 deep", lambda: filled("u,") + "[" * 257),
    "braces": Refused("256 deep", lambda: stencil("if u {" * 2 * MIB + "}" * 2 * MIB)),
    "calls": Refused(
        "256 deep",
        lambda: stencil(
            "v = f9999(u)", "function f0(x) = x\n" + each(9999, "function f{j}(x) = f{i}(x)")
        ),
    ),
    "offset": Refused("1024", lambda: after_a_long_sum("u[0,1025]")),
    "offsets that add up": Refused(
        "1024", lambda: stencil(f"let a0 = u\n{each(1025, 'let a{j} = a{i}[0,1] * u')}\nv = a1025")
    ),
    "literal": Refused("8192 bits", lambda: stencil("v = " + filled("7"))),
    "components": Refused("65536", lambda: stencil("v = sum(range(10 ** 9))")),
    "terms": Refused(OPERATIONS, lambda: stencil("v = " + filled("u+") + "u")),
    "signs": Refused(OPERATIONS, lambda: stencil("v = " + filled("-") + "u")),
    "statements": Refused(OPERATIONS, lambda: stencil(filled("v+=u*u;"))),
    "literal terms": Refused(OPERATIONS, lambda: stencil("v = " + filled("1.5+") + "u")),
    "rounds": Refused("too many rounds", lambda: GROWING["unrolled rounds"].text(10**12)),
    "unrolled rounds": grown("unrolled rounds", 250_000),
    "nested loops": Refused(
        OPERATIONS,
        lambda: updates(1, "for i in range(9999) {{ for j in range(9999) {{ s = s * u + j }} }}"),
    ),
    "long rounds": Refused(
        OPERATIONS, lambda: updates(1, "for i in range(99999) {{ s = s" + " * u" * 100 + " }}")
    ),
    "conditions in a loop": Refused(
        OPERATIONS, lambda: updates(1, "for i in range(249999) {{ if s > i {{ s = s * u }} }}")
    ),
    "random draws": Refused(
        OPERATIONS, lambda: updates(1, "for i in range(249999) {{ s += normal(i) }}")
    ),
    "nested calls": grown("nested calls", 100_000),
    "calls that double": Refused(
        OPERATIONS,
        lambda: doubling(
            "function f0(x) = x * x", "function f{j}(x) = f{i}(f{i}(x))", "kernel k { v = f60(u) }"
        ),
    ),
    "blocks that double": Refused(
        OPERATIONS,
        lambda: doubling(
            "kernel k { v = u }; block b0 { k }", "block b{j} {{ b{i}; b{i} }}", "step { b60 }"
        ),
    ),
    "offsets that spread": Refused(
        OPERATIONS,
        lambda: stencil(f"let a0 = u\n{each(500, 'let a{j} = a{i}[0,1] + a{i}[1,0]')}\nv = a500"),
    ),
    "vector sums": Refused(
        OPERATIONS, lambda: stencil("let w = u * range(65536)\nv = sum(w" + " + w" * 99 + ")")
    ),
    "matrix product": Refused(
        OPERATIONS,
        lambda: stencil("let m = outer(u * range(256), u + range(256))\nv = sum(m @ m)"),
    ),
    "copies of a kernel": Refused(
        OPERATIONS,
        lambda: stencil(
            "v = c" + " + u" * 10_000, "const c = 0; init {" + each(999, "k(c = {i})") + "}"
        ),
    ),
    ".npy of terabytes": loaded("TiB", "input.npy", lambda: npy((2**20, 2**20))),
    ".npy of gigabytes": loaded("truncated", "input.npy", lambda: npy((2**15, 2**14))),
    ".npy header of gigabytes": loaded(
        "truncated", "input.npy", lambda: b"\x93NUMPY\2\0\xff\xff\xff\xff{"
    ),
    ".npy of a million axes": loaded("header", "input.npy", lambda: npy((1,) * 10**6)),
    ".npy from /dev/zero": endless("not a regular file", "run small.kern --in u=/dev/zero"),
    ".png of terabytes": loaded("truncated", "input.png", lambda: png(10**6, 10**6)),
    ".png of gigabytes": loaded("truncated", "input.png", lambda: png(2**15, 2**14)),
    ".png, interlaced": loaded("truncated", "input.png", lambda: png(2**14, 2**14, True)),
    ".png of one bit, cut short": loaded(
        "PNG", "input.png", lambda: png(14000, 14000, True, chunk(b"tEXt" + bytes(25000)), True)
    ),
    ".png of one long row": loaded("PNG", "input.png", lambda: png(2**31 - 1, 1)),
    ".png comment of gigabytes": loaded(
        "truncated", "input.png", lambda: png(1, 1, first=b"\x7f\xff\xff\xfftEXt")
    ),
    "checkpoint of terabytes": resumed("damaged"),
    "manifest of terabytes": resumed("too large", TEBIBYTE),
}
