"""The board: points, boundary, margins, support vectors and slack."""

from collections.abc import Sequence

import numpy as np

from svm_core.datasets.plane import HALF_SIZE
from svm_core.readings import Case, Readings
from svm_ui.figures.field import Field
from svm_ui.figures.parts import (
    NOWHERE,
    Json,
    axis,
    class_markers,
    figure,
    labels,
    lines,
    markers,
    segments,
)
from svm_ui.scene import Points, Scene

HALO_LIMIT = 4
"""Halos stop growing at this slack, lest one point's hide the board."""


def board_figure(
    scene: Scene, readings: Readings | None, field: Field | None, highlighted: Sequence[int]
) -> Json:
    """Layers from bottom to top. Without a model, only the points."""
    points, view = scene.points, scene.view
    size = point_size(len(points))
    traces = []
    if view.show_test:
        test = scene.test_points
        traces += class_markers("test", test.X, test.y, 5, opacity=0.55)
    if readings and field:
        traces += _level_lines(field)
        if view.show_slack:
            traces.append(_slack(readings, field, size))
    if readings and view.show_support:
        traces += _support_vectors(readings, size)
    traces += _highlight(points, highlighted, size)
    # The points come last: they hold still in playback, and need not be drawn again.
    traces += class_markers("points", points.X, points.y, size, outline=("$paper", 1))
    xaxis, yaxis = (
        axis(-half, half, tickvals=list(range(1 - half, half)), ticklabelposition="inside")
        for half in HALF_SIZE.astype(int).tolist()
    )
    return figure(traces, xaxis, yaxis, margin=(0, 0, 0, 0))


def point_size(count: int) -> float:
    return 12 if count <= 100 else 9 if count <= 400 else 6


def slack_is_a_length(readings: Readings, field: Field) -> bool:
    return readings.w is not None and not field.is_flat


def _level_lines(field: Field) -> list[Json]:
    return [
        lines("margin+1", field.level_line(1), "$positive", 2, "7px,5px"),
        lines("margin-1", field.level_line(-1), "$negative", 2, "7px,5px"),
        lines("boundary", field.level_line(0), "$ink", 3.5),
    ]


def _slack(readings: Readings, field: Field, size: float) -> Json:
    short = readings.slack > 0
    if readings.w is not None and slack_is_a_length(readings, field):
        feet = readings.feet(readings.w)
        return lines("slack", segments(readings.X[short], feet[short]), "$slack", size / 5)
    # ξ is no distance in this plane, so it is drawn as an area: the halo's, less the point's.
    slack = np.minimum(readings.slack[short], HALO_LIMIT)
    return markers("halos", readings.X[short], "$halo", size * np.sqrt(1 + 6 * slack))


def _support_vectors(readings: Readings, size: float) -> list[Json]:
    X, free = readings.X, readings.cases == Case.FREE
    at_c = X[readings.cases == Case.AT_C]
    share = readings.alpha[free] / (readings.alpha.max() or 1)
    return [
        markers("at-C", at_c, "$ink", 1.9 * size, "square-open", ("$ink", 1.2), opacity=0.7),
        markers("free", X[free], "$ink", size * (1.6 + 0.9 * share), "circle-open", ("$ink", 2.2)),
    ]


def _highlight(points: Points, rows: Sequence[int], size: float) -> list[Json]:
    spots = points.X[list(rows)] if rows else NOWHERE
    # Numbers go toward the middle of the board, where they cannot be cut off.
    beside = spots - np.sign(spots - 1e-9) * (0.3, 0.3)
    return [
        lines("pair-link", spots, "$pair", 2, "2px,4px"),
        markers("pair", spots, "$pair", 1.5 * size + 18, "circle-open", ("$pair", 4)),
        labels("pair-names", beside, [f"<b>{r + 1}</b>" for r in rows], "$pair", "middle center", 19),
    ]
