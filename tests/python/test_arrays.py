"""Arrays behave as NumPy's, and share memory with them."""

import gc
import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import kernport as kp

DTYPES = ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "?"]
CUBE = np.arange(60, dtype="i4").reshape(3, 4, 5)


def test_every_dtype_goes_there_and_back(device):
    for dtype in DTYPES:
        cells = (CUBE % 7).astype(dtype)
        ours = kp.array(cells)
        assert (ours.device, ours.dtype, ours.strides) == (device, cells.dtype, cells.strides)
        assert_array_equal(ours.numpy(), cells, strict=True)


def test_views_are_numpys(device):
    ours = kp.array(CUBE)
    for key in [
        1,
        -1,
        np.s_[::-1],
        np.s_[1:, ::-2, 3],
        np.s_[..., None, 1:4],
        np.s_[2:1],
        (1, 2, 3),
    ]:
        assert_array_equal(ours[key].numpy(), CUBE[key], strict=True)
    assert_array_equal(ours.T.numpy(), CUBE.T)
    assert_array_equal(ours.transpose(-1, 0, 1).copy().numpy(), CUBE.transpose(2, 0, 1))
    assert_array_equal(ours[1].reshape((2, -1)).numpy(), CUBE[1].reshape(2, 10))


def test_assignment_fills_copies_and_broadcasts(device):
    ours, wanted = kp.array(CUBE), CUBE.copy()
    for cells in (ours, wanted):
        cells[0] = -1
        cells[1] = [5, 4, 3, 2, 1]
        cells[2, 1:] = cells[2, :-1]
    assert_array_equal(ours.numpy(), wanted)


def test_new_arrays():
    assert_array_equal(kp.zeros(3).numpy(), np.zeros(3), strict=True)
    assert_array_equal(kp.ones((2, 0), "u1").numpy(), np.ones((2, 0), "u1"), strict=True)
    assert kp.full((), 2**63, "u8").numpy() == 2**63
    noise = kp.empty(1000, np.float32)
    noise.randomise(7)
    assert 0.45 < noise.numpy().mean() < 0.55


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda: kp.zeros(-1), ValueError, "negative"),
        (lambda: kp.zeros((2**40, 2**40)), ValueError, "overflows"),
        (lambda: kp.zeros(2**50), MemoryError, "iB"),
        (lambda: kp.zeros([1] * 6), kp.UnsupportedError, "at most 5 axes"),
        (lambda: kp.zeros(1, complex), kp.UnsupportedError, "complex128"),
        (lambda: kp.full(1, 300, "u1"), ValueError, "cannot hold 300"),
        (lambda: kp.zeros(3)[3], IndexError, "index 3 is out of range"),
        (lambda: kp.zeros(3)[0, 0], IndexError, "1 axes"),
        (lambda: kp.zeros(3)[[0, 1]], IndexError, "only integers"),
        (lambda: kp.zeros((2, 3)).T.reshape(6), ValueError, "contiguous"),
        (lambda: kp.zeros(3).broadcast_to((2, 3)).fill(1), ValueError, "read-only"),
        (lambda: kp.zeros(3, "i4").__setitem__(..., [0.5] * 3), TypeError, "cast"),
        (lambda: kp.zeros(3, device="nothing"), kp.NotFoundError, "nothing"),
    ],
)
def test_mistakes_are_named(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake()


def test_numpys_memory_is_shared_in_both_directions():
    theirs = CUBE.copy()
    kp.asarray(theirs[::-1, :, 1::2]).fill(9)
    assert (theirs[:, :, 1::2] == 9).all()
    assert_array_equal(theirs[:, :, ::2], CUBE[:, :, ::2])

    ours = kp.zeros(1 << 22, "i4")
    view = np.from_dlpack(ours[::-2])
    ours.fill(4)
    assert view[0] == 4
    view[0] = 5
    assert ours.numpy()[-1] == 5
    assert np.shares_memory(np.asarray(ours), view)
    assert not np.shares_memory(np.array(ours), view)


def test_memory_that_cannot_be_shared_is_copied_unless_that_is_forbidden():
    unaligned = np.zeros(13, "u1")[1:].view("i4")
    unaligned[:] = [1, 2, 3]
    for theirs in (unaligned, np.array([1, 2, 3], ">i4")):
        assert kp.asarray(theirs).numpy().tolist() == [1, 2, 3]
        with pytest.raises(kp.UnsupportedError, match="cannot work on this memory"):
            kp.asarray(theirs, copy=False)


def test_each_side_keeps_the_others_memory_for_as_long_as_it_needs_it():
    theirs = np.ones(1 << 20)
    alive = weakref.ref(theirs)
    view = np.from_dlpack(kp.asarray(theirs)[1:])
    del theirs
    gc.collect()
    assert alive() is not None
    assert view.sum() == (1 << 20) - 1
    del view
    assert alive() is None


def test_read_only_memory_stays_so():
    theirs = np.ones(4)
    theirs.flags.writeable = False
    ours = kp.asarray(theirs)
    for change in (lambda: ours[1:].fill(0), lambda: ours.randomise(1), lambda: ours.T.fill(2)):
        with pytest.raises(ValueError, match="read-only"):
            change()
    assert not np.from_dlpack(ours).flags.writeable
    with pytest.raises(BufferError, match="read-only"):
        ours.__dlpack__()
    assert (theirs == 1).all()
    assert not ours.copy().is_read_only


def test_an_array_goes_to_another_device(device):
    there = kp.asarray(kp.array(CUBE, device="cpu").T, device=device)
    assert there.device == device
    assert_array_equal(np.asarray(there), CUBE.T)
    assert_array_equal(np.from_dlpack(there, device="cpu"), CUBE.T)


def test_one_cell_is_a_number_but_arrays_are_not_compared():
    a = kp.array([1.5, 2])
    assert (float(a[0]), int(a[1])) == (1.5, 2)
    for other in (2, a, np.float32(2)):
        with pytest.raises(TypeError, match="no comparisons"):
            _ = a[1] == other
    assert a != "text"
    assert a in {a}


def test_views_are_asked_for_as_in_numpy():
    a = kp.array(np.arange(6))
    assert a.reshape(2, 3).transpose((1, 0)).shape == a.reshape([3, -1]).shape == (3, 2)
    assert a[:: -(10**30)].numpy().tolist() == [5]
    with pytest.raises(kp.UnsupportedError, match="cells cannot be object"):
        kp.array(None)


def test_pythons_integers_need_only_fit():
    a = kp.zeros(2, "u1")
    a[...] = [1, 255]
    assert a.numpy().tolist() == [1, 255]
    with pytest.raises(OverflowError):
        kp.zeros(2, "i1")[...] = [1, 255]
