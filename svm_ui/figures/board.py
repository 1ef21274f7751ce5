"""The board: points, boundary, margins, support vectors and slack."""

from collections.abc import Sequence

import numpy as np

from svm_core.datasets.plane import HALF_SIZE
from svm_core.readings import Case, Readings
from svm_ui.figures.field import Field
from svm_ui.figures.parts import (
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


def model_figure(
    scene: Scene, readings: Readings | None, field: Field | None, highlighted: Sequence[int]
) -> Json:
    """The axes and all that a model draws, from bottom to top."""
    size, traces = point_size(len(scene.points)), []
    if readings and field:
        if scene.view.show_slack:
            traces.append(_slack(readings, field, size))
        traces += _level_lines(field)
        if scene.view.show_support:
            traces.append(_support_vectors(readings, size))
        traces.append(_highlight(scene.points, highlighted, size))
    return _on_board(traces, ticklabelposition="inside", tickfont={"color": "$muted"})


def points_figure(scene: Scene) -> Json:
    """The points, on a sheet of their own: in playback it need not be drawn again."""
    points, test = scene.points, scene.test_points
    traces = class_markers("test", test.X, test.y, 5, opacity=0.55) if scene.view.show_test else []
    size = point_size(len(points))
    # The newest points and the one being dragged go on top, so that an edit redraws only them.
    rows = np.arange(len(points))
    is_recent = (rows >= len(points) // 32 * 32) | (rows == scene.view.dragged)
    for name, own in (("settled", ~is_recent), ("recent", is_recent)):
        traces += class_markers(name, points.X[own], points.y[own], size, outline=("$paper", 1))
    return _on_board(traces, visible=False)


def _on_board(traces: list[Json], **style: object) -> Json:
    xaxis, yaxis = (
        axis(-half, half, "", tickvals=list(range(1 - half, half)), **style)
        for half in HALF_SIZE.astype(int).tolist()
    )
    return figure(traces, xaxis, yaxis, (0, 0, 0, 0))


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
        pen = float(np.clip(100 / max(short.sum(), 1), 0.2, 2.4))  # A crowd must not hide all else.
        return lines("slack", segments(readings.X[short], feet[short]), "$slack", pen)
    # ξ is no distance in this plane, so it is drawn as an area: the halo's, less the point's.
    slack = np.minimum(readings.slack[short], HALO_LIMIT)
    return markers("halos", readings.X[short], "$halo", size * np.sqrt(1 + 6 * slack))


def _support_vectors(readings: Readings, size: float) -> Json:
    """A bold ring that grows with α, and a fine square once α has reached C."""
    used = readings.alpha > 0
    is_free = readings.cases[used] == Case.FREE
    share = readings.alpha[used] / (readings.alpha.max() or 1)
    sizes = size * np.where(is_free, 1.6 + 0.9 * share, 1.9)
    symbols = np.where(is_free, "circle-open", "square-open").tolist()
    pens = np.where(is_free, 2.2, 0.9)
    return markers("support", readings.X[used], "$ink", sizes, symbols, ("$ink", pens))


def _highlight(points: Points, rows: Sequence[int], size: float) -> Json:
    spots = points.X[list(rows)]
    names = [f"<b>{row + 1}</b>" for row in rows]
    # Numbers go on the pair's outer sides, unless the board's edge would cut them off.
    heights = spots[:, 1]
    is_above = np.where(np.abs(heights) > 2.4, heights < 0, heights == heights.max(initial=-9))
    sides = np.where(is_above, "top center", "bottom center").tolist()
    return (
        lines("pair", spots, "$pair", 2, "2px,4px")
        | markers("pair", spots, "$pair", 1.5 * size + 18, "circle-open", ("$pair", 4))
        | labels("pair", spots, names, "$pair", sides, 20)
        | {"mode": "lines+markers+text"}
    )
