"""The board's axes and points, and the rings on the pair that SMO chose."""

import math
from collections.abc import Sequence

import numpy as np

from svm_core.datasets.plane import HALF_SIZE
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
)
from svm_lab.runtime.numerals import number
from svm_lab.runtime.palette import CLASS_COLOURS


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
    points, test = scene.points, scene.test_points
    y, test_y, shown = np.ones(len(points)), np.ones(len(test)), [1]
    if scene.model.kind.task.has_classes:
        y, test_y = points.y, test.y
        shown = sorted({-1, 1, *points.labels}, key=list(CLASS_COLOURS).index)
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
