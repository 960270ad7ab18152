"""SciPy's image filters, morphology and interpolation, on any backend and any library's arrays."""

from ._binary import binary_dilation, binary_erosion
from ._correlation import convolve, convolve1d, correlate, correlate1d
from ._derivatives import laplace, prewitt, sobel
from ._extremes import (
    grey_dilation,
    grey_erosion,
    maximum_filter,
    maximum_filter1d,
    minimum_filter,
    minimum_filter1d,
)
from ._interpolation import map_coordinates, shift, zoom
from ._median import median_filter
from ._smoothing import gaussian_filter, gaussian_filter1d, uniform_filter, uniform_filter1d

__all__ = [
    "binary_dilation",
    "binary_erosion",
    "convolve",
    "convolve1d",
    "correlate",
    "correlate1d",
    "gaussian_filter",
    "gaussian_filter1d",
    "grey_dilation",
    "grey_erosion",
    "laplace",
    "map_coordinates",
    "maximum_filter",
    "maximum_filter1d",
    "median_filter",
    "minimum_filter",
    "minimum_filter1d",
    "prewitt",
    "shift",
    "sobel",
    "uniform_filter",
    "uniform_filter1d",
    "zoom",
]
