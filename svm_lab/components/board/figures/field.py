"""f(x) over the whole board: its level lines, and its values for the shading."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from contourpy import LineType, contour_generator

from svm_core.arrays import Floats, Ints
from svm_core.datasets.plane import HALF_SIZE
from svm_core.kernels import RBF, Kernel, Linear, Stretched
from svm_core.readings import Readings
from svm_lab.components.figures.parts import Json

_SHADING_CELLS_PER_UNIT = 12


class Field:
    def __init__(self, readings: Readings) -> None:
        self._strides = _fineness(readings)
        cells = 2 * HALF_SIZE * _SHADING_CELLS_PER_UNIT * self._strides
        self._xs, self._ys = (
            np.linspace(-half, half, int(count) + 1)
            for half, count in zip(HALF_SIZE, cells, strict=True)
        )
        self._f = readings.f_on_grid(self._xs, self._ys)
        self._contours = contour_generator(
            self._xs, self._ys, self._f, line_type=LineType.ChunkCombinedNan
        )
        self._readings = readings

    @cached_property
    def is_flat(self) -> bool:
        """Whether w is 0 as far as the solver can tell. Level lines would then be noise."""
        spread, readings = np.ptp(self._f), self._readings
        # Where one class wins everywhere f is ±1, give or take the solver's tolerance.
        is_decided = np.abs(self._f).min() > readings.level / 2 or readings.level == 0
        return bool(spread < 1e-5 * readings.tol or (spread < 50 * readings.tol and is_decided))

    def level_line(self, level: float) -> Floats:
        points = None if self.is_flat or math.isinf(level) else self._contours.lines(level)[0][0]
        return np.empty((0, 2)) if points is None else np.asarray(points, dtype=float)

    @property
    def pixels(self) -> Floats:
        """The score for each cell of the shading, top row first, with the margins at ±1."""
        return self._f[:: -self._strides[1], :: self._strides[0]] / self._readings.unit


def image(colours: list[str], hues: Any, strengths: Floats) -> Json:
    """For shading.js: each cell's position in `colours`, and its strength up to 1."""
    tones = (255 * strengths).astype(np.uint8)
    return {
        "width": hues.shape[1],
        "colours": colours,
        "hues": hues.astype(np.uint8),
        "tones": tones,
    }


def _fineness(readings: Readings) -> Ints:
    """How many grid cells to a shading cell, across and up, keep the lines true to a pixel."""
    kernel, support = readings.kernel, int(np.count_nonzero(readings.alpha))
    needed = np.ceil(0.45 * _sharpness(kernel)).astype(np.int64)
    if isinstance(kernel.inner if isinstance(kernel, Stretched) else kernel, RBF):
        return np.clip(needed, 2, 32)
    # Any other kernel is evaluated at every cell for every support vector.
    affordable = max(1, math.isqrt(800 // max(support, 1)))
    return np.minimum(
        np.maximum(needed, 1 if isinstance(kernel, Linear) else 2), min(affordable, 8)
    )


def _sharpness(kernel: Kernel) -> Floats:
    """√γ of the narrowest bump in it, along each axis."""
    if isinstance(kernel, RBF):
        return np.full(2, math.sqrt(kernel.gamma))
    parts = [_sharpness(part) for part in vars(kernel).values() if isinstance(part, Kernel)]
    stretch = kernel.factor if isinstance(kernel, Stretched) else 1
    return np.asarray(np.max([np.zeros(2), *parts], axis=0) * (stretch, 1))
