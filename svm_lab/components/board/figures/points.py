"""Side figures with a mark for each point. Each also says where its marks are, for rings."""

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.readings import Readings
from svm_lab.components.board.constraints import Constraint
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


def slack_strip(
    readings: Readings, constraint: Constraint, sides: tuple[int, int]
) -> tuple[Json, Floats]:
    """Every point at its y·f(x) or its residual, where slack is a true length for any kernel."""
    level, at = readings.level, readings.margins
    # A point keeps its height from step to step, so that it can be followed.
    labels, order = constraint.strip_rows(readings, sides)
    spots = np.column_stack((at, 1 - (np.argsort(order) + 0.5) / len(at)))

    def reach(name: str, which: Bools, start: float, colour: str, thickness: float) -> Json:
        return bars(name, spots[which] * (0, 1) + (start, 0), spots[which], (0, thickness), colour)

    pen, groups = min(0.014, 1.6 / len(spots)), constraint.slack_bars(readings)
    traces = [
        reach(name, which, edge * level, colour, pen)
        for edge, (name, which, colour) in zip(constraint.edges, groups, strict=True)
    ]
    if len(spots) <= FEW:
        traces += class_markers("points", spots, labels, 6, sides[::-1])
    else:
        start = constraint.safe_from * level
        traces.append(reach("clearance", readings.slack == 0, start, "$muted", 0.5 / len(spots)))
    boundary = {"zeroline": True, "zerolinecolor": "$ink", "zerolinewidth": 2.5}
    xaxis = _margin_axis(readings, constraint, "") | boundary
    yaxis = axis(-0.06, 1.06, visible=False)
    # As traces, the edges can move from step to step without a slow redraw of the axes.
    edges = [(edge * level, y) for edge in constraint.edges for y in (-1, 2, np.nan)]
    traces.append(lines("edges", edges, "$muted", 1.5, "5px,4px"))
    return figure(traces, xaxis, yaxis, (10, 10, 0, 22)), spots


def alpha_bars(
    readings: Readings, constraint: Constraint, rows: Ints, sides: tuple[int, int]
) -> tuple[Json, Floats]:
    count = int(rows[-1]) + 1
    tops = np.column_stack((rows + 1.0, constraint.heights(readings)))
    traces = []
    raising = constraint.raising_colour or CLASS_COLOURS[sides[1]]
    for side, colour in ((1, raising), (-1, CLASS_COLOURS[sides[0]])):
        own = tops[side * readings.coef > 0]
        traces.append(bars(f"bars{side:+}", own * (1, 0), own, (0.8, 0), colour))
    xaxis = axis(0, count + 1, _("point"), showgrid=False, dtick=round_up(max(1, count / 6)))
    limits = [C for C in np.unique(readings.limits).tolist() if np.inf > C]
    ceilings = [guide("y", edge * C) for C in limits for edge in constraint.edges]
    return figure(traces, xaxis, _alpha_axis(readings, constraint), PANEL_MARGIN, *ceilings), tops


def kkt_staircase(readings: Readings, constraint: Constraint, title: str) -> tuple[Json, Floats]:
    """α against position. The KKT conditions say that every point lies on one staircase."""
    spots = np.column_stack((readings.margins, constraint.heights(readings)))
    xaxis, yaxis = _margin_axis(readings, constraint, title), _alpha_axis(readings, constraint)
    (left, right), level, stairs = xaxis["range"], readings.level, []
    for top in np.unique(np.minimum(readings.limits, 2 * yaxis["range"][1])):
        stairs += [*constraint.staircase(left, right, level, top), (np.nan, np.nan)]
    cell = np.array([(right - left) / 60, yaxis["range"][1] / 40])
    wrong = readings.violators
    traces = [
        lines("staircase", stairs, "$rule", 8),
        markers("satisfied", _one_a_cell(spots[~wrong], cell), "$muted", 5),
        markers("violators", _one_a_cell(spots[wrong], cell), "$slack", 8, "x"),
    ]
    return figure(traces, xaxis, yaxis, PANEL_MARGIN), spots


def _one_a_cell(spots: Floats, cell: Floats) -> Floats:
    """Leave out the marks that others would hide."""
    return spots[np.unique((spots / cell).round() @ (1, 1j), return_index=True)[1]]


def _margin_axis(readings: Readings, constraint: Constraint, title: str) -> Json:
    low, high = constraint.span(readings)
    pad = 0.03 * (high - low)
    ticks = {"dtick": round_up((high - low) / 7), "tickformat": ".3~g"}
    return axis(low - pad, high + pad, title, **ticks)


def _alpha_axis(readings: Readings, constraint: Constraint) -> Json:
    C = float(readings.limits.max())
    tallest = readings.point_alphas.max() or min(C, 1)
    top = C if tallest > C / 4 else round_up(tallest)
    return axis(constraint.alpha_floor * top, 1.08 * top, nticks=5, tickformat=".3~g")
