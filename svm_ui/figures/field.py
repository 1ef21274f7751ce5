"""f(x) over the whole board: its level lines and its shading."""

import math
from functools import cached_property

import numpy as np
from contourpy import LineType, contour_generator

from svm_core.arrays import Floats
from svm_core.datasets.plane import HALF_SIZE
from svm_core.kernels import RBF, Linear
from svm_core.readings import Readings
from svm_ui.figures.parts import Json

_SHADING_CELLS_PER_UNIT = 12


class Field:
    def __init__(self, readings: Readings) -> None:
        self._stride = _fineness(readings)
        cells = 2 * HALF_SIZE * _SHADING_CELLS_PER_UNIT * self._stride
        self._xs, self._ys = (
            np.linspace(-half, half, int(count) + 1)
            for half, count in zip(HALF_SIZE, cells, strict=True)
        )
        self._f = readings.f_on_grid(self._xs, self._ys)
        self._contours = contour_generator(
            self._xs, self._ys, self._f, line_type=LineType.ChunkCombinedNan
        )
        self._tol = readings.tol

    @cached_property
    def is_flat(self) -> bool:
        """Whether w is 0 as far as the solver can tell. Level lines would then be noise."""
        spread = np.ptp(self._f)
        # Where one class wins everywhere f is ±1, give or take the solver's tolerance.
        return bool(spread < 1e-9 or (spread < 50 * self._tol and np.abs(self._f).min() > 0.5))

    def level_line(self, level: float) -> Floats:
        points = None if self.is_flat else self._contours.lines(level)[0][0]
        return np.empty((0, 2)) if points is None else np.asarray(points, dtype=float)

    def shading(self) -> Json:
        """An image, top row first, from 0 (surely −1) through 128 to 255 (surely +1)."""
        f = self._f[:: -self._stride, :: self._stride]
        tones = (128 + 127.5 * np.tanh(0.7 * f)).astype(np.uint8)
        return {"width": tones.shape[1], "tones": tones}


def _fineness(readings: Readings) -> int:
    """How many grid cells to a shading cell keep the lines true to about a pixel."""
    if isinstance(readings.kernel, RBF):
        return math.ceil(max(2.0, 0.45 * math.sqrt(readings.kernel.gamma)))
    return 1 if isinstance(readings.kernel, Linear) or readings.alpha.nonzero()[0].size > 200 else 2
