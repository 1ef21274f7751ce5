"""Side figures with a mark for each point. Each also says where its marks are, for rings."""

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.readings import Readings, TubeReadings
from svm_lab.components.figures.parts import (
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
from svm_lab.runtime.i18n import _
from svm_lab.runtime.palette import CLASS_COLOURS

PANEL_MARGIN = (50, 10, 8, 42)
FEW = 100
"""With more points than this, dots in the strip would only hide each other."""


def slack_strip(readings: Readings, sides: tuple[int, int]) -> tuple[Json, Floats]:
    """Every point at its y·f(x) or its residual, where slack is a true length for any kernel."""
    is_tube, level, at = isinstance(readings, TubeReadings), readings.level, readings.margins
    labels = np.where(is_tube | (readings.y > 0), sides[1], sides[0])
    # A point keeps its height from step to step, so that it can be followed.
    order = np.argsort(readings.X[:, 0] if is_tube else -labels, kind="stable")
    spots = np.column_stack((at, 1 - (np.argsort(order) + 0.5) / len(at)))

    def reach(name: str, which: Bools, start: float, colour: str, thickness: float) -> Json:
        return bars(name, spots[which] * (0, 1) + (start, 0), spots[which], (0, thickness), colour)

    short, pen = readings.slack > 0, min(0.014, 1.6 / len(spots))
    traces = [reach("slack", short & (at > 0) if is_tube else short, level, "$slack", pen)]
    if is_tube:
        traces.append(reach("slack*", short & (at < 0), -level, "$negative", pen))
    if len(spots) <= FEW:
        traces += class_markers("points", spots, labels, 6, sides[::-1])
    else:
        traces.append(reach("clearance", ~short, level * (not is_tube), "$muted", 0.5 / len(spots)))
    boundary = {"zeroline": True, "zerolinecolor": "$ink", "zerolinewidth": 2.5}
    xaxis, yaxis = _margin_axis(readings, "") | boundary, axis(-0.06, 1.06, visible=False)
    # As traces, the edges can move from step to step without a slow redraw of the axes.
    edges = [(x, y) for x in (level, -level)[: 1 + is_tube] for y in (-1, 2, np.nan)]
    traces.append(lines("edges", edges, "$muted", 1.5, "5px,4px"))
    return figure(traces, xaxis, yaxis, (10, 10, 0, 22)), spots


def alpha_bars(readings: Readings, rows: Ints, sides: tuple[int, int]) -> tuple[Json, Floats]:
    count, is_tube = int(rows[-1]) + 1, isinstance(readings, TubeReadings)
    tops = np.column_stack((rows + 1.0, _heights(readings)))
    traces = []
    for side, label in ((1, sides[1]), (-1, sides[0])):
        own = tops[side * readings.coef > 0]
        colour = "$slack" if is_tube and side > 0 else CLASS_COLOURS[label]
        traces.append(bars(f"bars{side:+}", own * (1, 0), own, (0.8, 0), colour))
    xaxis = axis(0, count + 1, _("point"), showgrid=False, dtick=round_up(max(1, count / 6)))
    limits = [C for C in np.unique(readings.limits).tolist() if np.inf > C]
    ceilings = [guide("y", side * C) for C in limits for side in (1, -1)[: 1 + is_tube]]
    return figure(traces, xaxis, _alpha_axis(readings), PANEL_MARGIN, *ceilings), tops


def kkt_staircase(readings: Readings, title: str) -> tuple[Json, Floats]:
    """α against position. The KKT conditions say that every point lies on one staircase."""
    spots = np.column_stack((readings.margins, _heights(readings)))
    xaxis, yaxis = _margin_axis(readings, title), _alpha_axis(readings)
    (left, right), level, stairs = xaxis["range"], readings.level, []
    for top in np.unique(np.minimum(readings.limits, 2 * yaxis["range"][1])):
        if isinstance(readings, TubeReadings):
            stairs += [(left, -top), (-level, -top), (-level, 0), (level, 0), (level, top)]
            stairs += [(right, top), (np.nan, np.nan)]
        else:
            stairs += [(left, top), (level, top), (level, 0), (right, 0), (np.nan, np.nan)]
    cell = np.array([(right - left) / 60, yaxis["range"][1] / 40])
    wrong = readings.violators
    traces = [
        lines("staircase", stairs, "$rule", 8),
        markers("satisfied", _one_a_cell(spots[~wrong], cell), "$muted", 5),
        markers("violators", _one_a_cell(spots[wrong], cell), "$slack", 8, "x"),
    ]
    return figure(traces, xaxis, yaxis, PANEL_MARGIN), spots


def _heights(readings: Readings) -> Floats:
    return readings.coef if isinstance(readings, TubeReadings) else readings.alpha


def _one_a_cell(spots: Floats, cell: Floats) -> Floats:
    """Leave out the marks that others would hide."""
    return spots[np.unique((spots / cell).round() @ (1, 1j), return_index=True)[1]]


def _margin_axis(readings: Readings, title: str) -> Json:
    """From the worst point to three or so. A far-off, safe point must not squash the slack."""
    at, level = readings.margins, abs(readings.level)
    if isinstance(readings, TubeReadings):
        high = round_up(max(np.abs(at).max(), 1.2 * level, 0.01))
        low = -high
    else:
        least = level or readings.unit / 20
        low = -round_up(max(least, -at.min()))
        high = round_up(max(2 * least, min(at.max(), -5 * low)))
    pad = 0.03 * (high - low)
    ticks = {"dtick": round_up((high - low) / 7), "tickformat": ".3~g"}
    return axis(low - pad, high + pad, title, **ticks)


def _alpha_axis(readings: Readings) -> Json:
    C = float(readings.limits.max())
    tallest = readings.pulls.max() or min(C, 1)
    top = C if tallest > C / 4 else round_up(tallest)
    low = -1.08 if isinstance(readings, TubeReadings) else -0.07
    return axis(low * top, 1.08 * top, nticks=5, tickformat=".3~g")
