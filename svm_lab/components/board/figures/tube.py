"""Regression on the board: the curve, its tube, and the slack on either side."""

from functools import cached_property

import numpy as np

from svm_core.arrays import Floats
from svm_core.datasets.plane import HALF_SIZE
from svm_lab.components.board.figures.drawing import Drawing
from svm_lab.components.figures.parts import Json, lines, segments

_XS = np.linspace(-HALF_SIZE[0], HALF_SIZE[0], 480)
_FAR = 1000
"""A curve is cut off here, far beyond the board, where its numbers would trouble the browser."""


class CurveInTube(Drawing):
    """f(x), with an edge ε above it and one ε below."""

    @cached_property
    def _f(self) -> Floats:
        return np.clip(self.readings.f(_XS[:, None]), -_FAR, _FAR)

    def level_line(self, level: float) -> Floats:
        return np.column_stack((_XS, self._f + level))

    def layers(self) -> list[Json]:
        readings, epsilon = self.readings, self.readings.level
        upper, lower = self.level_line(epsilon), self.level_line(-epsilon)
        band = np.vstack((upper, lower[::-1]))[: None if self.show_shading and epsilon > 0 else 0]
        edges = np.vstack((upper, [(np.nan, np.nan)], lower))
        layers = [
            lines("tube", band, "$positive", 0, fill="toself", fillcolor="$tube"),
            lines("edges", edges, "$positive", 2, "7px,5px"),
        ]
        spots = np.column_stack((readings.X, readings.y))
        if self.show_slack:
            pen = self._slack_pen()
            for name, side, colour in (("slack", 1, "$slack"), ("slack*", -1, "$negative")):
                beyond = side * readings.margins > epsilon + readings.tol
                ends = np.column_stack((spots[:, 0], readings.scores + side * epsilon))
                layers.append(lines(name, segments(spots[beyond], ends[beyond]), colour, pen))
        layers.append(lines("curve", self.level_line(0), "$ink", 3.5))
        if self.show_support:
            layers.append(self._support_vectors(spots))
        return layers

    def slack_flags(self) -> dict[str, bool]:
        return {"slack-tube": True}
