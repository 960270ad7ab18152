"""kernport.ndimage gives each library its own arrays, in the order of its stream."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import kernport as kp
from kernport import ndimage

reference = pytest.importorskip("scipy.ndimage")

CELLS = np.random.default_rng(0).random((40, 64), np.float32)
SMOOTH = reference.gaussian_filter(CELLS[:, ::2], 1)
MANY_AXES = CELLS.reshape(2, 4, 5, 4, 4, 4)


def test_cupy(cuda):
    cupy = pytest.importorskip("cupy")
    cells = cupy.asarray(CELLS)
    result = ndimage.gaussian_filter(cells[:, ::2], 1)
    assert type(result) is cupy.ndarray
    assert_array_equal(result.get(), SMOOTH)

    places = cupy.asarray(CELLS.reshape(2, -1) * 30)
    result = ndimage.map_coordinates(cells, places, order=1)
    assert_array_equal(result.get(), reference.map_coordinates(CELLS, places.get(), order=1))

    many = cupy.asarray(MANY_AXES).T
    ndimage.correlate1d(many, cupy.arange(3), 2, output=many)
    assert_array_equal(many.get(), reference.correlate1d(MANY_AXES.T, range(3), 2))


def test_cupys_stream_orders_the_work(cuda):
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        cells = cupy.zeros((8192, 8192), "f4")
        for turn in (1, 2):  # the first waits for compilers
            for _ in range(64):
                cells += 1
            result = ndimage.uniform_filter(cells, 3)
            assert bool((result == 64 * turn).all())


@pytest.mark.parametrize("place", ["cpu", "cuda"])
def test_torch(place, request):
    torch = pytest.importorskip("torch")
    if place == "cuda":
        request.getfixturevalue("cuda")
    cells = torch.tensor(CELLS, device=place, requires_grad=True)
    result = ndimage.gaussian_filter(cells[:, ::2], 1)
    assert (type(result), result.device) == (torch.Tensor, cells.device)
    assert_array_equal(result.cpu().numpy(), SMOOTH)

    result = ndimage.correlate1d(cells, torch.tensor([2], dtype=torch.bfloat16), 0, torch.bfloat16)
    assert torch.equal(result, (2 * cells).bfloat16())
    assert ndimage.binary_erosion(cells).dtype == torch.bool
    assert ndimage.laplace(cells[:0]).shape == (0, 64)


def test_torchs_stream_orders_the_work(cuda):
    torch = pytest.importorskip("torch")
    with torch.cuda.stream(torch.cuda.Stream()):
        cells = torch.zeros((8192, 8192), device="cuda")
        for turn in (1, 2):
            for _ in range(64):
                cells += 1
            ndimage.uniform_filter(cells, 3, output=cells)
            assert bool((cells == 64 * turn).all())


@pytest.mark.parametrize("place", ["cpu", "cuda"])
def test_jax(place, request):
    jax = pytest.importorskip("jax")
    if place == "cuda":
        request.getfixturevalue("cuda")
    cells = jax.device_put(CELLS[:, ::2], jax.devices(place)[0])
    result = ndimage.gaussian_filter(cells, 1)
    assert isinstance(result, jax.Array)
    assert result.device == cells.device
    assert_array_equal(result, SMOOTH)
    assert ndimage.binary_erosion(cells, output=jax.numpy.bool_).dtype == bool
    assert ndimage.laplace(cells[:0]).shape == (0, 32)

    with pytest.raises(kp.BadInputError, match="'output'"):
        ndimage.laplace(cells, output=cells)
    with pytest.raises(kp.UnsupportedError, match="jax_enable_x64"):
        ndimage.laplace(cells, output=np.float64)
