"""The board: points, boundary, margins, support vectors and slack."""

import math
from collections.abc import Sequence

import numpy as np

from svm_core.arrays import Floats
from svm_core.datasets.plane import HALF_SIZE
from svm_core.readings import Case, Readings
from svm_lab.components.board.figures.field import Field
from svm_lab.components.board.scene import Axis, Points, Scene
from svm_lab.components.figures.parts import (
    Json,
    axis,
    class_markers,
    figure,
    labels,
    lines,
    markers,
    plain_label,
    round_up,
    segments,
)
from svm_lab.runtime.numerals import number
from svm_lab.runtime.palette import CLASS_COLOURS

HALO_LIMIT = 4
"""Halos stop growing at this slack, lest one point's hide the board."""


def on_board(scene: Scene, traces: list[Json]) -> Json:
    """The board's axes, with these traces from bottom to top."""
    sheet = _sheet(traces, ticklabelposition="inside", tickfont={"color": "$muted"})
    if scene.origin:
        for name, own, half in zip(("xaxis", "yaxis"), scene.origin.axes, HALF_SIZE, strict=True):
            sheet["layout"][name] |= _own_ticks(own, half - 0.4)
        sheet["layout"]["annotations"] = _axis_names(*scene.origin.axes)
    return sheet


def _own_ticks(own: Axis, reach: float) -> Json:
    """At round numbers of the table's own units."""
    step = round_up(0.8 * own.deviation)
    low, high = (own.mean + np.array([-reach, reach]) * own.deviation) / step
    values = np.arange(math.ceil(low), math.floor(high) + 1) * step
    places = (values - own.mean) / own.deviation
    return {"tickvals": places.tolist(), "ticktext": [number(value, 9) for value in values]}


def _axis_names(across: Axis, up: Axis) -> list[Json]:
    style = {"showarrow": False, "font": {"color": "$ink", "size": 16}}
    return [
        {"text": f"{plain_label(across.name, 30)} →", "x": 3.92, "y": -2.55, "xanchor": "right"}
        | style,
        {"text": f"↑ {plain_label(up.name, 30)}", "x": -3.92, "y": 2.82, "xanchor": "left"} | style,
    ]


def points_figure(scene: Scene, in_play: Sequence[int] = tuple(CLASS_COLOURS)) -> Json:
    """The points, on a sheet of their own: in playback it need not be drawn again."""
    points, test, has_classes = scene.points, scene.test_points, scene.model.task == "classify"
    shown = sorted({-1, 1, *points.labels}, key=list(CLASS_COLOURS).index) if has_classes else [1]
    y, test_y = (own.y if has_classes else np.ones(len(own)) for own in (points, test))
    traces = []
    if scene.view.show_test:
        traces = class_markers("test", test.X, test_y, 5, shown, opacity=0.55)
    size = point_size(len(points))
    # The newest points and the one being dragged go on top, so that an edit redraws only them.
    rows = np.arange(len(points))
    is_recent = (rows >= len(points) // 32 * 32) | (rows == scene.view.dragged)
    for name, own in (("settled", ~is_recent), ("recent", is_recent)):
        for label in shown:
            style = {"outline": ("$paper", 1), "opacity": 1 if label in in_play else 0.22}
            traces += class_markers(name, points.X[own], y[own], size, [label], **style)
    return _sheet(traces, visible=False)


def _sheet(traces: list[Json], **style: object) -> Json:
    xaxis, yaxis = (
        axis(-half, half, "", tickvals=list(range(1 - half, half)), **style)
        for half in HALF_SIZE.astype(int).tolist()
    )
    return figure(traces, xaxis, yaxis, (0, 0, 0, 0))


def point_size(count: int) -> float:
    return 12 if count <= 100 else 9 if count <= 400 else 6


def model_layers(
    scene: Scene, readings: Readings, field: Field, sides: tuple[int, int], sigmoid: Floats | None
) -> list[Json]:
    size = point_size(len(scene.points))
    layers = [_slack(readings, field, size)] if scene.view.show_slack else []
    if scene.model.task == "classify":
        layers += _side_lines(readings, field, sides, sigmoid)
    layers.append(lines("boundary", field.level_line(0), "$ink", 3.5))
    if scene.view.show_support:
        layers.append(support_vectors(readings, readings.X, size))
    return layers


def slack_is_a_length(readings: Readings, field: Field) -> bool:
    return readings.w is not None and not field.is_flat


def _side_lines(
    readings: Readings, field: Field, sides: tuple[int, int], sigmoid: Floats | None
) -> list[Json]:
    """The two margins; or with probabilities, where each class reaches 90%, and the 50% line."""
    negative, positive = (CLASS_COLOURS[label] for label in sides)
    if sigmoid is None:
        return [
            lines("margin+1", field.level_line(readings.level), positive, 2, "7px,5px"),
            lines("margin-1", field.level_line(-readings.level), negative, 2, "7px,5px"),
        ]
    slope, shift = sigmoid.tolist()
    traces = []
    for p, colour in ((0.9, positive), (0.1, negative), (0.5, "$muted")):
        level = readings.unit * (math.log(p / (1 - p)) - shift) / slope if slope else math.inf
        traces.append(lines(f"p{p}", field.level_line(level), colour, 2.5, "2px,4px"))
    return traces


def slack_pen(readings: Readings) -> float:
    """A crowd of strokes must not hide all else."""
    return float(np.clip(100 / max(int(np.count_nonzero(readings.slack)), 1), 0.2, 2.4))


def _slack(readings: Readings, field: Field, size: float) -> Json:
    short = readings.slack > 0
    if readings.w is not None and slack_is_a_length(readings, field):
        strokes = segments(readings.X[short], readings.feet(readings.w)[short])
        return lines("slack", strokes, "$slack", slack_pen(readings))
    # ξ is no distance in this plane, so it is drawn as an area: the halo's, less the point's.
    slack = np.minimum(readings.slack[short] / readings.unit, HALO_LIMIT)
    return markers("halos", readings.X[short], "$halo", size * np.sqrt(1 + 6 * slack))


def support_vectors(readings: Readings, spots: Floats, size: float) -> Json:
    """A bold ring that grows with α, and a fine square once α has reached its limit."""
    used = readings.pulls > 0
    is_free = readings.cases[used] == Case.FREE
    share = readings.pulls[used] / (readings.pulls.max() or 1)
    sizes = size * np.where(is_free, 1.6 + 0.9 * share, 1.9)
    symbols = np.where(is_free, "circle-open", "square-open").tolist()
    pens = np.where(is_free, 2.2, 0.9)
    return markers("support", spots[used], "$ink", sizes, symbols, ("$ink", pens))


def highlight(points: Points, rows: Sequence[int]) -> Json:
    spots, size = points.X[list(rows)], point_size(len(points))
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
