"""What kernport.ndimage does with unusual arrays and arguments."""

import inspect
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import kernport as kp
from kernport import ndimage
from kernport.ndimage import _folds

reference = pytest.importorskip("scipy.ndimage")

SLOPE = [1.0, 2.0, -4.0]


def noise(*shape, dtype="f4"):
    return np.random.default_rng(shape).uniform(0, 100, shape).astype(dtype)


def check(name, *arguments, **named):
    actual = getattr(ndimage, name)(*arguments, **named)
    assert_array_equal(actual, getattr(reference, name)(*arguments, **named), strict=True)


@pytest.mark.parametrize("name", ndimage.__all__)
def test_signatures_are_scipys(name):
    ours, theirs = (
        [(p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()]
        for function in (getattr(ndimage, name), getattr(reference, name))
    )
    assert ours == theirs


def test_it_needs_only_numpy():
    script = """
import sys
sys.modules.update(dict.fromkeys(["scipy", "cupyx", "ml_dtypes"]))
from kernport import ndimage
print(ndimage.correlate1d([1.0, 2.0, 4.0], [1, 2, -4]), {"cupy", "torch", "jax"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[ -5. -11.  -6.] set()\n", done.stderr


def test_a_new_sigma_or_cval_needs_no_new_kernel():
    cells = noise(40)
    check("gaussian_filter", cells, 1.0, mode="constant")
    made = _folds._unrolled.cache_info().misses
    check("gaussian_filter", cells, 1.1, mode="constant", cval=3)
    assert _folds._unrolled.cache_info().misses == made


def test_a_sum_in_passes_keeps_its_order(device):
    check("gaussian_filter", noise(300), 13, mode="constant", cval=0.3)
    if device.backend != "opencl":  # PoCL compiles slowly
        check("correlate", noise(9, 30), noise(9, 10, dtype="f8"), mode="mirror")
        check("uniform_filter1d", (255 * noise(300)).astype("u1"), 90)


def test_large_windows_share_one_kernel():
    cells = noise(40)
    check("gaussian_filter", cells, 60)
    made = _folds._looped.cache_info().misses
    check("gaussian_filter", cells, 700)
    assert _folds._looped.cache_info().misses == made


def test_output_may_be_or_overlap_the_input(device):
    for place in (np.copy, kp.array):
        for read, written in [(np.s_[:], np.s_[:]), (np.s_[:-8], np.s_[8:])]:
            expected = noise(48)
            cells = place(expected)
            expected[written] = reference.correlate1d(expected[read], SLOPE)
            output = cells[written]
            assert ndimage.correlate1d(cells[read], SLOPE, output=output) is output
            assert_array_equal(cells, expected)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("sobel", {}),
        ("binary_dilation", {"iterations": 2}),
        ("map_coordinates", {"coordinates": noise(2, 6, 9) / 20, "order": 1}),
    ],
)
def test_in_place(name, arguments):
    cells = noise(6, 9) * (noise(6, 9) > 90)
    expected = getattr(reference, name)(cells, **arguments)
    getattr(ndimage, name)(cells, output=cells, **arguments)
    assert_array_equal(cells, expected)


def test_a_strided_output_keeps_its_gaps():
    cells, room = noise(20), np.zeros(40, "f4")
    ndimage.correlate1d(cells, SLOPE, output=room[::-2])
    assert_array_equal(room[::-2], reference.correlate1d(cells, SLOPE))
    assert not room[::2].any()


def test_inputs_may_be_broadcast_or_have_the_other_byte_order():
    check("correlate1d", np.broadcast_to(np.float32(3), 20), SLOPE)
    check("correlate1d", noise(20, dtype=">f4"), SLOPE)


def test_half_precision_rounds_once():
    cells = noise(20, dtype="f2")
    expected = reference.correlate1d(cells.astype("f8"), SLOPE).astype("f2")
    assert_array_equal(ndimage.correlate1d(cells, SLOPE), expected, strict=True)


def test_an_array_of_ours_gives_one_on_its_device(device):
    cells = noise(48)
    result = ndimage.correlate1d(kp.array(cells), kp.array(SLOPE))
    assert (type(result), result.device) == (kp.Array, device)
    assert_array_equal(result.numpy(), reference.correlate1d(cells, SLOPE))


def test_empty_arrays_give_empty_results():
    cells = np.empty((0, 3), "i2")
    check("gaussian_filter", cells, 1)
    check("median_filter", cells, 3, output=float)
    check("binary_erosion", cells)
    check("zoom", cells, 2, order=1)
    check("map_coordinates", noise(3), np.empty((1, 0)), order=0)


def test_an_array_of_no_axes():
    check("gaussian_filter", np.array(2.5), 1)
    check("laplace", np.array(2.5), output=np.int8)
    check("correlate", np.array(2.5), 3)


def test_weights_of_zero_are_not_read():
    cells = np.array([1, np.nan, 2, np.inf])
    check("correlate", cells, [0, 0, 0])
    check("correlate", cells, [0, 1, 0])


def test_a_window_may_be_far_larger_than_the_array():
    cells, weights = noise(2).round(), np.arange(101.0)
    expected = np.correlate(np.pad(cells, 50, "symmetric"), weights)
    assert_array_equal(ndimage.correlate(cells, weights), expected)


def test_a_large_structure_grows_within_its_mask_until_nothing_changes():
    seeds, mask = noise(30, 40) > 99.5, noise(40, 30).T > 60
    check("binary_dilation", seeds, np.ones((9, 11)), 0, mask)


def test_a_median_of_many_cells():
    check("median_filter", noise(12, 20).round(-1), (8, 9))


def test_a_median_along_one_axis_keeps_to_its_footprint():
    result = ndimage.median_filter(np.array([1.0, 9, 2, 9, 3]), footprint=[1, 0, 1, 0, 1])
    assert result[2] == 2


def test_nan_spreads_over_the_windows_that_hold_it():
    cells = noise(12, 20)
    cells[5, 7] = np.nan
    for function, size in [
        (ndimage.median_filter, (1, 3)),
        (ndimage.median_filter, (8, 9)),
        (ndimage.minimum_filter, (1, 3)),
        (ndimage.uniform_filter, (1, 3)),
    ]:
        spoiled = reference.maximum_filter(np.isnan(cells), size)
        assert_array_equal(np.isnan(function(cells, size)), spoiled)


def test_a_place_that_is_not_finite_gives_cval():
    places = [[np.nan, np.inf, -np.inf, 1e300]]
    result = ndimage.map_coordinates([1.0, 2.0], places, order=1, mode="nearest", cval=9)
    assert_array_equal(result[:3], 9)
    assert result[3] == pytest.approx(2)


def test_axes_that_are_left_alone_merge():
    cells = noise(2, 3, 2, 4, 2, 3, 5)
    check("correlate1d", cells, SLOPE, 3)
    check("correlate1d", cells[0, 0].T, SLOPE, 2)
    check("shift", cells, [0, 0, 0, 0.5, 0, 0, 0], order=1)
    output = np.empty(cells.shape, "f4", order="F")
    ndimage.correlate1d(cells, SLOPE, 3, output)
    assert_array_equal(output, reference.correlate1d(cells, SLOPE, 3))


IMAGE = noise(4, 5)
BOX = np.ones((3, 3))


@pytest.mark.parametrize(
    ("culprit", "call"),
    [
        ("order", lambda: ndimage.shift(IMAGE, 1)),
        ("order", lambda: ndimage.zoom(IMAGE, 1)),
        ("order", lambda: ndimage.map_coordinates(IMAGE, [[0], [0]], order=2)),
        ("input", lambda: ndimage.laplace(IMAGE * 1j)),
        ("input", lambda: ndimage.laplace(np.ones((2,) * 5))),
        ("weights", lambda: ndimage.convolve(IMAGE, BOX * 1j)),
        ("cval", lambda: ndimage.sobel(IMAGE, cval=1j)),
        ("output", lambda: ndimage.sobel(IMAGE, output=complex)),
        ("output", lambda: ndimage.binary_erosion(IMAGE, output=np.uint8)),
        ("mode", lambda: ndimage.correlate(IMAGE, BOX, mode=["wrap", "mirror"])),
        ("size", lambda: ndimage.median_filter(IMAGE, 5, BOX)),
        ("size", lambda: ndimage.grey_erosion(IMAGE, 5, structure=BOX)),
    ],
)
def test_what_is_unsupported_is_named(culprit, call):
    with pytest.raises(kp.UnsupportedError, match=f"'{culprit}'"):
        call()


@pytest.mark.parametrize(
    ("culprit", "call"),
    [
        ("mode", lambda: ndimage.laplace(IMAGE, mode="nearest\nkernel k {}")),
        ("mode", lambda: ndimage.laplace(IMAGE, mode=["wrap"])),
        ("mode", lambda: ndimage.zoom(IMAGE, 2, order=1, mode="edge")),
        ("axis", lambda: ndimage.sobel(IMAGE, 2)),
        ("axes", lambda: ndimage.laplace(IMAGE, axes=(1, -1))),
        ("origin", lambda: ndimage.correlate(IMAGE, BOX, origin=2)),
        ("origin", lambda: ndimage.convolve1d(IMAGE, [1, 1], origin=1)),
        ("weights", lambda: ndimage.correlate(IMAGE, SLOPE)),
        ("weights", lambda: ndimage.correlate1d(IMAGE, [])),
        ("sigma", lambda: ndimage.gaussian_filter(IMAGE, np.nan)),
        ("radius", lambda: ndimage.gaussian_filter(IMAGE, 1, radius=-1)),
        ("size", lambda: ndimage.uniform_filter1d(IMAGE, 0)),
        ("size", lambda: ndimage.maximum_filter(IMAGE)),
        ("footprint", lambda: ndimage.minimum_filter(IMAGE, footprint=0 * BOX)),
        ("structure", lambda: ndimage.grey_dilation(IMAGE, footprint=BOX, structure=[[1]])),
        ("mask", lambda: ndimage.binary_dilation(IMAGE, mask=BOX)),
        ("coordinates", lambda: ndimage.map_coordinates(IMAGE, BOX, order=0)),
        ("shift", lambda: ndimage.shift(IMAGE, np.inf, order=0)),
        ("zoom", lambda: ndimage.zoom(IMAGE, -1, order=0)),
        ("output", lambda: ndimage.laplace(IMAGE, BOX)),
        ("output", lambda: ndimage.laplace(IMAGE, np.broadcast_to(0.0, IMAGE.shape))),
    ],
)
def test_a_mistake_is_named(culprit, call):
    with pytest.raises(kp.BadInputError, match=f"'{culprit}'"):
        call()
