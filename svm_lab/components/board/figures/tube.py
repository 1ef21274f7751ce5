"""Regression on the board: the curve, its tube, and the slack on either side."""

import numpy as np

from svm_core.datasets.plane import HALF_SIZE
from svm_core.readings import Readings
from svm_lab.components.board.figures.board import point_size, slack_pen, support_vectors
from svm_lab.components.board.scene import Scene
from svm_lab.components.figures.parts import Json, lines, segments

_XS = np.linspace(-HALF_SIZE[0], HALF_SIZE[0], 480)
_FAR = 1000
"""A curve is cut off here, far beyond the board, where its numbers would trouble the browser."""


def tube_layers(scene: Scene, readings: Readings) -> list[Json]:
    f, epsilon = np.clip(readings.f(_XS[:, None]), -_FAR, _FAR), readings.level
    upper, lower = (np.column_stack((_XS, f + side * epsilon)) for side in (1, -1))
    band = np.vstack((upper, lower[::-1]))[: None if scene.view.show_shading and epsilon > 0 else 0]
    layers = [
        lines("tube", band, "$positive", 0, fill="toself", fillcolor="$tube"),
        lines("edges", np.vstack((upper, [(np.nan, np.nan)], lower)), "$positive", 2, "7px,5px"),
    ]
    spots = scene.points.X
    if scene.view.show_slack:
        pen = slack_pen(readings)
        for name, side, colour in (("slack", 1, "$slack"), ("slack*", -1, "$negative")):
            beyond = side * readings.margins > epsilon + readings.tol
            feet = np.column_stack((spots[:, 0], readings.scores + side * epsilon))
            layers.append(lines(name, segments(spots[beyond], feet[beyond]), colour, pen))
    layers.append(lines("curve", np.column_stack((_XS, f)), "$ink", 3.5))
    if scene.view.show_support:
        layers.append(support_vectors(readings, spots, point_size(len(spots))))
    return layers
