"""Platt's sigmoid, which turns a score into a probability."""

import numpy as np

from svm_core.arrays import Floats
from svm_core.models.probability import probability_of
from svm_core.readings import Readings
from svm_lab.components.figures.parts import (
    Json,
    axis,
    class_markers,
    figure,
    guide,
    lines,
    round_up,
)


def sigmoid_figure(
    readings: Readings, sigmoid: Floats, labels: tuple[int, int]
) -> tuple[Json, Floats]:
    """The curve, with each point on it at its own score."""
    reach = readings.unit * round_up(min(max(2, np.abs(readings.scores).max() / readings.unit), 10))
    along = np.linspace(-reach, reach, 120)
    curve, spots = (
        np.column_stack((f, probability_of(f / readings.unit, sigmoid)))
        for f in (along, readings.scores)
    )
    own = np.where(readings.y > 0, labels[1], labels[0])
    traces = [lines("sigmoid", curve, "$ink", 2), *class_markers("points", spots, own, 7, labels)]
    yaxis = axis(-0.06, 1.06, tickvals=[0, 0.5, 1], tickformat=".0%")
    return figure(traces, axis(-reach, reach), yaxis, (44, 10, 0, 22), guide("x", 0)), spots
