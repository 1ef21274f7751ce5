"""Side figures with a mark for each point. Each also says where its marks are, for rings."""

import numpy as np

from svm_core.arrays import Bools, Floats
from svm_core.readings import Readings
from svm_ui.figures.palette import CLASS_COLOURS
from svm_ui.figures.parts import (
    Json,
    axis,
    bars,
    class_markers,
    figure,
    guide,
    lines,
    markers,
    round_up,
)
from svm_ui.i18n import _

PANEL_MARGIN = (50, 10, 8, 42)
FEW = 100
"""With more points than this, dots in the strip would only hide each other."""


def slack_strip(readings: Readings) -> tuple[Json, Floats]:
    """Every point at its y·f(x), where slack is a true length for any kernel."""
    # A point keeps its height from step to step, so that it can be followed.
    heights = (_places_by_class(readings.y) + 0.5) / len(readings.y)
    spots = np.column_stack((readings.margins, 1 - heights))
    is_few = len(spots) <= FEW

    def reach(name: str, which: Bools, colour: str, thickness: float) -> Json:
        return bars(name, spots[which] * (0, 1) + (1, 0), spots[which], (0, thickness), colour)

    traces = [reach("slack", readings.slack > 0, "$slack", min(0.014, 1.6 / len(spots)))]
    if is_few:
        traces += class_markers("points", spots, readings.y, 6)
    else:
        traces.append(reach("clearance", readings.margins > 1, "$muted", 0.5 / len(spots)))
    boundary = {"zeroline": True, "zerolinecolor": "$ink", "zerolinewidth": 2.5}
    xaxis, yaxis = _margin_axis(readings, "") | boundary, axis(-0.06, 1.06, visible=False)
    return figure(traces, xaxis, yaxis, (10, 10, 0, 22), guide("x", 1)), spots


def alpha_bars(readings: Readings) -> tuple[Json, Floats]:
    count = len(readings.y)
    tops = np.column_stack((np.arange(1.0, count + 1), readings.alpha))
    traces = []
    for label, colour in CLASS_COLOURS.items():
        own = tops[(readings.y == label) & (readings.alpha > 0)]
        traces.append(bars(f"bars{label:+}", own * (1, 0), own, (0.8, 0), colour))
    xaxis = axis(0, count + 1, _("point"), showgrid=False, dtick=round_up(max(1, count / 6)))
    ceiling = [guide("y", readings.C)] if np.inf > readings.C else []
    return figure(traces, xaxis, _alpha_axis(readings), PANEL_MARGIN, *ceiling), tops


def kkt_staircase(readings: Readings) -> tuple[Json, Floats]:
    """α against y·f(x). The KKT conditions say that every point lies on one staircase."""
    spots = np.column_stack((readings.margins, readings.alpha))
    xaxis, yaxis = _margin_axis(readings, "y·f(x)"), _alpha_axis(readings)
    (left, right), top = xaxis["range"], min(readings.C, 2 * yaxis["range"][1])
    cell = np.array([(right - left) / 60, yaxis["range"][1] / 40])
    wrong = readings.violators
    traces = [
        lines("staircase", [(left, top), (1, top), (1, 0), (right, 0)], "$rule", 8),
        markers("satisfied", _one_a_cell(spots[~wrong], cell), "$muted", 5),
        markers("violators", _one_a_cell(spots[wrong], cell), "$slack", 8, "x"),
    ]
    return figure(traces, xaxis, yaxis, PANEL_MARGIN), spots


def _places_by_class(y: Floats) -> Floats:
    return np.argsort(np.argsort(-y, kind="stable")).astype(float)


def _one_a_cell(spots: Floats, cell: Floats) -> Floats:
    """Leave out the marks that others would hide."""
    return spots[np.unique((spots / cell).round() @ (1, 1j), return_index=True)[1]]


def _margin_axis(readings: Readings, title: str) -> Json:
    """From the worst point to three or so. A far-off, safe point must not squash the slack."""
    low = -round_up(max(1, -readings.margins.min()))
    high = round_up(max(2, min(readings.margins.max(), -5 * low)))
    pad = 0.03 * (high - low)
    return axis(low - pad, high + pad, title, dtick=round_up((high - low) / 7))


def _alpha_axis(readings: Readings) -> Json:
    tallest = readings.alpha.max() or min(readings.C, 1)
    top = readings.C if tallest > readings.C / 4 else round_up(tallest)
    return axis(-0.07 * top, 1.08 * top, nticks=5, tickformat=".3~g")
