"""Side figures with a mark for each point. Each also says where the marks are, for hovering."""

from collections.abc import Sequence

import numpy as np

from svm_core.arrays import Floats
from svm_core.readings import Readings
from svm_ui.figures.palette import CLASS_COLOURS
from svm_ui.figures.parts import (
    Json,
    axis,
    class_markers,
    figure,
    lines,
    markers,
    round_up,
    segments,
)
from svm_ui.i18n import _

PANEL_MARGIN = (48, 10, 8, 38)


def slack_strip(readings: Readings, pair: Sequence[int]) -> tuple[Json, Floats]:
    """Every point at its y·f(x), where slack is a true length for any kernel."""
    # A point keeps its height from step to step, so that it can be followed.
    heights = (_places_by_class(readings.y) + 0.5) / len(readings.y)
    spots = np.column_stack((readings.margins, 1 - heights))
    short = spots[readings.slack > 0]
    traces = [
        lines("boundary", [(0, -1), (0, 2)], "$ink", 2.5),
        lines("margin", [(1, -1), (1, 2)], "$muted", 1.5, "5px,4px"),
        lines("slack", segments(short, short * (0, 1) + (1, 0)), "$slack", _pen(readings)),
        *class_markers("points", spots, readings.y, _dot(readings)),
        _pair_rings(spots, pair),
    ]
    yaxis = axis(-0.06, 1.06, visible=False)
    return figure(traces, _margin_axis(readings, ""), yaxis, (10, 10, 0, 20)), spots


def alpha_bars(readings: Readings, pair: Sequence[int]) -> tuple[Json, Floats]:
    count = len(readings.y)
    tops = np.column_stack((np.arange(1, count + 1), readings.alpha))
    width = min(12, max(1, 200 / count))
    traces = [_ceiling(readings, 0, count + 1)]
    for label, colour in CLASS_COLOURS.items():
        own = tops[(readings.y == label) & (readings.alpha > 0)]
        traces.append(lines(f"bars{label:+}", segments(own * (1, 0), own), colour, width))
    traces.append(_pair_rings(tops, pair))
    xaxis = axis(0, count + 1, _("point"), showgrid=False, dtick=round_up(max(1, count / 6)))
    return figure(traces, xaxis, _alpha_axis(readings), PANEL_MARGIN), tops


def kkt_staircase(readings: Readings, pair: Sequence[int]) -> tuple[Json, Floats]:
    """α against y·f(x). The KKT conditions say that every point lies on one staircase."""
    spots = np.column_stack((readings.margins, readings.alpha))
    xaxis, yaxis = _margin_axis(readings, "y·f(x)"), _alpha_axis(readings)
    (left, right), top = xaxis["range"], min(readings.C, 2 * yaxis["range"][1])
    wrong = readings.violators
    traces = [
        lines("staircase", [(left, top), (1, top), (1, 0), (right, 0)], "$rule", 7),
        markers("satisfied", spots[~wrong], "$muted", _dot(readings) - 1),
        markers("violators", spots[wrong], "$slack", _dot(readings) + 2, "x"),
        _pair_rings(spots, pair),
    ]
    return figure(traces, xaxis, yaxis, PANEL_MARGIN), spots


def _places_by_class(y: Floats) -> Floats:
    return np.argsort(np.argsort(-y, kind="stable")).astype(float)


def _dot(readings: Readings) -> float:
    return 6 if len(readings.y) <= 100 else 4


def _pen(readings: Readings) -> float:
    return 1.8 if len(readings.y) <= 100 else 1


def _pair_rings(spots: Floats, pair: Sequence[int]) -> Json:
    return markers("pair", spots[list(pair)], "$pair", 14, "circle-open", ("$pair", 2.5))


def _ceiling(readings: Readings, left: float, right: float) -> Json:
    ends = [(left, readings.C), (right, readings.C)] if readings.C < np.inf else []
    return lines("C", ends, "$muted", 1.5, "5px,4px")


def _margin_axis(readings: Readings, title: str) -> Json:
    """From the worst point to three or so. A far-off, safe point must not squash the slack."""
    low = -round_up(max(1, -readings.margins.min()))
    high = round_up(max(2, min(readings.margins.max(), -5 * low)))
    pad = 0.03 * (high - low)
    return axis(low - pad, high + pad, title, dtick=round_up((high - low) / 7))


def _alpha_axis(readings: Readings) -> Json:
    tallest = readings.alpha.max() or min(readings.C, 1)
    top = readings.C if tallest > readings.C / 4 else round_up(tallest)
    return axis(-0.07 * top, 1.08 * top, "α", nticks=5, exponentformat="power")
