"""Random calls of every function give SciPy's bits. KERNPORT_TEST_SEEDS sets how many of each."""

import os
import warnings
import zlib

import numpy as np
import pytest

from kernport import ndimage
from kernport.ndimage import _folds, _median

reference = pytest.importorskip("scipy.ndimage")

SEEDS = int(os.environ.get("KERNPORT_TEST_SEEDS", "0"))
MODES = ["reflect", "constant", "nearest", "mirror", "wrap"]
MODES += ["grid-mirror", "grid-constant", "grid-wrap"]
DTYPES = ["f4", "f8", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "?"]


class Draw:
    """An input, and arguments that suit it."""

    def __init__(self, name, seed):
        self.random = np.random.default_rng([zlib.crc32(name.encode()), seed])
        self.rank = self.pick([1, 2, 2, 3, 3, 4])
        shape = [self.pick([1, 2, 3, 5, 8]) for _ in range(self.rank - 1)]
        self.input = self.cells([*shape, self.pick([1, 2, 7, 16, 37])], self.pick(DTYPES))
        self.axes = None
        if self.pick([False, True]):
            count = self.random.integers(1, self.rank + 1)
            self.axes = tuple(self.random.permutation(self.rank)[:count].tolist())
        self.count = len(self.axes or range(self.rank))

    def pick(self, choices):
        return choices[self.random.integers(len(choices))]

    def cells(self, shape, dtype):
        kind = np.dtype(dtype).kind
        values = self.random.uniform(0 if kind == "u" else -120, 120, shape)
        cells = (values > -40 if kind == "b" else values).astype(dtype)
        layouts = [np.asarray, np.asarray, np.asfortranarray, np.flip]
        return self.pick([*layouts, lambda a: a.repeat(2, -1)[..., ::2]])(cells)

    def sizes(self, most):
        sizes = [1] * self.count
        for axis in self.random.permutation(self.count):
            sizes[axis] = int(self.random.integers(1, min(5, most // np.prod(sizes)) + 1))
        return sizes

    def origins(self, sizes):
        return [int(self.random.integers(-(n // 2), (n - 1) // 2 + 1)) for n in sizes]

    def sort_axes(self):
        """A window of several axes is never transposed, so its origins fit only these."""
        self.axes = self.axes and tuple(sorted(self.axes))

    def marks(self, sizes):
        marks = self.random.random(sizes) < 0.7
        marks.flat[self.random.integers(marks.size)] = True
        return marks

    def common(self, modes=0, **more):
        mode = self.pick([*MODES, "constant"])
        if modes and self.pick([False, True]):
            mode = [self.pick(MODES) for _ in range(modes)]
        output = self.pick([None, None, np.dtype(self.pick(DTYPES))])
        return {"mode": mode, "cval": self.pick([0, 7, -3, 2.7]), "output": output, **more}

    def axis(self):
        return int(self.random.integers(-self.rank, self.rank))


def window_sum(draw):
    draw.sort_axes()
    sizes = draw.sizes(18)
    weights = draw.random.normal(size=sizes) * draw.marks(sizes)
    return draw.common(weights=weights, origin=draw.origins(sizes), axes=draw.axes)


def line_sum(draw):
    weights = draw.random.normal(size=draw.pick([1, 2, 3, 4, 5, 9]))
    weights += draw.pick([0, 1, -1]) * weights[::-1]
    return draw.common(weights=weights, axis=draw.axis(), origin=draw.origins([len(weights)])[0])


def gaussian(draw):
    sigma = [draw.pick([0, 0.4, 0.9, 1.3]) for _ in range(draw.count)]
    order, radius = draw.pick([0, 0, 1, 2]), draw.pick([None, None, 2])
    return draw.common(draw.count, sigma=sigma, order=order, radius=radius, axes=draw.axes)


def gaussian_line(draw):
    sigma, truncate = draw.random.uniform(0.3, 2), draw.pick([2, 4.0])
    return draw.common(sigma=sigma, truncate=truncate, order=draw.pick([0, 1]), axis=draw.axis())


def box(draw):
    sizes = draw.sizes(60)
    return draw.common(draw.count, size=sizes, origin=draw.origins(sizes), axes=draw.axes)


def line(draw):
    size = draw.pick([1, 2, 3, 6, 11])
    return draw.common(size=size, origin=draw.origins([size])[0], axis=draw.axis())


def footprint(draw):
    draw.sort_axes()
    sizes = draw.sizes(12)
    arguments = draw.common(origin=draw.origins(sizes), axes=draw.axes)
    if draw.input.dtype in (np.bool_, np.uint64):  # C leaves the casts of other values undefined
        arguments["cval"] = draw.pick([0, 1])
    return arguments | {"footprint": draw.marks(sizes)}


def flat(draw):
    return draw.pick([box, footprint])(draw)


def grey(draw):
    if draw.pick([False, False, True]):
        return flat(draw)
    arguments = footprint(draw)
    return arguments | {"structure": draw.random.uniform(-9, 9, arguments["footprint"].shape)}


def median(draw):
    arguments = footprint(draw)
    # With one axis SciPy fills a footprint's holes, and can crash on an output of another type.
    if draw.rank == 1:
        draw.input = draw.cells([draw.pick([5, 16, 37])], draw.input.dtype)
        arguments["output"] = None
    if draw.rank == 1 or draw.pick([False, True]):
        arguments["size"] = arguments.pop("footprint").shape
    return arguments


def binary(draw):
    draw.sort_axes()
    sizes = draw.sizes(12)
    arguments = {"iterations": draw.pick([1, 1, 2, 3]), "border_value": draw.pick([0, 1])}
    if draw.pick([False, True]):
        arguments |= {"structure": draw.marks(sizes), "origin": draw.origins(sizes)}
    else:
        arguments["iterations"] = draw.pick([0, 1, 2])
    if draw.pick([False, True]):
        arguments["mask"] = draw.cells(draw.input.shape, draw.pick(["?", "i2"]))
    draw.input[draw.random.random(draw.input.shape) < draw.pick([0.1, 0.8])] = 0
    return arguments | {"axes": draw.axes, "brute_force": True}


def places(draw):
    reach = np.reshape(draw.input.shape, (-1, 1, 1)) + 1
    coordinates = draw.random.uniform(-1, 2, (draw.rank, 9, 30)) * reach * draw.pick([0.6, 3])
    coordinates[:, :4] = np.round(2 * coordinates[:, :4]) / 2  # ties and edges
    coordinates = coordinates.astype(draw.pick(["f8", "f8", "f4", "i4"]))
    return draw.common(coordinates=coordinates, order=draw.pick([0, 1, 1]))


def shifts(draw):
    amounts = [draw.pick([0, 1, -0.5, 0.3, -1.7, 20.25]) for _ in range(draw.rank)]
    return draw.common(shift=amounts, order=draw.pick([0, 1, 1]))


def zooms(draw):
    factors = [draw.pick([1, 0.6, 1.5, 2, 2.3]) for _ in range(draw.rank)]
    return draw.common(zoom=factors, order=draw.pick([0, 1, 1]), grid_mode=draw.pick([False, True]))


ARGUMENTS = {
    "binary_dilation": binary,
    "binary_erosion": binary,
    "convolve": window_sum,
    "convolve1d": line_sum,
    "correlate": window_sum,
    "correlate1d": line_sum,
    "gaussian_filter": gaussian,
    "gaussian_filter1d": gaussian_line,
    "grey_dilation": grey,
    "grey_erosion": grey,
    "laplace": lambda draw: draw.common(draw.count, axes=draw.axes),
    "map_coordinates": places,
    "maximum_filter": flat,
    "maximum_filter1d": line,
    "median_filter": median,
    "minimum_filter": flat,
    "minimum_filter1d": line,
    "prewitt": lambda draw: draw.common(draw.rank, axis=draw.axis()),
    "shift": shifts,
    "sobel": lambda draw: draw.common(draw.rank, axis=draw.axis()),
    "uniform_filter": box,
    "uniform_filter1d": line,
    "zoom": zooms,
}


def compare(name, seed, monkeypatch):
    draw = Draw(name, seed)
    arguments = ARGUMENTS[name](draw)
    if draw.pick([False, False, True]):
        monkeypatch.setattr(_folds, "MOST_UNROLLED", 0)
        monkeypatch.setattr(_median, "MOST_SORTED", 0)
    is_mean = name.startswith("uniform")
    result_kind = np.dtype(arguments.get("output") or draw.input.dtype).kind
    if is_mean and result_kind != "f":  # a last bit must not decide the integer
        draw.input = abs(draw.input // 1).astype(draw.input.dtype)
        arguments["cval"] = abs(round(arguments["cval"]))

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        expected = getattr(reference, name)(draw.input, **arguments)
    actual = getattr(ndimage, name)(draw.input, **arguments)

    about = f"{draw.input.dtype}{list(draw.input.shape)} {arguments}"
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), about
    if is_mean and result_kind == "f":
        tolerance = 1000 * np.finfo(actual.dtype).eps
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance, err_msg=about)
    else:
        np.testing.assert_array_equal(actual, expected, err_msg=about)


def test_every_function_is_swept():
    assert sorted(ARGUMENTS) == sorted(ndimage.__all__)


@pytest.mark.parametrize("seed", range(SEEDS or 2))
@pytest.mark.parametrize("name", ARGUMENTS)
def test_random_calls_on_the_cpu(name, seed, monkeypatch):
    compare(name, seed, monkeypatch)


# Other compilers are slow, so they see few kernels unless more are asked for.
@pytest.mark.parametrize("seed", range(1000, 1000 + (SEEDS or 1)))
@pytest.mark.parametrize("name", ARGUMENTS if SEEDS else ["correlate", "shift"])
def test_random_calls_on_each_device(device, name, seed, monkeypatch):
    compare(name, seed, monkeypatch)
