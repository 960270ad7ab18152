"""Masks and fields that are read from pictures."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

# The first column and row of each pass, and its steps across and down.
ADAM_7 = [
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
]
GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6


def write_png(samples, kind, depth=8, interlaced=False, **chunks):
    """Pillow writes neither interlaced pictures nor every depth."""
    samples = np.asarray(samples)
    data = b""
    for x, y, across, down in ADAM_7 if interlaced else [(0, 0, 1, 1)]:
        for row in samples[y::down, x::across]:
            bits = row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1
            data += b"\0" + np.packbits(bits).tobytes() if row.size else b""
    height, width = samples.shape[:2]
    header = struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlaced)
    with open("in.png", "wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        for name, body in {
            "IHDR": header,
            **chunks,
            "IDAT": zlib.compress(data),
            "IEND": b"",
        }.items():
            chunk = name.encode() + bytes(body)
            file.write(struct.pack(">I", len(body)) + chunk + struct.pack(">I", zlib.crc32(chunk)))


def load(kernport, *fields):
    """The picture in a field of each of these types."""
    text = "\n".join(f"field u{n} : {field}" for n, field in enumerate(fields))
    flags = [
        flag for n in range(len(fields)) for flag in (f"--in=u{n}=in.png", f"--out=u{n}={n}.npy")
    ]
    kernport.run(text, *flags)
    return [np.load(f"{n}.npy").tolist() for n in range(len(fields))]


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("depth", [1, 2, 4, 8, 16])
def test_grey_gives_its_level_its_share_of_white_or_whether_it_is_not_black(
    kernport, depth, interlaced
):
    levels = np.random.default_rng(depth).integers(0, 2**depth, (11, 13))
    levels[0, :2] = 0, 1
    write_png(levels, GREY, depth, interlaced)
    expected = [levels, levels / (2**depth - 1), levels != 0]
    assert load(kernport, "u16[2]", "f64[2]", "bool[2]") == [each.tolist() for each in expected]


@pytest.mark.parametrize("depth", [8, 16])
def test_colours_give_components(kernport, depth):
    samples = np.random.default_rng(depth).integers(0, 2**depth, (5, 3, 4))
    write_png(samples, RGBA, depth, interlaced=True)
    shares = samples[..., :3] / (2**depth - 1)
    assert load(kernport, "i32[2](4)", "f64[2](3)") == [samples.tolist(), shares.tolist()]


def test_one_number_for_a_colour_is_its_brightness(kernport):
    write_png([[[255, 0, 0], [0, 255, 0], [0, 0, 1], [0, 0, 0], [77, 77, 77]]], RGB)
    levels, shares, mask = load(kernport, "u8[2]", "f64[2]", "bool[2]")
    assert levels == [[76, 150, 0, 0, 77]]
    assert shares == [[0.299, 0.587, 114 / 255000, 0, 77 / 255]]
    assert mask == [[True, True, True, False, True]]


def test_what_is_transparent_is_black_except_to_integers(kernport):
    write_png([[[255, 255], [255, 51], [255, 0]]], GREY_ALPHA)
    expected = [[[255, 255, 255]], [[1, 0.2, 0]], [[True, True, False]]]
    assert load(kernport, "u8[2]", "f64[2]", "bool[2]") == expected


def test_a_palette_gives_integers_its_indices_and_all_else_its_colours(kernport):
    write_png([[0, 1, 2]], PALETTE, 2, PLTE=[255] * 3 + [0] * 3 + [9, 8, 7], tRNS=[255, 255, 0])
    indices, mask, colours = load(kernport, "i8[2]", "bool[2]", "u8[2](4)")
    assert (indices, mask) == ([[0, 1, 2]], [[True, False, False]])
    assert colours == [[[255, 255, 255, 255], [0, 0, 0, 255], [9, 8, 7, 0]]]


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA"])
def test_a_mask_is_the_same_however_pillow_saves_it(kernport, mode):
    mask = np.random.default_rng(3).random((300, 1001)) < 0.5
    Image.fromarray(mask).convert("L").convert(mode).save("in.png")
    assert load(kernport, "bool[2]") == [mask.tolist()]


@pytest.mark.parametrize("kind", ["JPEG", "BMP", "GIF", "TIFF"])
def test_another_kind_of_picture_is_named_whatever_its_extension(kernport, kind):
    Image.new("L", (3, 2)).save("in.png", kind)
    done = kernport.run("field u : u8[2]", "--in=u=in.png", status=2)
    assert f"it is a {kind} picture; convert it to PNG" in done.stderr


def test_a_picture_needs_no_extension(kernport):
    Image.new("L", (2, 1), 7).save("mask", "PNG")
    kernport.run("field u : u8[2]", "--in=u=mask", "--out=u=u.npy")
    assert np.load("u.npy").tolist() == [[7, 7]]


def test_a_picture_gives_an_array_its_shape(kernport):
    write_png([[1, 2, 3]], GREY)
    text = "field u : f32[1]\narray a : u8[?, ?]"
    kernport.run(text, "--shape=4", "--in=a=in.png", "--out=a=a.npy")
    assert np.load("a.npy").tolist() == [[1, 2, 3]]


def test_a_black_drawing_on_a_transparent_ground_gets_a_warning(kernport):
    write_png([[[0, 255], [0, 0]]], GREY_ALPHA)
    done = kernport.run("field solid : bool[2]", "--in=solid=in.png")
    assert "the mask 'in.png' is false everywhere" in done.stderr


@pytest.mark.parametrize(
    ("levels", "warning"),
    [
        ([0, 3, 1, 254], "the mask 'in.png' is true in 2 nearly black pixels"),  # from a JPEG
        ([30, 215], "the mask 'in.png' is true everywhere"),  # a plot
        ([0, 1, 2], None),  # labels
        ([0, 29, 255], None),  # blue and white
    ],
)
def test_a_mask_whose_black_is_not_quite_black_gets_a_warning(kernport, levels, warning):
    write_png([levels], GREY)
    said = kernport.run("field solid : bool[2]", "--in=solid=in.png").stderr
    assert warning in said if warning else "mask" not in said


@pytest.mark.parametrize(
    ("field", "flags", "message"),
    [
        ("i8[2]", [], "it has the level 200 at (1, 0), which i8 cannot hold"),
        ("u8[3]", [], "its shape is (2, 3), but field 'u' has 3 axes"),
        ("u8[2]", ["--shape=3x2"], "its shape is (2, 3), but field 'u' has the shape (3, 2)"),
        ("u8[2](2)", [], "1 component (grey), 3 (RGB) or 4 (RGBA), not 2"),
    ],
)
def test_a_picture_that_does_not_suit_the_field_is_refused(kernport, field, flags, message):
    write_png([[0, 1, 2], [200, 4, 5]], GREY)
    done = kernport.run(f"field u : {field}", "--in=u=in.png", *flags, status=2)
    assert "cannot load 'in.png': " in done.stderr
    assert message in done.stderr


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda png: png[:-30], "it is truncated"),
        (lambda png: png[:-12], "it is truncated"),
        (lambda png: png[:18] + b"\1" + png[19:], "CRC error"),
        (lambda png: b"<htm" + png[4:], "Not a PNG file"),
    ],
)
def test_a_damaged_picture_is_refused(kernport, damage, cause):
    write_png(np.arange(60).reshape(6, 10), GREY)
    Path("in.png").write_bytes(damage(Path("in.png").read_bytes()))
    done = kernport.run("field u : u8[2]", "--in=u=in.png", status=2)
    assert "it is not a valid PNG" in done.stderr
    assert cause in done.stderr


def test_a_header_that_claims_terabytes_is_not_believed(kernport):
    header = struct.pack(">IIBBBBB", 10**6, 10**6, 8, GREY, 0, 0, True)
    write_png([[0]], GREY, IHDR=header)
    done = kernport.run("field u : u8[2]", "--in=u=in.png", status=2)
    assert "claims more pixels than it holds" in done.stderr


def test_the_best_compression_is_believed(kernport):
    Image.new("L", (4000, 4000)).save("in.png", compress_level=9)
    kernport.run("field u : u8[2]", "--in=u=in.png")
