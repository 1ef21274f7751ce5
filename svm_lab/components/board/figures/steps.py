"""Side figures about the run: one step's box, and the closing gap."""

import math
from collections.abc import Sequence

import numpy as np

from svm_core import Trace
from svm_core.arrays import Floats
from svm_core.trace import PairStep
from svm_lab.components.board.figures.points import PANEL_MARGIN
from svm_lab.components.figures.parts import Json, axis, figure, labels, lines, markers, round_up
from svm_lab.runtime.i18n import _
from svm_lab.runtime.numerals import number

# The box is drawn in units of its own side, so the axes hold still while its labels change.
_VIEW_LOW, _VIEW_HIGH = np.array([-0.6, -0.22]), np.array([1.6, 1.2])


def pair_box(step: PairStep, names: Sequence[str], same_class: bool, limits: Floats) -> Json:
    """αᵢ across, αⱼ up: the feasible segment, and the best point with and without the box."""
    C = float(limits.max())
    reach = max(*step.before, *step.after) or min(C, 1)
    unit = C if 4 * reach >= C else 1.5 * reach
    wide, tall = np.minimum(limits / unit, 9)
    before, after = np.array(step.before) / unit, np.array(step.after) / unit
    along = np.array([-1.0 if same_class else 1.0, 1.0])

    def on_line(alpha_j: float) -> Floats:
        return np.asarray(before + along * (alpha_j - before[1]))

    ideal = on_line(float(np.clip(step.unclipped / unit, -99, 99)))
    ends = sorted(before[1] + (edge - before[0]) * along[0] for edge in (-0.5, 1.5))
    shown = on_line(np.clip(ideal[1], max(ends[0], -0.16), min(ends[1], 1.14)))
    is_off_chart = not np.allclose(shown, ideal)
    note = _("{value}, off the chart", value=_signed(step.unclipped)) if is_off_chart else ""
    corners = [(0, 0), (wide, 0), (wide, tall), (0, tall), (0, 0)]
    traces = [
        lines("box", corners, "$muted", 1.2, fill="toself", fillcolor="$grid"),
        lines("constraint", [on_line(-3), on_line(4)], "$muted", 1.2, "4px,4px"),
        lines("segment", [on_line(step.L / unit), on_line(min(step.H / unit, 9))], "$ink", 2.5),
        lines("move", [before, after], "$pair", 5),
        markers(
            "optima",
            [before, after, shown],
            ["$ink", "$pair", "$slack"],
            np.array([11, 13, 11]),
            ["circle-open", "circle", "x-thin-open"],
            ("$pair", 2.5),
        ),
        _box_labels(names, number(unit), note, shown),
    ]
    xaxis, yaxis = (axis(*ends, visible=False) for ends in zip(_VIEW_LOW, _VIEW_HIGH, strict=True))
    return figure(traces, xaxis, yaxis | {"scaleanchor": "x"}, (0, 0, 0, 0))


def _signed(value: float) -> str:
    return number(value) if math.isfinite(value) else "∞" if value > 0 else "−∞"


def _box_labels(names: Sequence[str], limit: str, note: str, noted: Floats) -> Json:
    across = {0: "0", 0.5: names[0], 1: limit}
    up = {0.5: names[1], 1: limit}
    rows = [((x, -0.04), text, "$muted", "bottom center") for x, text in across.items()]
    rows += [((-0.05, y), text, "$muted", "middle left") for y, text in up.items()]
    inward = "middle left" if noted[0] > 0.5 else "middle right"
    rows.append(((noted[0], noted[1]), f"   {note}   ", "$slack", inward))
    spots, texts, colours, positions = zip(*rows, strict=True)
    return labels("labels", spots, texts, list(colours), list(positions))


def closing_gap(trace: Trace, step: int, show_primal: bool) -> Json:
    """The whole run on a log scale, with a cursor at this step."""
    last = len(trace) - 1
    steps = np.unique(np.linspace(0, last, 300).astype(int))
    curves = {"dual": (trace.duals, "$accent")}
    if trace.duals[0] < 0:  # A log scale has no place for either objective, but has for their gap.
        gap = trace.primals - trace.duals if show_primal else trace.duals[-1] - trace.duals
        curves = {"gap": (gap, "$accent")}
    elif show_primal:
        curves["primal"] = (trace.primals, "$slack")
    traces, drawn, now = [], [], []
    for name, (values, colour) in curves.items():
        known = np.where((values > 0) & np.isfinite(values), values, np.nan)
        drawn.append(known[np.isfinite(known)])
        dash = "5px,2px" if name == "primal" else "solid"
        traces.append(lines(name, np.column_stack((steps, known[steps])), colour, 2, dash))
        now.append((step, known[step]))
    traces.append(markers("now", now, [colour for _values, colour in curves.values()], 11))
    heights = np.log10(np.concatenate(drawn)) if drawn[0].size else np.zeros(1)
    low, high = heights.min() - 0.15, heights.max() + 0.15
    ticks = "D2" if high - low < 2 else math.ceil((high - low) / 4)
    yaxis = axis(low, high, type="log", dtick=ticks, tickformat=".3~g", minorloglabels="complete")
    xaxis = axis(-0.03 * last, 1.03 * max(last, 1), _("step"), dtick=round_up(max(1, last / 5)))
    return figure(traces, xaxis, yaxis, PANEL_MARGIN)
